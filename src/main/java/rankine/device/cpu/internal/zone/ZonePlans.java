package rankine.device.cpu.internal.zone;

import java.util.ArrayList;
import java.util.List;
import rankine.device.FieldProgram;
import rankine.device.ZoneShape;
import rankine.device.cpu.internal.codegen.Plan;

/** All the plans of one {@link FieldProgram}. */
public record ZonePlans(
    UpdatePlan update,
    ForcePlan forceAndWork,
    ForcePlan forceOnly,
    ForcePlan workOnly,
    Plan mass,
    Plan localMass,
    Plan norm,
    List<Plan> kroneckers) {

  public static ZonePlans of(FieldProgram program, int lanes) {
    ZoneShape shape = program.shape();
    int dimension = shape.dimension();
    return new ZonePlans(
        new UpdatePlan(program, lanes),
        new ForcePlan(program, lanes, true, true),
        new ForcePlan(program, lanes, true, false),
        new ForcePlan(program, lanes, false, true),
        ZoneOperatorPlan.mass(lanes, dimension, shape.values()),
        ZoneOperatorPlan.mass(lanes, dimension, shape.localValues()),
        ZoneOperatorPlan.norm(lanes, dimension, shape.localToReported()),
        program.kroneckers().stream()
            .map(one -> ZoneOperatorPlan.kronecker(lanes, dimension, one))
            .toList());
  }

  int scratchDoubles() {
    return hot().stream().mapToInt(Plan::scratchDoubles).reduce(norm.scratchDoubles(), Math::max);
  }

  /** The plans that run in every time step, and so are worth compiling for SIMD. */
  public List<Plan> hot() {
    List<Plan> plans =
        new ArrayList<>(
            List.of(
                update.plan, forceAndWork.plan, forceOnly.plan, workOnly.plan, mass, localMass));
    plans.addAll(kroneckers);
    return plans;
  }
}
