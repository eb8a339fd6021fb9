package rankine.device.cpu.kernels.vector;

import java.util.List;
import rankine.device.cpu.loop.Frame;
import rankine.device.cpu.loop.Loop;
import rankine.device.cpu.loop.LoopBuilder;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Region;
import rankine.device.expr.Expr;

/** The loops of conjugate gradients over whole vectors. Each runs over a frame's range. */
public final class VectorPlans {
  static final int X = 1;
  static final int R = 2;
  static final int P = 3;
  static final int Q = 4;
  static final int INVERSE_DIAGONAL = 5;

  /** Vectors in a trip of the residual's loop, so that the running sum is not the bottleneck. */
  static final int UNROLL = 4;

  /** The scratch vectors of the conjugate-gradient loops. */
  static final int ALPHA = 0;

  static final int BETA = 1;
  static final int SUM = 2;

  /** r = b, which lies in the slot of x; q = 0; sum += r diag⁻¹ r. */
  final Plan start;

  /** The first directions, in which x and p count as zero. */
  final Plan firstJacobiDirection;

  final Plan firstDirection;

  /** x += α p; p = diag⁻¹ r + β p. */
  final Plan jacobiDirection;

  /** x += α p; p = q + β p; q = 0. */
  final Plan direction;

  /** r -= α q; q = 0; sum += r diag⁻¹ r. */
  final Plan residual;

  public VectorPlans(int lanes) {
    start = residual(lanes, true);
    firstJacobiDirection = direction(lanes, true, true);
    firstDirection = direction(lanes, false, true);
    jacobiDirection = direction(lanes, true, false);
    direction = direction(lanes, false, false);
    residual = residual(lanes, false);
  }

  public List<Plan> all() {
    return List.of(
        start, firstJacobiDirection, firstDirection, jacobiDirection, direction, residual);
  }

  private static Plan direction(int lanes, boolean jacobi, boolean first) {
    Plan plan = new Plan(lanes);
    LoopBuilder loop = plan.loop(Loop.FROM_FRAME);
    LoopBuilder.Cursor scalars = loop.walk(Region.plain(Frame.SCRATCH), 0);
    LoopBuilder.Cursor x = loop.walk(Region.plain(X), 1);
    LoopBuilder.Cursor p = loop.walk(Region.plain(P), 1);
    LoopBuilder.Cursor source = loop.walk(Region.plain(jacobi ? R : Q), 1);
    x.store(0, first ? Expr.ZERO : p.load(0).fma(scalars.load(ALPHA), x.load(0)));
    Expr z = source.load(0);
    if (jacobi) {
      z = z.times(loop.walk(Region.plain(INVERSE_DIAGONAL), 1).load(0));
    } else {
      source.store(0, Expr.ZERO);
    }
    p.store(0, first ? z : p.load(0).fma(scalars.load(BETA), z));
    loop.end();
    return plan;
  }

  private static Plan residual(int lanes, boolean first) {
    Plan plan = new Plan(lanes);
    LoopBuilder loop = plan.loop(Loop.FROM_FRAME);
    LoopBuilder.Cursor scalars = loop.walk(Region.plain(Frame.SCRATCH), 0);
    LoopBuilder.Cursor r = loop.walk(Region.plain(R), UNROLL);
    LoopBuilder.Cursor q = loop.walk(Region.plain(Q), UNROLL);
    LoopBuilder.Cursor inverse = loop.walk(Region.plain(INVERSE_DIAGONAL), UNROLL);
    LoopBuilder.Cursor b = first ? loop.walk(Region.plain(X), UNROLL) : r;
    Expr step = scalars.load(ALPHA).negate();
    Expr sum = Expr.ZERO;
    for (int i = 0; i < UNROLL; i++) {
      Expr next = first ? b.load(i) : q.load(i).fma(step, r.load(i));
      r.store(i, next);
      q.store(i, Expr.ZERO);
      sum = next.times(inverse.load(i)).fma(next, sum);
    }
    scalars.store(SUM, scalars.load(SUM).plus(sum));
    loop.end();
    return plan;
  }
}
