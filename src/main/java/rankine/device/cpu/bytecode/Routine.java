package rankine.device.cpu.bytecode;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import rankine.device.cpu.loop.CompiledLoop;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Loop;

/**
 * The bytecode of a loop, or of a chain of loops. It is scalar at first, and takes its fastest form
 * once the JIT compiler has finished with that. All forms give the same bits.
 */
public final class Routine {
  /** The JIT compiler takes ever longer for each further call. */
  private static final int LONGEST_CHAIN = 16;

  private static final Map<Loop, Routine> LOOPS = new ConcurrentHashMap<>();
  private static final Map<List<Routine>, Routine> CHAINS = new ConcurrentHashMap<>();

  /** A chain's loops, each as a routine; empty for a single loop. */
  final List<Routine> links;

  /** One for each link, or the single loop. */
  final List<Loop> loops;

  /** The words that a run reads. */
  final int operands;

  private volatile @Nullable LoopCode code;
  private volatile boolean promoted;

  private Routine(List<Loop> loops, List<Routine> links) {
    this.loops = loops;
    this.links = links;
    operands = loops.stream().mapToInt(loop -> loop.walks().size() + loop.slots().size()).sum();
  }

  /** Loops that differ only in their slots share a routine, as those are among its operands. */
  public static Routine of(Loop loop) {
    return LOOPS.computeIfAbsent(loop.inFirstSlots(), one -> new Routine(List.of(one), List.of()));
  }

  /**
   * Joins stages into chains. Two loops are linked if neither comes without the other, so a loop is
   * in one chain, however often it recurs.
   */
  public static List<Routine> chains(List<CompiledLoop> stages) {
    List<Routine> all = stages.stream().map(CompiledLoop::routine).toList();
    Map<Object, Integer> counts = new HashMap<>();
    for (int k = 0; k < all.size(); k++) {
      counts.merge(all.get(k), 1, Integer::sum);
      counts.merge(all.subList(k, Math.min(all.size(), k + 2)), 1, Integer::sum);
    }
    List<Routine> chains = new ArrayList<>();
    for (int from = 0, to = 1; to <= all.size(); to++) {
      if (to == all.size()
          || to - from == LONGEST_CHAIN
          || !Objects.equals(counts.get(all.get(to - 1)), counts.get(all.subList(to - 1, to + 1)))
          || !Objects.equals(counts.get(all.get(to - 1)), counts.get(all.get(to)))) {
        chains.add(chain(all.subList(from, to)));
        from = to;
      }
    }
    return chains;
  }

  private static Routine chain(List<Routine> links) {
    return links.size() == 1
        ? links.getFirst()
        : CHAINS.computeIfAbsent(
            List.copyOf(links),
            all -> new Routine(all.stream().map(link -> link.loops.getFirst()).toList(), all));
  }

  /** Runs with the operands from {@code at} on, and returns where they end. */
  public int run(Frame frame, int[] words, int at) {
    LoopCode current = code;
    (current == null ? code() : current).run(frame, words, at);
    return at + operands;
  }

  /** The present form. */
  synchronized LoopCode code() {
    if (code == null) {
      code =
          links.isEmpty()
              ? LoopPrinter.load(loops.getFirst(), new ScalarDialect())
              : new LinkByLink();
    }
    return code;
  }

  boolean isPromoted() {
    return promoted;
  }

  synchronized void promote(LoopCode fastest) {
    code = fastest;
    promoted = true;
  }

  private final class LinkByLink extends LoopCode {
    @Override
    public void run(Frame frame, int[] words, int at) {
      for (int k = 0, next = at; k < links.size(); k++) {
        next = links.get(k).run(frame, words, next);
      }
    }
  }
}
