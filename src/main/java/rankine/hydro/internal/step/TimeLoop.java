package rankine.hydro.internal.step;

import rankine.hydro.Clock;
import rankine.hydro.HydroSettings;
import rankine.hydro.OutputTimes;
import rankine.hydro.State;
import rankine.hydro.internal.setup.Discretisation;
import rankine.hydro.internal.setup.Setup;
import rankine.physics.PointPhysics;
import rankine.support.RunFailedException;

/** The state and the clock, and the control of the step. The methods that step are collective. */
public final class TimeLoop {
  /** In the run's time scale, or in the time reached if that is longer. */
  private static final double SMALLEST_STEP = 2.2e-16;

  /** Times that differ by less than this share are not worth a step of their own. */
  private static final double SAME_TIME = 1e-12;

  private final Setup setup;
  private final HydroSettings settings;
  private final HydroSettings.Stepping stepping;
  private final LagrangianOperator operator;
  private final Integrator integrator;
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

  public TimeLoop(
      Setup setup, HydroSettings settings, LagrangianOperator operator, Integrator integrator) {
    this.setup = setup;
    this.settings = settings;
    this.operator = operator;
    this.integrator = integrator;
    stepping = settings.stepping();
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
    operator.update(state);
    double dt = stepping.cfl() / operator.takeLargestRate();
    integrator.step(state, Math.min(dt, stepping.finalTime()), trial);
    operator.takeLargestRate();
    setup.discretisation().surroundings().settle(false);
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
    integrator.step(state, dt, trial);
    operator.update(trial);
    double rate = operator.takeLargestRate();
    double limit = rate >= PointPhysics.INVERTED ? -1 : stepping.cfl() / rate;
    rejected = limit < dt;
    setup.discretisation().surroundings().settle(!rejected);
    if (rejected) {
      clock = new Clock(clock.step(), clock.attempts() + 1, clock.time(), 0.85 * dt);
      refuseCollapse(trial);
      return false;
    }
    State accepted = trial;
    trial = state;
    state = accepted;
    arrived = reachesEnd;
    // A cut to land says nothing of stability, so the next step is as long as this one was to be.
    double next = lands ? Math.min(clock.dt(), limit) : limit > 1.25 * dt ? 1.02 * dt : dt;
    clock =
        new Clock(
            clock.step() + 1, clock.attempts() + 1, lands ? landing : clock.time() + dt, next);
    return true;
  }

  /** Gives the points the data of the state. */
  private void prepare() {
    if (rejected) {
      // As in Laghos, this rate counts towards the attempt's limit.
      operator.update(state);
    } else if (!started) {
      operator.update(state);
      double first = stepping.cfl() / operator.takeLargestRate();
      clock = clock.attempts() == 0 ? new Clock(0, 0, 0, first) : clock;
      refuseCollapse(state);
    } else if (stale) {
      // The limit of an unchanged state is not below dt, so that a mere look changes no digit.
      double limit = stepping.cfl() / operator.refresh(state);
      if (limit < clock.dt()) {
        clock = new Clock(clock.step(), clock.attempts(), clock.time(), limit);
        refuseCollapse(state);
      }
    }
    started = true;
    stale = false;
  }

  private void refuseCollapse(State failed) {
    collapsed = !(clock.dt() >= SMALLEST_STEP * Math.max(setup.timeScale(), clock.time()));
    if (collapsed) {
      Discretisation fixed = setup.discretisation();
      throw new RunFailedException(Collapse.explain(fixed, failed, state, clock, settings));
    }
  }
}
