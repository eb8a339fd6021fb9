package rankine.device.cpu.internal.zone;

import rankine.device.ZoneProgram;
import rankine.device.ZoneShape;
import rankine.device.cpu.internal.codegen.LoopBuilder;
import rankine.device.cpu.internal.codegen.Plan;
import rankine.device.cpu.internal.codegen.Region;
import rankine.device.expr.Expr;

/** Gᵀ D at the nodes, Eᵀ (D : G v + source) in the local basis, or both, for one batch. */
final class ForcePlan {
  static final int STORED = 1;
  static final int WORK = 2;

  final Plan plan;

  /** Input: each component of the velocity. */
  final Region velocity;

  /** Output: each component of Gᵀ D. */
  final Region force;

  ForcePlan(ZoneProgram program, int lanes, boolean withForce, boolean withWork) {
    ZoneShape shape = program.shape();
    int dimension = shape.dimension();
    int slabPoints = TensorMap.slabPoints(shape);
    plan = new Plan(lanes);
    velocity = plan.scratch(dimension, 1, shape.nodes());
    force = plan.scratch(dimension, 1, shape.nodes());
    Region gradients = plan.scratch(dimension, dimension, slabPoints);
    Region power = plan.scratch(slabPoints);
    TensorMap velocityMap = TensorMap.gradients(plan, shape, dimension, velocity, false);
    TensorMap forceMap = TensorMap.gradients(plan, shape, dimension, force, false);
    TensorMap workMap = TensorMap.values(plan, shape, Region.plain(WORK));
    for (int slab = 0; slab < shape.points() / slabPoints; slab++) {
      Region flux =
          new Region(STORED, 0, dimension, 1, program.storedPerPoint()).from(slab * slabPoints);
      if (withWork) {
        velocityMap.forward(slab, gradients);
        LoopBuilder loop = plan.loop(slabPoints);
        LoopBuilder.Cursor stored = loop.walk(flux, flux.step());
        LoopBuilder.Cursor gradient = loop.walk(gradients, 1);
        Expr sum = program.hasSource() ? stored.load(dimension * dimension) : Expr.ZERO;
        for (int a = 0; a < dimension; a++) {
          Expr[] row =
              gradient.load(a * gradients.fieldStride(), dimension, gradients.termStride());
          sum = sum.plus(Expr.dot(stored.load(a * dimension, dimension, 1), row));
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
