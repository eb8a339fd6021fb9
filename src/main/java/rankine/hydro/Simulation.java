package rankine.hydro;

import java.util.List;
import rankine.fem.Spaces;
import rankine.hydro.internal.setup.Discretisation;
import rankine.hydro.internal.setup.Setup;
import rankine.hydro.internal.solve.DensityProjection;
import rankine.hydro.internal.solve.Operators;
import rankine.hydro.internal.step.Collapse;
import rankine.hydro.internal.step.Counters;
import rankine.hydro.internal.step.Integrator;
import rankine.hydro.internal.step.LagrangianOperator;
import rankine.linalg.Machine;
import rankine.mesh.MeshPlan;
import rankine.mesh.Metis;
import rankine.mesh.Partitioner;
import rankine.mesh.Subdomain;
import rankine.physics.Material;
import rankine.physics.PointPhysics;
import rankine.support.Notices;
import rankine.support.RunFailedException;

/** A run of the solver on one rank. All ranks must make the same calls. */
public final class Simulation implements AutoCloseable {
  private static final double SMALLEST_STEP = 2.2e-16;

  private final HydroSettings settings;
  private final Discretisation fixed;
  private final DensityProjection projection;
  private final Counters counters;
  private final LagrangianOperator operator;
  private final Integrator integrator;
  private final String partitioning;
  private State state;
  private State trial;
  private boolean rejected;
  private long attemptsBefore;
  private Clock clock = new Clock(0, 0, 0, 0);

  /** Builds this rank's part of the mesh and the initial state, while the kernels compile. */
  public static Simulation of(
      Machine machine, MeshPlan plan, HydroSettings settings, Notices notices) {
    Operators.Pending operators = Operators.compile(machine, plan, settings, notices);
    Subdomain subdomain = Partitioner.partition(plan, machine.comm(), Metis::find, notices);
    return new Simulation(
        Setup.of(machine, subdomain, settings, operators, notices),
        settings,
        subdomain.method(),
        notices);
  }

  private Simulation(Setup setup, HydroSettings settings, String partitioning, Notices notices) {
    this.settings = settings;
    this.partitioning = partitioning;
    fixed = setup.discretisation();
    state = setup.state();
    projection = new DensityProjection(fixed);
    counters = new Counters(fixed.machine().device());
    operator = new LagrangianOperator(fixed, settings.stop(), counters, notices);
    integrator = settings.scheme().integrator(operator);
    trial = operator.blankState();
  }

  /**
   * Makes {@link #run} go on from that clock, with whatever has been written into {@link #state}.
   *
   * @param afterRejection whether the last attempt before had been rejected
   */
  public void resume(Clock from, boolean afterRejection) {
    clock = from;
    attemptsBefore = from.attempts();
    rejected = afterRejection;
  }

  /**
   * Makes that many attempts at the next step, and forgets them and their time. The JIT compiler
   * then has done its work before {@link #run}.
   */
  public void warmUp(int attempts) {
    for (int i = 0; i < attempts; i++) {
      operator.update(state);
      double dt = settings.stepping().cfl() / operator.takeLargestRate();
      integrator.step(state, Math.min(dt, settings.stepping().finalTime()), trial);
      operator.takeLargestRate();
      fixed.surroundings().settle(false);
    }
    counters.clear();
  }

  /** Steps to the final time or to the limit on attempts. */
  public void run(Observer observer) {
    HydroSettings.Stepping stepping = settings.stepping();
    // The ranks start together, so that no timer holds a wait for another's set-up.
    fixed.machine().comm().max(0);
    if (!rejected) {
      operator.update(state);
      double first = stepping.cfl() / operator.takeLargestRate();
      clock = clock.attempts() == 0 ? new Clock(0, 0, 0, first) : clock;
      refuseCollapse(state);
    }
    for (boolean last = false; !last; ) {
      if (rejected) {
        operator.update(state);
      }
      boolean reachesEnd = clock.time() + clock.dt() >= stepping.finalTime();
      rejected = !attempt(reachesEnd ? stepping.finalTime() - clock.time() : clock.dt());
      last =
          (!rejected && reachesEnd)
              || (stepping.maxSteps() >= 0 && clock.attempts() > stepping.maxSteps());
      observer.attempted(this, !rejected, last);
    }
  }

  /** Tries a step, and keeps it if no point's limit was below it at any stage. */
  private boolean attempt(double dt) {
    integrator.step(state, dt, trial);
    operator.update(trial);
    double rate = operator.takeLargestRate();
    double limit = rate >= PointPhysics.INVERTED ? -1 : settings.stepping().cfl() / rate;
    fixed.surroundings().settle(!(limit < dt));
    if (limit < dt) {
      clock = new Clock(clock.step(), clock.attempts() + 1, clock.time(), 0.85 * dt);
      refuseCollapse(trial);
      return false;
    }
    State accepted = trial;
    trial = state;
    state = accepted;
    clock =
        new Clock(
            clock.step() + 1,
            clock.attempts() + 1,
            clock.time() + dt,
            limit > 1.25 * dt ? 1.02 * dt : dt);
    return true;
  }

  private void refuseCollapse(State failed) {
    if (!(clock.dt() >= SMALLEST_STEP)) {
      throw new RunFailedException(Collapse.explain(fixed, failed, state, clock, settings));
    }
  }

  public Clock clock() {
    return clock;
  }

  public State state() {
    return state;
  }

  public Spaces spaces() {
    return fixed.spaces();
  }

  /** The material of each of this rank's zones. */
  public List<Material> materials() {
    return fixed.materials();
  }

  /** The work of a case's boundaries and gravity; none is counted in a built-in problem. */
  public Work work() {
    return fixed.surroundings().work();
  }

  /** Makes the work count on from that of an earlier run. */
  public void resumeWork(Work before) {
    fixed.surroundings().resume(before);
  }

  /** How the zones were dealt to the ranks. */
  public String partitioning() {
    return partitioning;
  }

  /** The Euclidean norm of the energy's Bernstein coefficients. */
  public double energyNorm() {
    return Math.sqrt(
        fixed.machine().comm().sum(fixed.assembly().reportedNormSquared(state.energy())));
  }

  /** Σ m_q (e + |v|² / 2). Call it between steps: it borrows the trial state. */
  public double totalEnergy() {
    double square =
        fixed.assembly().weightedSquare(fixed.pointMasses(), state.velocity(), trial.velocity());
    return fixed.machine().comm().sum(square / 2) + internalEnergy();
  }

  /** The density, projected into the energy's space on the current mesh, batched. */
  public double[] density() {
    return projection.of(state);
  }

  /** The internal energy, Σ m_q e. */
  public double internalEnergy() {
    return state.energy().dot(fixed.moments());
  }

  /** The velocity solves' iterations so far, summed over the components. */
  public long velocityIterations() {
    return counters.velocityIterations;
  }

  public Errors errors() {
    return new Errors(fixed, projection, state, clock.time());
  }

  public FiguresOfMerit figuresOfMerit(Sizes sizes) {
    return FiguresOfMerit.gather(
        fixed.machine().comm(),
        sizes,
        counters,
        (clock.attempts() - attemptsBefore) * settings.scheme().countedStages());
  }

  /** The least, mean and greatest of each timer over the ranks. Collective. */
  public TimerSpread timerSpread() {
    return TimerSpread.gather(fixed.machine().comm(), counters);
  }

  @Override
  public void close() {
    fixed.surroundings().close();
    fixed.velocitySolver().close();
    fixed.assembly().close();
  }
}
