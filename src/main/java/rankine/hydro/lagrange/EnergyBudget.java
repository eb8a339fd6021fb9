package rankine.hydro.lagrange;

import java.util.function.Supplier;
import rankine.hydro.State;
import rankine.linalg.Vector;

/**
 * Keeps a case's {@code Energy diff} below 1e-4 of its energy, by the length of the steps. Each
 * e-fold of time may use a share of what is left of that bound, so the control does not depend on
 * the final time, and follows from the state alone. The methods are collective.
 */
final class EnergyBudget {
  private static final double BOUND = 0.9e-4;
  private static final double SHARE_PER_E_FOLD = 0.15;

  /** This share of the bound counts as left even when all is spent. */
  private static final double RESERVE = 0.01;

  /** Per step and kinetic energy, the velocity solve may lose this share of its tolerance. */
  private static final double SOLVE_ERROR = 0.1;

  private static final double ROUND_OFF = 1e-14;

  private final Supplier<Discretisation> discretisation;
  private final Vector scratch;
  private final double tolerance;

  /**
   * At t = 0 and in the frame of the centre of mass, so that the steps are the same in any frame.
   */
  private double firstEnergy;

  /** What the total energy less the work should be. */
  private double conserved;

  /** Of the accepted state, and of the last trial. */
  private double total;

  private double trialTotal;

  /** The scratch is overwritten by each call. The frame's energy is that of the centre of mass. */
  EnergyBudget(
      Supplier<Discretisation> discretisation,
      State first,
      double frameEnergy,
      Vector scratch,
      double tolerance) {
    this.discretisation = discretisation;
    this.scratch = scratch;
    this.tolerance = tolerance;
    total = internal(first) + kinetic(first);
    conserved = total;
    firstEnergy = total - frameEnergy;
  }

  private double internal(State state) {
    return state.energy().dot(discretisation.get().moments());
  }

  private double kinetic(State state) {
    return discretisation.get().kineticEnergy(state, scratch);
  }

  /**
   * Takes up a state that no step has made.
   *
   * @param edited whether its change of energy is the caller's, and no error
   */
  void takeUp(State state, boolean edited) {
    double now = internal(state) + kinetic(state);
    if (edited) {
      conserved += now - total;
      firstEnergy += now - total;
    }

    total = now;
  }

  /**
   * A trial step's error in energy, over what it may have.
   *
   * @param workBefore since t = 0
   * @param work of this step
   */
  double excess(State trial, double workBefore, double work, double time, double dt) {
    double internal = internal(trial);
    double kinetic = kinetic(trial);
    trialTotal = internal + kinetic;
    double bound = BOUND * Math.max(Math.abs(firstEnergy), Math.abs(internal));
    double left = Math.max(bound - Math.abs(total - workBefore - conserved), RESERVE * bound);
    double allowed =
        left * SHARE_PER_E_FOLD * dt / (time + dt)
            + SOLVE_ERROR * tolerance * kinetic
            + ROUND_OFF * (kinetic + Math.abs(internal));
    return Math.abs(trialTotal - total - work) / Math.max(allowed, Double.MIN_NORMAL);
  }

  /** Makes the last trial the accepted state. */
  void accept() {
    total = trialTotal;
  }
}
