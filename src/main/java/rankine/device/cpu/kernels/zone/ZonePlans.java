package rankine.device.cpu.kernels.zone;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rankine.device.cpu.loop.Plan;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.ZoneShape;

/** All the plans of one {@link FieldProgram}. */
public final class ZonePlans {
  /** The forms of the force: with the work, without it, and the work alone. */
  static final int FORCE_FORMS = 3;

  final UpdatePlan update;
  final LocalPlans local;
  final Plan mass;
  final Plan norm;
  final List<Plan> kroneckers;

  private final FieldProgram program;
  private final int lanes;

  /** An integrator needs one or two of them. */
  private final @Nullable ForcePlan[] forces = new ForcePlan[FORCE_FORMS];

  public ZonePlans(FieldProgram program, int lanes) {
    this.program = program;
    this.lanes = lanes;
    ZoneShape shape = program.shape();
    int dimension = shape.dimension();
    update = new UpdatePlan(program, lanes);
    local = new LocalPlans(shape, lanes);
    mass =
        ZoneOperatorPlan.mass(
            lanes, shape, dimension, CpuSweep.groupVectors(shape, lanes), true, _ -> {});
    norm = ZoneOperatorPlan.norm(lanes, dimension, shape.localToReported());
    kroneckers =
        program.kroneckers().stream()
            .map(one -> ZoneOperatorPlan.kronecker(lanes, dimension, one))
            .toList();
    force(0);
  }

  synchronized ForcePlan force(int form) {
    ForcePlan plan = forces[form];
    if (plan == null) {
      plan = new ForcePlan(program, lanes, form != 2, form != 1);
      forces[form] = plan;
    }
    return plan;
  }

  /** The plans that may run in every time step, and so are worth a warm-up. */
  public List<Plan> hot() {
    List<Plan> plans = new ArrayList<>(List.of(update.plan, mass));
    update.gathers.forEach(gather -> plans.addAll(gather.plans()));
    for (int form = 0; form < (program.fusesForce() ? 1 : FORCE_FORMS); form++) {
      plans.add(force(form).plan);
    }
    plans.addAll(force(0).gather.plans());
    plans.addAll(force(0).scatter.own().plans());
    plans.addAll(CpuSweep.moves(lanes, program.shape().dimension()));
    plans.addAll(local.all());
    plans.addAll(kroneckers);
    return plans;
  }
}
