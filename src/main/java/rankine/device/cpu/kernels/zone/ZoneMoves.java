package rankine.device.cpu.kernels.zone;

import java.util.List;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.MoveLoops;
import rankine.device.cpu.loop.MoveLoops.End;
import rankine.device.cpu.loop.MoveLoops.Kind;
import rankine.device.cpu.loop.Plan;

/**
 * The loops between a vector's rows, in a table's second column, and places in the scratch array.
 *
 * @param packed for whole SIMD vectors
 * @param loose for single doubles
 */
record ZoneMoves(Plan packed, Plan loose) {
  static final End ZONES = new End(Frame.SCRATCH, 0);

  /** Rows are numbered as they are first touched, so those of the next batches lie this far on. */
  private static final int AHEAD = 16;

  static ZoneMoves gather(int lanes, int components, int slot) {
    return of(Kind.COPY, lanes, components, new End(slot, 1, AHEAD), ZONES);
  }

  static ZoneMoves scatter(Kind kind, int lanes, int components, int slot) {
    return of(kind, lanes, components, ZONES, new End(slot, 1, AHEAD));
  }

  static ZoneMoves of(Kind kind, int lanes, int components, End source, End target) {
    return new ZoneMoves(
        MoveLoops.of(kind, lanes, components, source, target),
        MoveLoops.of(kind, 1, components, source, target));
  }

  List<Plan> plans() {
    return List.of(packed, loose);
  }
}
