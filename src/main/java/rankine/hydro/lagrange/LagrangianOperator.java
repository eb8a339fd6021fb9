package rankine.hydro.lagrange;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rankine.device.kernel.FieldValues;
import rankine.fem.assembly.SmoothnessIndicator;
import rankine.hydro.State;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Layout;
import rankine.linalg.Vector;
import rankine.physics.PointPhysics;
import rankine.physics.strength.Solids;
import rankine.support.Notices;
import rankine.support.Text;

/** dx/dt = v; Mv dv/dt = -F 1 + Mv g; Me de/dt = Fᵀ v + r. F is that of the last update. */
public final class LagrangianOperator {
  private final Supplier<Discretisation> discretisation;
  private final ConjugateGradient.Stop stop;
  private final Counters counters;
  private final Notices notices;
  private double largestRate;
  private boolean warnedOfLimit;
  private boolean converged;
  private String lawFault = "";

  /** Whether each stage waits for its rate, as one since the last accepted step was not finite. */
  private boolean traces;

  /** The start and the length of the present attempt. */
  private double start;

  private double length;

  public LagrangianOperator(
      Supplier<Discretisation> discretisation,
      ConjugateGradient.Stop stop,
      Counters counters,
      Notices notices) {
    this.discretisation = discretisation;
    this.stop = stop;
    this.counters = counters;
    this.notices = notices;
  }

  /** The present one, which a rebuild replaces. */
  Discretisation discretisation() {
    return discretisation.get();
  }

  public State blankState() {
    Layout nodal = discretisation().initialPosition().layout();
    return new State(nodal.vector(), nodal.vector(), discretisation().moments().layout().vector());
  }

  /** Begins an attempt at a step from that state, whose point data is there. Collective. */
  void begin(State from, double time, double dt) {
    discretisation().boundaries().begin(from, time, dt);
    converged = true;
    discretisation().registry().supplied.put(Solids.ACCEPTED_POSITION, from.position().local());
    start = time;
    length = dt;
  }

  /** Computes the stress at every point of the accepted state, which has that time. Collective. */
  void update(State state, double time) {
    update(state, time, 0);
  }

  /** Computes the stress at the attempt's end, from which the next step may start. Collective. */
  void updateTrial(State trial, double time) {
    update(trial, time, length);
    count(discretisation().velocitySolver().takeQueued());
  }

  private void update(State state, double time, double elapsed) {
    counters.start();
    counters.mark(Region.UPDATE);
    discretisation().registry().setClock(time, elapsed);
    limit(state);
    count(state, true);
  }

  /** Makes the points' numbers of the last trial, which has that time, the accepted ones. */
  void accept(double time) {
    traces = false;
    discretisation().registry().accept();
    discretisation().registry().setClock(time, 0);
  }

  /**
   * Computes the stress that share of the way through an attempt. The limiter stays as it is. Its
   * rate may count only with the trial's.
   */
  void updateStage(State stage, double share) {
    counters.start();
    counters.mark(Region.UPDATE);
    discretisation().registry().setClock(start + share * length, share * length);
    count(stage, traces);
  }

  private void count(State state, boolean waits) {
    double rate = evaluate(state, waits);
    largestRate = Math.max(largestRate, rate);
    counters.stop(Counters.Phase.UPDATE);
    counters.updates++;
    if (rate == PointPhysics.NOT_FINITE && lawFault.isEmpty()) {
      // Later stages spread what is not finite over the mesh, so it is traced now. A GPU may have
      // been some stages ahead; then the next attempt finds it.
      lawFault =
          traces || !discretisation().machine().device().isAsynchronous()
              ? ZoneState.limiting(discretisation(), state).lawFault().orElse("")
              : "";
      traces = true;
    }
  }

  /** As {@link #update}, outside the timers and the step's control; returns its largest rate. */
  double refresh(State state, double time) {
    discretisation().registry().setClock(time, 0);
    limit(state);
    double rate = evaluate(state, true);
    discretisation().registry().renewHistory();
    return discretisation().machine().comm().max(rate);
  }

