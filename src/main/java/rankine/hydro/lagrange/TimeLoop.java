package rankine.hydro.lagrange;

import java.util.Optional;
import rankine.hydro.Clock;
import rankine.hydro.HydroSettings;
import rankine.hydro.OutputTimes;
import rankine.hydro.Remapping;
import rankine.hydro.Scenario;
import rankine.hydro.State;
import rankine.hydro.boundary.BoundaryConditions;
import rankine.hydro.setup.Discretisation;
import rankine.hydro.setup.RemapLimits;
import rankine.hydro.setup.Setup;
import rankine.linalg.Vector;
import rankine.mesh.BoxMesh;
import rankine.physics.PointPhysics;
import rankine.support.Notices;
import rankine.support.RunFailedException;

/** The state and the clock, and the control of the step. The methods that step are collective. */
public final class TimeLoop {
  /** In the run's time scale, or in the time reached if that is longer. */
  private static final double SMALLEST_STEP = 2.2e-16;

  /**
   * Gas at rest does not limit a step, so one under a varying drive starts at this share of the
   * run.
   */
  private static final double FIRST_DRIVEN_STEP = 1e-3;

  /**
   * A state that is not finite after this share of a stable step is at the edge of its law. Still
   * shorter steps would stand only because they round to no change, and go on for ever.
   */
  private static final double HOPELESS = 1e-6;

  /** Times that differ by less than this share are not worth a step of their own. */
  private static final double SAME_TIME = 1e-12;

  private final Setup setup;
  private final HydroSettings settings;
  private final HydroSettings.Stepping stepping;
  private final LagrangianOperator operator;
  private final Integrator integrator;
  private final StepWatch watch;
  private double minStep;

  /** The limit of the last accepted step, but no more than the whole run. */
  private double stableStep;

  private State state;
  private State trial;
  private Clock clock = new Clock(0, 0, 0, 0);
  private OutputTimes landings = OutputTimes.NONE;
  private boolean started;
  private boolean rejected;
  private boolean arrived;
  private boolean collapsed;

  /** Whether the point data may no longer be the state's. */
  private boolean stale;

  private boolean remapsFirst;

  public TimeLoop(
      Setup setup,
      HydroSettings settings,
      LagrangianOperator operator,
      Integrator integrator,
      Notices notices) {
    this.setup = setup;
    this.settings = settings;
    this.operator = operator;
    this.integrator = integrator;
    stepping = settings.stepping();
    watch = new StepWatch(stepping, this::remapAdvice, notices);
    state = setup.initialState();
    trial = operator.blankState();
  }

  public State state() {
    return state;
  }

  /** Vectors that hold nothing between attempts. */
  public State scratch() {
    return trial;
  }

  public Clock clock() {
    return clock;
  }

  /** Makes a step below this end the run as collapsed. */
  public void setMinStep(double step) {
    minStep = step;
  }

  /** Warns of a zone so poor that it sets the first step. */
  public void inspectMesh() {
    Discretisation fixed = setup.discretisation();
    // All zones of a generated box are alike.
    if (!(fixed.spaces().mesh().base() instanceof BoxMesh)) {
      watch.inspectMesh(fixed, state);
    }
  }

  /** Makes the next attempt take up whatever has been changed in the state. */
  public void markStale() {
    stale = true;
  }

  public void resume(Clock from, boolean afterRejection) {
    clock = from;
    rejected = afterRejection;
    started = false;
    arrived = false;
    collapsed = false;
  }

  public void landOn(OutputTimes times) {
    landings = times;
  }

  /** Whether the final time is reached. */
  public boolean hasArrived() {
    return arrived || clock.time() >= stepping.finalTime();
  }

  /** Whether that is so, or the attempts are used up. */
  public boolean isOver() {
    return arrived || (stepping.maxSteps() >= 0 && clock.attempts() > stepping.maxSteps());
  }

  public boolean hasCollapsed() {
    return collapsed;
  }

  /** Makes an attempt, and forgets it. */
  public void rehearse() {
    operator.update(state, clock.time());
    double dt = Math.min(stepping.cfl() / operator.takeLargestRate(), stepping.finalTime());
    operator.begin(state, clock.time(), dt);
    integrator.step(state, dt, trial);
    operator.takeLargestRate();
    operator.takeLawFault();
    var _ = setup.discretisation().boundaries().takeComplaint();
    setup.discretisation().boundaries().commitWork(false);
    stale = true;
  }

