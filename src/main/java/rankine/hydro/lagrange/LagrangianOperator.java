package rankine.hydro.lagrange;

import org.jspecify.annotations.Nullable;
import rankine.fem.assembly.SmoothnessIndicator;
import rankine.hydro.State;
import rankine.hydro.setup.Discretisation;
import rankine.hydro.setup.Setup;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Layout;
import rankine.linalg.Vector;
import rankine.physics.PointPhysics;
import rankine.support.Notices;
import rankine.support.Text;

/** dx/dt = v; Mv dv/dt = -F 1 + Mv g; Me de/dt = Fᵀ v + r. F is that of the last update. */
public final class LagrangianOperator {
  private final Setup setup;
  private final ConjugateGradient.Stop stop;
  private final Counters counters;
  private final Notices notices;
  private double largestRate;
  private boolean warnedOfLimit;
  private String lawFault = "";

  /** Of the present attempt. */
  private double start;

  private double length;

  public LagrangianOperator(
      Setup setup, ConjugateGradient.Stop stop, Counters counters, Notices notices) {
    this.setup = setup;
    this.stop = stop;
    this.counters = counters;
    this.notices = notices;
  }

  private Discretisation discretisation() {
    return setup.discretisation();
  }

  public State blankState() {
    Layout nodal = discretisation().initialPosition().layout();
    return new State(nodal.vector(), nodal.vector(), discretisation().moments().layout().vector());
  }

  /** Begins an attempt at a step from that state, whose point data is there. Collective. */
  void begin(State from, double time, double dt) {
    start = time;
    length = dt;
    discretisation().boundaries().begin(from.position(), from.velocity(), time, dt);
  }

  /** Computes the stress at every point of a state from which a step may start. Collective. */
  public void update(State state, double time) {
    counters.start();
    limit(state);
    count(state, time);
  }

  /** The same at a stage, that share of the way through the attempt. The limiter stays as it is. */
  void updateStage(State stage, double share) {
    counters.start();
    count(stage, start + share * length);
  }

  private void count(State state, double time) {
    double rate = evaluate(state, time);
    largestRate = Math.max(largestRate, rate);
    counters.stop(Counters.Phase.UPDATE);
    counters.updates++;
    if (rate == PointPhysics.NOT_FINITE && lawFault.isEmpty()) {
      // Later stages spread what is not finite over the mesh, so it is traced now.
      lawFault = ZoneState.limiting(discretisation(), state).lawFault().orElse("");
    }
  }

  /** As {@link #update}, outside the timers and the step's control; returns its largest rate. */
  double refresh(State state, double time) {
    limit(state);
    return discretisation().machine().comm().max(evaluate(state, time));
  }

  private void limit(State state) {
    SmoothnessIndicator roughness = discretisation().roughness();
    if (roughness != null) {
      roughness.measure(state.position(), state.velocity());
    }
  }

  private double evaluate(State state, double time) {
    double rate = discretisation().assembly().update(discretisation().fields(state));
    discretisation().boundaries().update(state.position(), time);
    return rate;
  }

  /** Where a material's law first failed on this rank since the last call; or nothing. */
  String takeLawFault() {
    String fault = lawFault;
    lawFault = "";
    return fault;
  }

  /** The largest rate on any rank in the updates since the last call. Collective. */
  public double takeLargestRate() {
    double largest = discretisation().machine().comm().max(largestRate);
    largestRate = 0;
    return largest;
  }

  /** At one stage of a Runge-Kutta step of that length. */
  void rate(State state, double dt, State rate) {
    rate.position().copy(state.velocity());
    counters.start();
    force(rate.velocity(), state.velocity(), rate.energy());
    discretisation()
        .boundaries()
        .applyConstraints(state.position(), state.velocity(), dt, dt, rate.velocity());
    solveVelocity(rate.velocity());
    solveEnergy(rate.energy());
  }

  /** Such that velocity + duration × result follows the walls as they lie at that position. */
  void acceleration(Vector position, Vector velocity, double duration, Vector result) {
    counters.start();
    force(result, result, null);
    discretisation().boundaries().applyConstraints(position, velocity, 0, duration, result);
    solveVelocity(result);
  }

  void energyRate(Vector velocity, Vector result) {
    counters.start();
    discretisation().assembly().work(velocity, result);
    counters.stop(Counters.Phase.FORCES);
    solveEnergy(result);
  }

  /** Counts the work from outside at the stage of the last update, for that long. Collective. */
  void countWork(double duration, Vector velocity, Vector acceleration) {
    discretisation().boundaries().count(duration, velocity, acceleration);
  }

  private void force(Vector force, Vector velocity, @Nullable Vector work) {
    force.zero();
    discretisation().assembly().force(force, velocity, work);
    discretisation().boundaries().addPressure(force);
    Vector gravity = discretisation().gravity();
    if (gravity != null) {
      force.combine(force, 1, gravity);
    }
    counters.stop(Counters.Phase.FORCES);
  }

  private void solveVelocity(Vector inPlace) {
    ConjugateGradient.Outcome outcome = discretisation().velocitySolver().solve(inPlace);
    discretisation().boundaries().addPistons(inPlace);
    counters.stop(Counters.Phase.VELOCITY_SOLVE);
    counters.velocityIterations += outcome.iterations();
    // A tolerance of 0 asks for a fixed count of iterations.
    if (outcome.unconverged() > 0 && stop.tolerance() > 0 && !warnedOfLimit) {
      warnedOfLimit = true;
      notices.warn(
          Text.format(
              "a velocity solve stopped at -cgm %d with its residual %.1e times above what -cgt %.1e asks. Raise -cgm. This is reported once.",
              stop.limit(), outcome.unconverged(), stop.tolerance()));
    }
  }

  private void solveEnergy(Vector inPlace) {
    // A few more iterations on a small block cost little, so it is solved nearly to round-off.
    double tolerance = Math.clamp(stop.tolerance(), 1e-15, 1e-12);
    discretisation().energySolver().solve(inPlace, tolerance);
    counters.stop(Counters.Phase.ENERGY_SOLVE);
    counters.energySolves++;
  }
}
