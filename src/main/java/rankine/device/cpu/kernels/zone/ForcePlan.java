package rankine.device.cpu.kernels.zone;

import rankine.device.cpu.loop.LoopBuilder;
import rankine.device.cpu.loop.MoveLoops;
import rankine.device.cpu.loop.Plan;
import rankine.device.cpu.loop.Region;
import rankine.device.expr.Expr;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.ZoneShape;

/** The {@link ForceStages} of one batch; or, after an update that has run them, their results. */
final class ForcePlan {
  static final int STORED = 1;
  static final int WORK = 2;
  static final int VELOCITY = 3;

  final Plan plan;
  final boolean withForce;
  final boolean withWork;
  final boolean readsVelocity;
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
    this.withForce = withForce;
    this.withWork = withWork;
    readsVelocity = withWork && !program.fusesForce();
    storedPerZone = program.keptPerZone();
    gather = ZoneMoves.gather(lanes, dimension, VELOCITY);
    scatter = CpuRestriction.Scatter.of(MoveLoops.Kind.SUBTRACT, lanes, dimension);
    plan = new Plan(lanes);
    velocity = plan.scratch(dimension, 1, shape.nodes());
    force = plan.scratch(dimension, 1, shape.nodes());
    if (!program.fusesForce()) {
      contract(program);
    } else if (withForce && withWork) {
      plan.streams(STORED, storedPerZone);
      copy(keptForce(STORED, shape), force, dimension, shape.nodes());
      copy(keptWork(STORED, shape), Region.plain(WORK), 1, shape.l2Dofs());
    } else {
      throw new IllegalArgumentException("a fused force comes only with its work");
    }
  }

  /** Where an update that fuses the force leaves it. */
  static Region keptForce(int slot, ZoneShape shape) {
    return new Region(slot, 0, shape.nodes(), 0, 1);
  }

  static Region keptWork(int slot, ZoneShape shape) {
    return Region.plain(slot).from(shape.dimension() * shape.nodes());
  }

  private void copy(Region source, Region target, int fields, int items) {
    LoopBuilder loop = plan.loop(fields, items);
    Expr value = loop.walk(source, source.fieldStride(), 1).load(0);
    loop.walk(target, target.fieldStride(), 1).store(0, value);
    loop.end();
  }

  private void contract(FieldProgram program) {
    ZoneShape shape = program.shape();
    int dimension = shape.dimension();
    int slabPoints = TensorMap.slabPoints(shape);
    int terms = program.function().forceTerms();
    plan.streams(STORED, 2 * slabPoints * program.storedPerPoint());
    Region gradients = plan.scratch(dimension, terms, slabPoints);
    TensorMap velocityMap =
        TensorMap.gradients(plan, shape, dimension, velocity, terms > dimension);
    ForceStages stages = new ForceStages(plan, program, force, Region.plain(WORK));
    for (int slab = 0; slab < shape.points() / slabPoints; slab++) {
      Region flux = stages.flux(STORED, 0).from(slab * slabPoints);
      if (withWork) {
        velocityMap.forward(slab, gradients);
        stages.planWork(slab, flux, gradients);
      }
      if (withForce) {
        stages.planForce(slab, flux);
      }
    }
  }
}