  /** Tries a step, and keeps it if no point's limit was below it at any stage. */
  public boolean attempt() {
    prepare();
    double landing = landings.after(clock.time());
    boolean lands =
        landing < (1 - SAME_TIME) * stepping.finalTime()
            && clock.time() + clock.dt() >= (1 - SAME_TIME) * landing;
    boolean reachesEnd = !lands && clock.time() + clock.dt() >= stepping.finalTime();
    double dt =
        lands || reachesEnd ? (lands ? landing : stepping.finalTime()) - clock.time() : clock.dt();
    double reached = lands ? landing : clock.time() + dt;
    operator.begin(state, clock.time(), dt);
    integrator.step(state, dt, trial);
    operator.update(trial, reached);
    double rate = operator.takeLargestRate();
    double limit = rate >= PointPhysics.INVERTED ? -1 : stepping.cfl() / rate;
    rejected = limit < dt;
    settle();
    if (rejected) {
      clock = new Clock(clock.step(), clock.attempts() + 1, clock.time(), 0.85 * dt);
      boolean leavesLaw = rate == PointPhysics.NOT_FINITE && settings.problem() instanceof Scenario;
      refuseCollapse(trial, leavesLaw ? HOPELESS * stableStep : 0);
      return false;
    }
    State accepted = trial;
    trial = state;
    state = accepted;
    arrived = reachesEnd;
    stableStep = Math.min(limit, stepping.finalTime());
    // A cut to land says nothing of stability, so the next step is as long as this one was to be.
    double next = lands ? Math.min(clock.dt(), limit) : limit > 1.25 * dt ? 1.02 * dt : dt;
    clock = new Clock(clock.step() + 1, clock.attempts() + 1, reached, next);
    operator.takeLawFault();
    watch.accepted(setup.discretisation(), state, clock, dt, limit);
    Optional<Remapper> remapper = setup.remapper();
    // A run that -ms ends here remaps too, so that its restart goes on as an unbroken run would.
    if (remapper.isPresent() && remapper.get().isDue(clock.step()) && !arrived) {
      shorten(remapper.get().apply(state, this::refresh));
    }
    return true;
  }

  /** Makes the next attempt begin with a remap, and take the step that the new mesh allows. */
  public void remapFirst() {
    remapsFirst = true;
  }

  /** Remaps now, to a mesh with the same boundary. */
  public void remapTo(Vector target) {
    shorten(setup.remapper().orElseThrow().moveTo(state, target, this::refresh));
  }

  /** Gives the points the data of a changed state, and returns its limit on the step. */
  private double refresh() {
    return stepping.cfl() / operator.refresh(state, clock.time());
  }

  private void shorten(double limit) {
    if (limit < clock.dt()) {
      clock = new Clock(clock.step(), clock.attempts(), clock.time(), limit);
      refuseCollapse(state, 0);
    }
  }

  private String remapAdvice() {
    return RemapLimits.advice(
        setup.remapper().map(Remapper::remapping).orElse(Remapping.OFF),
        settings,
        setup.discretisation().spaces().mesh().base());
  }

  /**
   * Ends an attempt at the boundary. A formula's failure counts only in a step that would stand.
   */
  private void settle() {
    BoundaryConditions boundaries = setup.discretisation().boundaries();
    Optional<String> complaint = boundaries.takeComplaint().filter(_ -> !rejected);
    boundaries.commitWork(!rejected && complaint.isEmpty());
    if (complaint.isPresent()) {
      stale = true;
      throw new RunFailedException(complaint.get());
    }
  }

  /** Gives the points the data of the state. */
  private void prepare() {
    if (remapsFirst) {
      remapsFirst = false;
      double limit = setup.remapper().orElseThrow().apply(state, this::refresh);
      // Gas at rest sets no limit.
      double dt = limit < stepping.finalTime() ? limit : clock.dt();
      clock = new Clock(clock.step(), clock.attempts(), clock.time(), dt);
      refuseCollapse(state, 0);
    } else if (rejected) {
      // As in Laghos, this rate counts towards the attempt's limit.
      operator.update(state, clock.time());
    } else if (!started) {
      operator.update(state, clock.time());
      double first = stepping.cfl() / operator.takeLargestRate();
      if (setup.discretisation().boundaries().vary()) {
        first = Math.min(first, Math.max(minStep, FIRST_DRIVEN_STEP * stepping.finalTime()));
      }
      clock = clock.attempts() == 0 ? new Clock(0, 0, 0, first) : clock;
      refuseCollapse(state, 0);
    } else if (stale) {
      // The limit of an unchanged state is not below dt, so that a mere look changes no digit.
      shorten(refresh());
    }
    started = true;
    stale = false;
  }

  private void refuseCollapse(State failed, double hopeless) {
    double smallest = Math.max(hopeless, SMALLEST_STEP * Math.max(setup.timeScale(), clock.time()));
    collapsed = !(clock.dt() >= Math.max(minStep, smallest));
    if (collapsed) {
      throw new RunFailedException(
          Collapse.explain(
              setup.discretisation(),
              failed,
              state,
              clock,
              settings,
              minStep > smallest ? minStep : 0,
              operator.takeLawFault(),
              remapAdvice()));
    }
  }
}
