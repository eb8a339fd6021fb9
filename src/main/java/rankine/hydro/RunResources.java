package rankine.hydro;

import java.util.function.Supplier;
import rankine.hydro.lagrange.Counters;
import rankine.hydro.lagrange.LagrangianOperator;
import rankine.hydro.lagrange.TimeLoop;
import rankine.hydro.mass.DensityProjection;
import rankine.hydro.mass.Kernels;
import rankine.hydro.mass.Operators;
import rankine.hydro.setup.Discretisation;
import rankine.hydro.setup.RunMaterials;
import rankine.hydro.setup.Setup;
import rankine.linalg.Machine;
import rankine.mesh.MeshPlan;
import rankine.support.Notices;

/** All of a {@link Simulation} that holds the device's memory. */
record RunResources(Setup setup, TimeLoop loop, DensityProjection projection) {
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

  static RunResources of(Setup setup, HydroSettings settings, Counters counters, Notices notices) {
    LagrangianOperator operator = new LagrangianOperator(setup, settings.stop(), counters, notices);
    return new RunResources(
        setup,
        new TimeLoop(setup, settings, operator, settings.scheme().integrator(operator), notices),
        new DensityProjection(setup.discretisation()));
  }

  Discretisation discretisation() {
    return setup.discretisation();
  }

  /** For work that may allocate on the device when it first runs. */
  <T> T scoped(Supplier<T> work) {
    return discretisation().scope().within(work);
  }

  /** This rank's share of |e|². */
  double normSquared() {
    return scoped(() -> discretisation().assembly().reportedNormSquared(loop.state().energy()));
  }

  /** This rank's share of Σ m_q |v|² / 2. It borrows the trial state. */
  double kineticEnergy() {
    return scoped(
            () ->
                discretisation()
                    .assembly()
                    .weightedSquare(
                        discretisation().pointMasses(),
                        loop.state().velocity(),
                        loop.scratch().velocity()))
        / 2;
  }
}
