package rankine.hydro.lagrange;

import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rankine.hydro.Clock;
import rankine.hydro.HydroSettings;
import rankine.hydro.OutputTimes;
import rankine.hydro.Scheme;
import rankine.hydro.State;
import rankine.hydro.Work;
import rankine.linalg.Vector;
import rankine.mesh.BoxMesh;
import rankine.physics.PointPhysics;
import rankine.physics.Viscosity;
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

  /**
   * A step whose error in energy is so many times its share is rejected, and below the other it may
   * grow. Between the two and above its share, the next is shorter.
   */
  private static final double REJECTED_EXCESS = 4;

  private static final double GROWING_EXCESS = 0.5;
  private static final double EASING = 0.95;

  /** The energy's control takes a step no further below the stable one than this. */
  private static final double DEEPEST_CUT = 0.01;

  private final @Nullable EnergyBudget budget;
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
   * @param frameEnergy the kinetic energy of the centre of mass
   * @param remapAdvice for a falling step: a sentence after a space, or nothing
   */
  public record Start(
      State state,
      double timeScale,
      double frameEnergy,
      Optional<Remapper> remapper,
      String remapAdvice) {}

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
    // Laghos's viscosities keep Laghos's steps. RK2Avg conserves energy at any step, and Euler's
    // scheme at none worth taking.
    budget =
        settings.problem().isCase()
                && Set.of(Viscosity.LIMITED, Viscosity.NONE)
                    .contains(settings.physics().viscosity())
                && settings.scheme() != Scheme.RK2_AVERAGE
                && settings.scheme() != Scheme.EULER
            ? new EnergyBudget(
                operator::discretisation,
                state,
                start.frameEnergy(),
                integrator.scratch(),
                settings.stop().tolerance())
            : null;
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

  public void resume(Clock from) {
    clock = from;
    rejected = false;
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
    operator.updateTrial(trial, clock.time() + dt);
    operator.takeLargestRate();
    operator.takeLawFault();
    var _ = takeWork(false);
    stale = true;
  }

  /**
   * A step to try.
   *
   * @param isCut whether it is shorter than stability asks, to land on a time or to resolve a drive
   */
  private record Step(double dt, double reached, boolean isCut, boolean isLast) {}

  private Step nextStep() {
    double time = clock.time();
    double driven = operator.discretisation().boundaries().driveLimit().longest(time, clock.dt());
    double landing = landings.after(time);
    if (landing < (1 - SAME_TIME) * stepping.finalTime()
        && time + driven >= (1 - SAME_TIME) * landing) {
      return new Step(landing - time, landing, true, false);
    }
    boolean isLast = time + driven >= stepping.finalTime();
    double dt = isLast ? stepping.finalTime() - time : Math.max(driven, Math.ulp(time));
    return new Step(dt, time + dt, driven < clock.dt() && !isLast, isLast);
  }

  /**
   * Tries a step. It stands if no point's limit was below it at any stage, and if it keeps a case's
   * energy.
   */
  public boolean attempt() {
    prepare();
    Step step = nextStep();
    double dt = step.dt;
    operator.begin(state, clock.time(), dt);
    integrator.step(state, dt, trial);
    operator.updateTrial(trial, step.reached);
    operator.countOtherRates();
    double rate = operator.takeLargestRate();
    double limit = rate >= PointPhysics.INVERTED ? -1 : stepping.cfl() / rate;
    Work done = takeWork(limit >= dt);
    double excess = limit < dt ? 0 : energyExcess(done, dt, limit);
    rejected = limit < dt || excess > REJECTED_EXCESS;
    if (rejected) {
      clock = new Clock(clock.step(), clock.attempts() + 1, clock.time(), SHRINKING * dt);
      boolean leavesLaw = rate == PointPhysics.NOT_FINITE && settings.problem().isCase();
      refuseCollapse(trial, leavesLaw ? HOPELESS * stableStep : 0);
      return false;
    }
    work = work.plus(1, done);
    arrived = step.isLast;
    // A cut says nothing of stability, so the next step is as long as this one was to be.
    double next =
        step.isCut
            ? Math.min(clock.dt(), limit)
            : excess > 1
                ? EASING * dt
                : limit > ROOM_TO_GROW * dt && excess < GROWING_EXCESS ? GROWTH * dt : dt;
    clock = new Clock(clock.step() + 1, clock.attempts() + 1, step.reached, next);
    accept(dt, limit);
    return true;
  }

  /** A trial's error in energy over its share of the budget; 0 where no shorter step would help. */
  private double energyExcess(Work done, double dt, double limit) {
    if (budget == null) {
      return 0;
    }
    double excess = budget.excess(trial, work.total(), done.total(), clock.time(), dt);
    // Gas at rest sets no limit, and a drive that starts from rest looks the same at any scale.
    double usual = Math.min(limit, Math.max(start.timeScale(), clock.time()));
    return dt > DEEPEST_CUT * usual && operator.hasConverged() ? excess : 0;
  }

  private void accept(double dt, double limit) {
    State accepted = trial;
    trial = state;
    state = accepted;
    operator.accept(clock.time());
    operator.discretisation().mixedZones().ifPresent(mixed -> mixed.accept(accepted));
    if (budget != null) {
      budget.accept();
    }
    stableStep = Math.min(limit, stepping.finalTime());
    operator.takeLawFault();
    watch.accepted(operator.discretisation(), state, clock, dt, limit);
    Optional<Remapper> remapper = start.remapper();
    // A run that -ms ends here remaps too, so that its restart goes on as an unbroken run would.
    if (remapper.isPresent() && remapper.get().isDue(clock.step()) && !arrived) {
      shorten(counted(remapper.get().apply(state, clock.time(), this::refresh)));
      takeUpEnergy(false);
    }
  }

  private void takeUpEnergy(boolean edited) {
    if (budget != null) {
      budget.takeUp(state, edited);
    }
  }

  /** Makes the next attempt begin with a remap, and take the step that the new mesh allows. */
  public void remapFirst() {
    remapsFirst = true;
  }

  /** Remaps now, to a mesh with the same boundary. */
  public void remapTo(Vector target) {
    shorten(
        counted(start.remapper().orElseThrow().moveTo(state, target, clock.time(), this::refresh)));
  }

  /** Counts a remap's work, and passes on its limit on the step. */
  private double counted(double limit) {
    work = work.plus(1, start.remapper().orElseThrow().takeWork());
    return limit;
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

  /** The attempt's work. A formula's failure counts only in a step that is stable. */
  private Work takeWork(boolean stable) {
    Discretisation fixed = operator.discretisation();
    Optional<String> complaint =
        fixed
            .boundaries()
            .takeComplaint()
            .or(() -> fixed.sources().flatMap(SourceTerms::complaint));
    double done = fixed.boundaries().takeWork();
    Work ofSources = fixed.sources().map(SourceTerms::takeWork).orElse(Work.NONE);
    if (stable && complaint.isPresent()) {
      stale = true;
      throw new RunFailedException(complaint.get());
    }
    return stable && settings.problem().isCase()
        ? new Work(done, fixed.potential(state) - fixed.potential(trial), 0).plus(1, ofSources)
        : Work.NONE;
  }

  /** Gives the points the data of the state. */
  private void prepare() {
    if (remapsFirst) {
      remapsFirst = false;
      double limit =
          counted(start.remapper().orElseThrow().apply(state, clock.time(), this::refresh));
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
      if (operator.discretisation().boundaries().hasFormulas()
          || settings.problem().sources().isOn()) {
        first =
            Math.min(first, Math.max(stepping.minStep(), FIRST_DRIVEN_STEP * stepping.finalTime()));
      }
      clock = clock.attempts() == 0 ? new Clock(0, 0, 0, first) : clock;
      refuseCollapse(state, 0);
    } else if (stale) {
      // The limit of an unchanged state is not below dt, so that a mere look changes no digit.
      shorten(refresh());
    }
    if (stale || !started) {
      takeUpEnergy(started || clock.attempts() == 0);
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
