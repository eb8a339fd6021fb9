package rankine.device.cpu.loop;

import java.util.ArrayList;
import java.util.List;
import rankine.device.cpu.x86.Processor;
import rankine.device.expr.Expr;

/** Loops that move all components of a vector between the places in a table's pairs. */
public final class MoveLoops {
  /** An end of a move that goes by no column, but through consecutive doubles. */
  public static final int IN_TURN = Loop.StridedAccess.DIRECT;

  /** What becomes of the target. */
  public enum Kind {
    COPY,
    ADD,
    SUBTRACT,
    CLEAR
  }

  /**
   * One side of a move: an array of the frame, and the table's column with its places.
   *
   * @param ahead how many SIMD vectors beyond each whole one to fetch into the cache; 0 for none
   */
  public record End(int slot, int column, int ahead) {
    public End(int slot, int column) {
      this(slot, column, 0);
    }
  }

  private MoveLoops() {}

  /** Its walks are the source's components, and then the target's. */
  public static Plan of(Kind kind, int lanes, int components, End source, End target) {
    return plan(kind, lanes, components, source, target, false);
  }

  /** The same for what {@link Shuffles} lists. A shuffle that copies clears the other lanes. */
  public static Plan shuffling(Kind kind, int lanes, int components, End source, End target) {
    boolean served = Processor.runsAvx512(lanes);
    return plan(kind, served ? lanes : 1, components, source, target, served);
  }

  private static Plan plan(
      Kind kind, int lanes, int components, End source, End target, boolean shuffles) {
    Plan plan = new Plan(lanes);
    for (End end : List.of(source, target)) {
      plan.streams(end.slot, lanes > 1 ? end.ahead : 0);
    }
    LoopBuilder loop = plan.loop(Loop.FROM_FRAME);
    List<LoopBuilder.Cursor> cursors = new ArrayList<>();
    for (int k = 0; k < 2 * components; k++) {
      End end = k < components ? source : target;
      Region region = Region.plain(end.slot);
      if (shuffles && k < components) {
        cursors.add(loop.shuffle(region, end.column));
      } else {
        cursors.add(end.column == IN_TURN ? loop.walk(region, 1) : loop.jump(region, end.column));
      }
    }
    for (int c = 0; c < components; c++) {
      LoopBuilder.Cursor from = cursors.get(c);
      LoopBuilder.Cursor to = cursors.get(components + c);
      to.store(
          0,
          switch (kind) {
            case COPY -> from.load(0);
            case ADD -> to.load(0).plus(from.load(0));
            case SUBTRACT -> to.load(0).minus(from.load(0));
            case CLEAR -> Expr.ZERO;
          });
    }
    loop.end();
    return plan;
  }

  /** The shifts for a move whose ends each have a first component, and a stride to the next. */
  public static int[] shifts(
      int components, int source, int sourceStride, int target, int targetStride) {
    int[] shifts = new int[2 * components];
    for (int c = 0; c < components; c++) {
      shifts[c] = source + c * sourceStride;
      shifts[components + c] = target + c * targetStride;
    }
    return shifts;
  }
}
