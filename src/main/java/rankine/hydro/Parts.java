package rankine.hydro;

import java.util.function.Supplier;
import rankine.hydro.internal.setup.Discretisation;
import rankine.hydro.internal.setup.RunMaterials;
import rankine.hydro.internal.setup.Setup;
import rankine.hydro.internal.solve.DensityProjection;
import rankine.hydro.internal.solve.Kernels;
import rankine.hydro.internal.solve.Operators;
import rankine.hydro.internal.step.Counters;
import rankine.hydro.internal.step.LagrangianOperator;
import rankine.hydro.internal.step.TimeLoop;
import rankine.linalg.Machine;
import rankine.mesh.MeshPlan;
import rankine.support.Notices;

/** All of a {@link Simulation} that holds the device's memory. */
record Parts(Setup setup, TimeLoop loop, DensityProjection projection) {
  /** Starts to compile a run's kernels. */
  static Kernels kernels(
      Machine machine,
      MeshPlan plan,
      HydroSettings settings,
      Remapping remapping,
      Notices notices) {
    return new Kernels(
        count ->
            Operators.compile(
                machine, plan, settings, settings.fieldProgram(plan.base(), count), notices),
        RunMaterials.expected(remapping, settings.problem(), plan));
  }

  static Parts of(Setup setup, HydroSettings settings, Counters counters, Notices notices) {
    LagrangianOperator operator = new LagrangianOperator(setup, settings.stop(), counters, notices);
    return new Parts(
        setup,
        new TimeLoop(setup, settings, operator, settings.scheme().integrator(operator), notices),
        new DensityProjection(setup.discretisation()));
  }

  Discretisation fixed() {
    return setup.discretisation();
  }

  /** For work that may allocate on the device when it first runs. */
  <T> T scoped(Supplier<T> work) {
    return fixed().scope().within(work);
  }

  /** This rank's share of |e|². */
  double normSquared() {
    return scoped(() -> fixed().assembly().reportedNormSquared(loop.state().energy()));
  }

  /** This rank's share of Σ m_q |v|² / 2. It borrows the trial state. */
  double kineticEnergy() {
    return scoped(
            () ->
                fixed()
                    .assembly()
                    .weightedSquare(
                        fixed().pointMasses(), loop.state().velocity(), loop.scratch().velocity()))
        / 2;
  }
}
