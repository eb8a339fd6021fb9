package rankine.device.cpu.loop;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import rankine.device.expr.Program;

/**
 * A nest of counted loops around straight-line code on SIMD vectors. Strides and offsets count
 * vectors. A place that a body both reads and writes is reached by one walk.
 *
 * @param counts the trips, outermost first; the first may be {@link #FROM_FRAME}
 * @param loads where each of the body's inputs comes from
 * @param stores where each of its outputs goes
 * @param fetches what machine code asks the cache for, on behalf of later loops
 */
public record Loop(
    int lanes,
    List<Integer> counts,
    List<StridedAccess> walks,
    List<Access> loads,
    List<Access> stores,
    List<Fetch> fetches,
    Program body) {
  /** The loop runs over the frame's range. */
  public static final int FROM_FRAME = -1;

  /**
   * The most operations, loads and stores in one body. Beyond about twice this, the JIT compiler
   * stops inlining and every vector becomes an object. Only AVX-512 has the registers for more.
   */
  public static final int BUDGET = 160;

  /**
   * A way through one of the frame's arrays, which starts where the call says.
   *
   * @param column if not {@link #DIRECT}, trip i moves by the frame's {@code table[2 i + column]}
   * @param ahead how many vectors further on to fetch memory into the cache; 0 for none
   * @param shuffled whether its loads take their lanes as the table's {@link Shuffles} say, and
   *     zero for the others. A trip then takes a shuffle's pairs.
   */
  public record StridedAccess(
      int slot, List<Integer> strides, int column, int ahead, boolean shuffled) {
    public static final int DIRECT = -1;

    /** Whether it is at the same place in every trip. */
    public boolean isStill() {
      return column == DIRECT && Collections.frequency(strides, 0) == strides.size();
    }
  }

  /** A vector that many after where a walk has come. */
  public record Access(int walk, int offset) {}

  /** So many vectors in each trip, by a walk that starts {@code step} times the frame's FROM on. */
  public record Fetch(int walk, int step, int vectors) {}

  /** Whether the outermost loop runs over the frame's range. */
  public boolean isOpen() {
    return !counts.isEmpty() && counts.getFirst() == FROM_FRAME;
  }

  /** The frame's slots that it walks through, each once. */
  public List<Integer> slots() {
    List<Integer> slots = new ArrayList<>();
    for (StridedAccess walk : walks) {
      if (!slots.contains(walk.slot)) {
        slots.add(walk.slot);
      }
    }
    return slots;
  }

  /** The same work with its {@link #slots} numbered from 0, and nothing asked of the cache. */
  public Loop inFirstSlots() {
    List<Integer> slots = slots();
    List<StridedAccess> moved = new ArrayList<>();
    for (StridedAccess walk : walks) {
      moved.add(
          new StridedAccess(slots.indexOf(walk.slot), walk.strides, walk.column, 0, walk.shuffled));
    }
    return new Loop(lanes, counts, moved, loads, stores, List.of(), body);
  }

  /** Tells loops apart in a profile: the trips, then the loads, operations and stores. */
  public String signature() {
    String trips =
        counts.stream()
            .map(count -> count == FROM_FRAME ? "n" : count.toString())
            .collect(Collectors.joining("x"));
    return "_" + trips + "_" + loads.size() + "_" + body.operationCount() + "_" + stores.size();
  }

  /** The vectors from a walk's start that a run touches, if a frame's range has that many trips. */
  public int extent(int frameTrips) {
    int extent = 0;
    for (List<Access> accesses : List.of(loads, stores)) {
      for (Access access : accesses) {
        int last = access.offset();
        for (int level = 0; level < counts.size(); level++) {
          int trips = counts.get(level) == FROM_FRAME ? frameTrips : counts.get(level);
          last += (trips - 1) * walks.get(access.walk()).strides().get(level);
        }
        extent = Math.max(extent, last + 1);
      }
    }
    return extent;
  }
}
