package rankine.hydro;

import java.util.function.Supplier;
import rankine.hydro.contact.SurfaceWatch;
import rankine.hydro.lagrange.Counters;
import rankine.hydro.lagrange.DensityProjection;
import rankine.hydro.lagrange.Discretisation;
import rankine.hydro.lagrange.LagrangianOperator;
import rankine.hydro.lagrange.TimeLoop;
import rankine.hydro.setup.Setup;
import rankine.support.Notices;

/** All of a {@link Simulation} that holds the device's memory. */
record RunResources(Setup setup, TimeLoop loop, DensityProjection projection) {
  static RunResources of(Setup setup, HydroSettings settings, Counters counters, Notices notices) {
    LagrangianOperator operator =
        new LagrangianOperator(setup::discretisation, settings.stop(), counters, notices);
    return new RunResources(
        setup,
        new TimeLoop(
            setup.start(), settings, operator, settings.scheme().integrator(operator), notices),
        new DensityProjection(setup.discretisation()));
  }

  SurfaceWatch surfaces() {
    return setup.surfaces();
  }

  Discretisation discretisation() {
    return setup.discretisation();
  }

  /** Tries a step, unless free surfaces have crossed. Collective. */
  boolean attempt() {
    surfaces().demandApart(loop.state().position(), loop.clock(), false);
    return scoped(loop::attempt);
  }

  /** Fails if they have crossed in the last steps. Collective. */
  void finish() {
    surfaces().demandApart(loop.state().position(), loop.clock(), true);
  }

  /** For work that may allocate on the device when it first runs. */
  <T> T scoped(Supplier<T> work) {
    return discretisation().scope().within(work);
  }

  /** This rank's share of |e|². */
  double normSquared() {
    return scoped(() -> discretisation().assembly().reportedNormSquared(loop.state().energy()));
  }

  /** Σ m_q |v|² / 2. It borrows the trial state. Collective. */
  double kineticEnergy() {
    return scoped(() -> discretisation().kineticEnergy(loop.state(), loop.scratch().velocity()));
  }
}