  private void limit(State state) {
    SmoothnessIndicator smoothness = discretisation().smoothness();
    if (smoothness != null) {
      smoothness.measure(state.position(), state.velocity());
    }
  }

  private double evaluate(State state, boolean waits) {
    Discretisation fixed = discretisation();
    fixed.closeMixedZones(state);
    FieldValues fields = fixed.fields(state);
    return Math.max(
        waits ? fixed.assembly().update(fields) : fixed.assembly().queueUpdate(fields),
        fixed.boundaries().wallRate());
  }

  /** Where a material's law first failed on this rank since the last call; or nothing. */
  String takeLawFault() {
    String fault = lawFault;
    lawFault = "";
    return fault;
  }

  /** Lets the boundaries and the sources limit the attempt that has just been made. */
  void countOtherRates() {
    largestRate =
        Math.max(largestRate, discretisation().sources().map(SourceTerms::rate).orElse(0.0));
    largestRate = Math.max(largestRate, discretisation().boundaries().rate());
  }

  /** The largest rate on any rank in the updates since the last call. Collective. */
  public double takeLargestRate() {
    double largest = discretisation().machine().comm().max(largestRate);
    largestRate = 0;
    return largest;
  }

  /** At a stage that lies that share of the way through a Runge-Kutta step. */
  void rate(State state, double share, Vector acceleration, Vector energyRate) {
    force(state, share, acceleration, energyRate);
    solveVelocity(state.velocity(), acceleration);
    solveEnergy(energyRate);
  }

  /** At a stage of RK2Avg, which changes the velocity of the step's start. */
  void acceleration(State stage, double share, Vector start, Vector result) {
    force(stage, share, result, null);
    solveVelocity(start, result);
  }

  void energyRate(Vector velocity, Vector result) {
    counters.start();
    counters.mark(Region.ENERGY_FORCE);
    discretisation().assembly().work(velocity, result);
    counters.stop(Counters.Phase.FORCES);
    solveEnergy(result);
  }

  /**
   * Counts the work of the boundaries and the sources at the last stage, at that velocity and for
   * that long. Collective.
   */
  void countWork(double duration, Vector velocity) {
    discretisation().boundaries().countWork(duration, velocity);
    discretisation().sources().ifPresent(terms -> terms.countWork(duration, velocity));
  }

  private void force(State at, double share, Vector force, @Nullable Vector work) {
    counters.start();
    counters.mark(Region.VELOCITY_FORCE);
    force.zero();
    discretisation().assembly().force(force, at.velocity(), work);
    discretisation().boundaries().addForces(at, share, force);
    discretisation()
        .sources()
        .ifPresent(terms -> terms.addForce(at, start + share * length, share == 0, force));
    Discretisation.Gravity gravity = discretisation().gravity();
    if (gravity != null) {
      force.combine(force, 1, gravity.force());
    }
    counters.stop(Counters.Phase.FORCES);
  }

  private void solveVelocity(Vector velocity, Vector inPlace) {
    counters.mark(Region.VELOCITY_SOLVE);
    discretisation().boundaries().applyConstraints(velocity);
    ConjugateGradient.Outcome outcome = discretisation().velocitySolver().queue(inPlace);
    discretisation().boundaries().complete();
    counters.stop(Counters.Phase.VELOCITY_SOLVE);
    count(outcome);
  }

  private void count(ConjugateGradient.Outcome outcome) {
    converged &= outcome.unconverged() == 0 || stop.tolerance() < 1e-12;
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
    counters.mark(Region.ENERGY_SOLVE);
    discretisation().sources().ifPresent(terms -> terms.addHeat(inPlace));
    discretisation().energySolver().solve(inPlace, tolerance);
    counters.stop(Counters.Phase.ENERGY_SOLVE);
    counters.energySolves++;
  }

  /**
   * Whether the attempt's velocity solves have met their tolerance, or one beyond round-off was
   * asked.
   */
  boolean hasConverged() {
    return converged;
  }
}
