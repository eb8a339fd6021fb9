package rankine.device.cpu.internal.codegen;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A loop ready to run: on scalar code at first, and on SIMD code once the JIT compiler has finished
 * with that. Both give the same bits, so the moment of the change does not show in any result.
 */
public final class Stage {
  private static final Map<Loop, Stage> KNOWN = new ConcurrentHashMap<>();

  private final Loop loop;
  private @Nullable LoopCode code;
  private volatile boolean promoted;

  private Stage(Loop loop) {
    this.loop = loop;
  }

  /** Equal loops share a stage, and so its compiled code. */
  static Stage of(Loop loop) {
    return KNOWN.computeIfAbsent(loop, Stage::new);
  }

  public Loop loop() {
    return loop;
  }

  void run(Frame frame, int[] starts) {
    LoopCode current = code;
    (current == null ? scalar() : current).run(frame, starts);
  }

  private synchronized LoopCode scalar() {
    if (code == null) {
      code = LoopPrinter.load(loop, new ScalarDialect());
    }
    return code;
  }

  boolean isPromoted() {
    return promoted;
  }

  synchronized void promote(LoopCode simd) {
    code = simd;
    promoted = true;
  }
}
