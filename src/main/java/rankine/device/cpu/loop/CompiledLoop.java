package rankine.device.cpu.loop;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rankine.device.cpu.bytecode.Routine;

/** A loop ready to run, as machine code or as bytecode. */
public final class CompiledLoop {
  private static final Map<Loop, CompiledLoop> KNOWN = new HashMap<>();

  private final Loop loop;
  private final int word;
  private @Nullable Routine routine;

  private CompiledLoop(Loop loop, int word) {
    this.loop = loop;
    this.word = word;
  }

  /** Equal loops share a stage, and so its compiled code. */
  static synchronized CompiledLoop of(Loop loop) {
    CompiledLoop fresh = new CompiledLoop(loop, Script.FIRST_STAGE + KNOWN.size());
    CompiledLoop known = KNOWN.putIfAbsent(loop, fresh);
    return known == null ? fresh : known;
  }

  /** What stands for it in a {@link Script}. */
  public int word() {
    return word;
  }

  public Loop loop() {
    return loop;
  }

  public Routine routine() {
    Routine known = routine;
    if (known == null) {
      known = Routine.of(loop);
      routine = known;
    }
    return known;
  }
}
