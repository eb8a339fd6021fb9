package rankine.device.cpu.kernels.zone;

import rankine.device.cpu.loop.LoopBuilder;
import rankine.device.cpu.loop.MoveLoops;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Region;
import rankine.device.expr.Expr;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.ZoneShape;

/**
 * Gᵀ D at the nodes, Eᵀ (D : G v + source) in the local basis, or both, for one batch. If the force
 * has a term for the basis's values, it is one more column of D, and B one more row of G.
 */
final class ForcePlan {
  static final int STORED = 1;
  static final int WORK = 2;
  static final int VELOCITY = 3;

  final Plan plan;
  final boolean withForce;
  final boolean withWork;
  final int storedPerZone;
  final ZoneMoves gather;
  final CpuRestriction.Scatter scatter;

  /** Input: each component of the velocity. */
  final Region velocity;

  /** Output: each component of Gᵀ D. */
  final Region force;

  ForcePlan(FieldProgram program, int lanes, boolean withForce, boolean withWork) {
    ZoneShape shape = program.shape();
    int dimension = shape.dimension();
    int slabPoints = TensorMap.slabPoints(shape);
    int terms = program.function().forceTerms();
    boolean withValues = terms > dimension;
    this.withForce = withForce;
    this.withWork = withWork;
    storedPerZone = shape.points() * program.storedPerPoint();
    gather = ZoneMoves.gather(lanes, dimension, VELOCITY);
    scatter = CpuRestriction.Scatter.of(MoveLoops.Kind.SUBTRACT, lanes, dimension);
    plan = new Plan(lanes);
    plan.streams(STORED, 2 * slabPoints * program.storedPerPoint());
    velocity = plan.scratch(dimension, 1, shape.nodes());
    force = plan.scratch(dimension, 1, shape.nodes());
    Region gradients = plan.scratch(dimension, terms, slabPoints);
    Region power = plan.scratch(slabPoints);
    TensorMap velocityMap = TensorMap.gradients(plan, shape, dimension, velocity, withValues);
    TensorMap forceMap = TensorMap.gradients(plan, shape, dimension, force, withValues);
    TensorMap workMap = TensorMap.values(plan, shape, Region.plain(WORK));
    for (int slab = 0; slab < shape.points() / slabPoints; slab++) {
      Region flux =
          new Region(STORED, 0, terms, 1, program.storedPerPoint()).from(slab * slabPoints);
      if (withWork) {
        velocityMap.forward(slab, gradients);
        LoopBuilder loop = plan.loop(slabPoints);
        LoopBuilder.Cursor stored = loop.walk(flux, flux.step());
        LoopBuilder.Cursor gradient = loop.walk(gradients, 1);
        Expr sum = program.function().hasSource() ? stored.load(dimension * terms) : Expr.ZERO;
        for (int a = 0; a < dimension; a++) {
          Expr[] row = gradient.load(a * gradients.fieldStride(), terms, gradients.termStride());
          sum = sum.plus(Expr.dot(stored.load(a * terms, terms, 1), row));
        }
        loop.walk(power, 1).store(0, sum);
        loop.end();
        workMap.backward(slab, power);
      }
      if (withForce) {
        forceMap.backward(slab, flux);
      }
    }
  }
}
