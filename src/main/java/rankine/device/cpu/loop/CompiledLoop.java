package rankine.device.cpu.loop;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import rankine.device.cpu.bytecode.LoopCode;
import rankine.device.cpu.bytecode.LoopPrinter;
import rankine.device.cpu.bytecode.ScalarDialect;

/**
 * A loop ready to run. As bytecode it is scalar at first, and SIMD once the JIT compiler has
 * finished with that. All forms give the same bits, so the change does not show in any result.
 */
public final class CompiledLoop {
  private static final Map<Loop, CompiledLoop> KNOWN = new HashMap<>();

  private static final List<CompiledLoop> IN_ORDER = new CopyOnWriteArrayList<>();

  private final Loop loop;
  private final int word;
  private @Nullable LoopCode code;
  private volatile boolean promoted;

  private CompiledLoop(Loop loop, int word) {
    this.loop = loop;
    this.word = word;
  }

  /** Equal loops share a stage, and so its compiled code. */
  static synchronized CompiledLoop of(Loop loop) {
    CompiledLoop fresh = new CompiledLoop(loop, Script.FIRST_STAGE + KNOWN.size());
    CompiledLoop known = KNOWN.putIfAbsent(loop, fresh);
    if (known == null) {
      IN_ORDER.add(fresh);
    }
    return known == null ? fresh : known;
  }

  static CompiledLoop named(int word) {
    return IN_ORDER.get(word - Script.FIRST_STAGE);
  }

  /** What stands for it in a {@link Script}. */
  public int word() {
    return word;
  }

  public Loop loop() {
    return loop;
  }

  /** Runs the bytecode with the starts from {@code at} on, and returns where they end. */
  int run(Frame frame, int[] words, int at) {
    LoopCode current = code;
    (current == null ? scalar() : current).run(frame, words, at);
    return at + loop.walks().size();
  }

  private synchronized LoopCode scalar() {
    if (code == null) {
      code = LoopPrinter.load(loop, new ScalarDialect());
    }
    return code;
  }

  public boolean isPromoted() {
    return promoted;
  }

  public synchronized void promote(LoopCode simd) {
    code = simd;
    promoted = true;
  }
}
