package rankine.hydro.lagrange;

import java.util.Optional;
import rankine.hydro.Clock;
import rankine.hydro.HydroSettings;
import rankine.hydro.OutputTimes;
import rankine.hydro.State;
import rankine.hydro.Work;
import rankine.hydro.boundary.BoundaryConditions;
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

  /**
   * Laghos's control of the step: a rejected one shrinks so, and one with room to spare grows so.
   */
  private static final double SHRINKING = 0.85;

  private static final double ROOM_TO_GROW = 1.25;
  private static final double GROWTH = 1.02;

  private final Start start;
  private final HydroSettings settings;
  private final HydroSettings.Stepping stepping;
  private final LagrangianOperator operator;
  private final Integrator integrator;
  private final StepWatch watch;
  private Work work = Work.NONE;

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

  /**
   * What set-up hands over.
   *
   * @param timeScale against which a step counts as small
   * @param remapAdvice for a falling step: a sentence after a space, or nothing
   */
  public record Start(
      State state, double timeScale, Optional<Remapper> remapper, String remapAdvice) {}

  public TimeLoop(
      Start start,
      HydroSettings settings,
      LagrangianOperator operator,
      Integrator integrator,
      Notices notices) {
    this.start = start;
    this.settings = settings;
    this.operator = operator;
    this.integrator = integrator;
    stepping = settings.stepping();
    watch = new StepWatch(stepping, start.remapAdvice(), notices);
    state = start.state();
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

  /** What the boundaries and gravity of a case have done since t = 0. */
  public Work work() {
    return work;
  }

  public void resumeWork(Work before) {
    work = before;
  }

  /** Warns of a zone so poor that it sets the first step. */
  public void inspectMesh() {
    Discretisation fixed = operator.discretisation();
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
    operator.update(state);
    double dt = Math.min(stepping.cfl() / operator.takeLargestRate(), stepping.finalTime());
    operator.begin(state, clock.time(), dt);
    integrator.step(state, dt, trial);
    operator.takeLargestRate();
    operator.takeLawFault();
    var _ = operator.discretisation().boundaries().takeComplaint();
    var _ = operator.discretisation().boundaries().takeWork();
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
    operator.update(trial);
    double rate = operator.takeLargestRate();
    double limit = rate >= PointPhysics.INVERTED ? -1 : stepping.cfl() / rate;
    rejected = limit < dt;
    settle();
    if (rejected) {
      clock = new Clock(clock.step(), clock.attempts() + 1, clock.time(), SHRINKING * dt);
      boolean leavesLaw = rate == PointPhysics.NOT_FINITE && settings.problem().isCase();
      refuseCollapse(trial, leavesLaw ? HOPELESS * stableStep : 0);
      return false;
    }
    State accepted = trial;
    trial = state;
    state = accepted;
    arrived = reachesEnd;
    stableStep = Math.min(limit, stepping.finalTime());
    // A cut to land says nothing of stability, so the next step is as long as this one was to be.
    double next =
        lands ? Math.min(clock.dt(), limit) : limit > ROOM_TO_GROW * dt ? GROWTH * dt : dt;
    clock = new Clock(clock.step() + 1, clock.attempts() + 1, reached, next);
    operator.takeLawFault();
    watch.accepted(operator.discretisation(), state, clock, dt, limit);
    Optional<Remapper> remapper = start.remapper();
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
    shorten(start.remapper().orElseThrow().moveTo(state, target, this::refresh));
  }

  /** Gives the points the data of a changed state, and returns its limit on the step. */
  private double refresh() {
    return stepping.cfl() / operator.refresh(state);
  }

  private void shorten(double limit) {
    if (limit < clock.dt()) {
      clock = new Clock(clock.step(), clock.attempts(), clock.time(), limit);
      refuseCollapse(state, 0);
    }
  }

  /**
   * Ends an attempt at the boundary. A formula's failure counts only in a step that would stand.
   */
  private void settle() {
    BoundaryConditions boundaries = operator.discretisation().boundaries();
    Optional<String> complaint = boundaries.takeComplaint().filter(_ -> !rejected);
    double done = boundaries.takeWork();
    if (complaint.isPresent()) {
      stale = true;
      throw new RunFailedException(complaint.get());
    }
    if (!rejected && settings.problem().isCase()) {
      Discretisation fixed = operator.discretisation();
      work = work.plus(1, new Work(done, fixed.potential(state) - fixed.potential(trial)));
      fixed.registry().accept();
    }
  }

  /** Gives the points the data of the state. */
  private void prepare() {
    if (remapsFirst) {
      remapsFirst = false;
      double limit = start.remapper().orElseThrow().apply(state, this::refresh);
      // Gas at rest sets no limit.
      double dt = limit < stepping.finalTime() ? limit : clock.dt();
      clock = new Clock(clock.step(), clock.attempts(), clock.time(), dt);
      refuseCollapse(state, 0);
    } else if (rejected) {
      // As in Laghos, this rate counts towards the attempt's limit.
      operator.update(state);
    } else if (!started) {
      operator.update(state);
      double first = stepping.cfl() / operator.takeLargestRate();
      if (settings.problem().conditions().stream()
          .flatMap(condition -> condition.drives().stream())
          .anyMatch(drive -> drive.formula().uses() != 0)) {
        first =
            Math.min(first, Math.max(stepping.minStep(), FIRST_DRIVEN_STEP * stepping.finalTime()));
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
    double minStep = stepping.minStep();
    double smallest = Math.max(hopeless, SMALLEST_STEP * Math.max(start.timeScale(), clock.time()));
    collapsed = !(clock.dt() >= Math.max(minStep, smallest));
    if (collapsed) {
      throw new RunFailedException(
          Collapse.explain(
              operator.discretisation(),
              failed,
              state,
              clock,
              settings,
              minStep > smallest ? minStep : 0,
              operator.takeLawFault(),
              start.remapAdvice()));
    }
  }
}
