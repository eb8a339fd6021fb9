package rankine.device.cpu.kernels.zone;

import rankine.device.cpu.loop.LoopBuilder;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Region;
import rankine.device.expr.Expr;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.PointFunction;
import rankine.device.kernel.ZoneShape;

/**
 * Plans Gᵀ D at the nodes and Eᵀ (D : G v + source) in the local basis, slab by slab. If the force
 * has a term for the basis's values, it is one more column of D, and B one more row of G.
 */
final class ForceStages {
  private final Plan plan;
  private final PointFunction function;
  private final int slabPoints;
  private final Region power;
  private final TensorMap forceMap;
  private final TensorMap workMap;

  /** For results in these places. */
  ForceStages(Plan plan, FieldProgram program, Region force, Region work) {
    this.plan = plan;
    ZoneShape shape = program.shape();
    function = program.function();
    slabPoints = TensorMap.slabPoints(shape);
    power = plan.scratch(slabPoints);
    boolean withValues = function.forceTerms() > shape.dimension();
    forceMap = TensorMap.gradients(plan, shape, shape.dimension(), force, withValues);
    workMap = TensorMap.values(plan, shape, work);
  }

  /** A slab's D and source, ordered [point][number] from that place on. */
  Region flux(int slot, int offset) {
    return new Region(slot, offset, function.forceTerms(), 1, function.stored());
  }

  /** The velocity's components are the first fields of the gradients. */
  void planWork(int slab, Region flux, Region gradients) {
    int dimension = function.dimension();
    int terms = function.forceTerms();
    LoopBuilder loop = plan.loop(slabPoints);
    LoopBuilder.Cursor stored = loop.walk(flux, flux.step());
    LoopBuilder.Cursor gradient = loop.walk(gradients, 1);
    Expr sum = function.hasSource() ? stored.load(dimension * terms) : Expr.ZERO;
    for (int a = 0; a < dimension; a++) {
      Expr[] row = gradient.load(a * gradients.fieldStride(), terms, gradients.termStride());
      sum = sum.plus(Expr.dot(stored.load(a * terms, terms, 1), row));
    }
    loop.walk(power, 1).store(0, sum);
    loop.end();
    workMap.backward(slab, power);
  }

  void planForce(int slab, Region flux) {
    forceMap.backward(slab, flux);
  }
}
