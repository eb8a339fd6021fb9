package rankine.hydro;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import rankine.device.MemoryScope;
import rankine.fem.space.Spaces;
import rankine.hydro.lagrange.Counters;
import rankine.hydro.lagrange.DensityProjection;
import rankine.hydro.lagrange.Discretisation;
import rankine.hydro.lagrange.TimeLoop;
import rankine.hydro.mass.Kernels;
import rankine.hydro.remap.MixedZones;
import rankine.hydro.setup.Setup;
import rankine.linalg.Machine;
import rankine.linalg.Vector;
import rankine.physics.Material;
import rankine.physics.Problem;
import rankine.support.Notices;

/**
 * A run of the solver on one rank. All ranks must make the same calls.
 *
 * {@snippet :
 * try (Simulation sedov = Simulation.builder(new Sedov(1)).box(2, 2).refine(3).build()) {
 *   sedov.run();
 *   System.out.println(sedov.energyNorm());
 * }
 * }
 *
 * <p>Bad input ends in a {@link rankine.support.BadInputException}, and a time step that collapses
 * in a {@link rankine.support.RunFailedException}, on all ranks together.
 */
public final class Simulation implements AutoCloseable {
  private final Machine machine;
  private final HydroSettings settings;
  private final String partitioning;
  private final MemoryScope scope;
  private final Counters counters;
  private boolean ownsMachine;
  private long attemptsBefore;
  private boolean closed;
  private final Readout readout = new Readout(this);

  /** This rank's share of |e|² when a GPU's memory was freed. */
  private double lastNormSquared = Double.NaN;

  /** All that holds the device's memory; there once set-up has succeeded. */
  private @Nullable RunResources parts;

  /** Starts to describe a run of a problem. */
  public static SimulationBuilder builder(Problem problem) {
    return new SimulationBuilder(dimension -> Scenario.of(problem, dimension));
  }

  /** Starts to describe a run of a case. */
  public static SimulationBuilder builder(Scenario scenario) {
    return new SimulationBuilder(scenario::on);
  }

  /** Builds this rank's initial state, while the kernels compile. */
  static Simulation of(
      Machine machine,
      Spaces spaces,
      String partitioning,
      Kernels kernels,
      HydroSettings settings,
      Notices notices) {
    Simulation simulation = new Simulation(machine, settings, partitioning);
    MemoryScope first = machine.device().scope();
    try {
      simulation.parts =
          simulation.scope.within(
              () ->
                  RunResources.of(
                      new Setup(machine, spaces, settings, kernels, first, notices),
                      settings,
                      simulation.counters,
                      notices));
      simulation.open().loop().inspectMesh();
      return simulation;
    } catch (RuntimeException e) {
      simulation.close();
      first.close();
      throw e;
    }
  }

  private Simulation(Machine machine, HydroSettings settings, String partitioning) {
    this.machine = machine;
    this.settings = settings;
    this.partitioning = partitioning;
    scope = machine.device().scope();
    counters = scope.within(() -> new Counters(machine.device()));
  }

  /** Makes {@link #close} close the machine too. */
  void adoptMachine() {
    ownsMachine = true;
  }

  /** The resources, of which the part on the host stays readable after {@link #close}. */
  private RunResources kept() {
    return Objects.requireNonNull(parts);
  }

  private boolean isFreed() {
    return closed && machine.device().isAsynchronous();
  }

  /** The resources, unless a GPU's memory has been freed. */
  RunResources readable() {
    if (isFreed()) {
      throw new IllegalStateException(
          "the simulation is closed, and its memory on the GPU is freed. Read its fields before that.");
    }
    return kept();
  }

  /** The resources of a run that can go on. */
  private RunResources open() {
    if (closed) {
      throw new IllegalStateException("the simulation is closed, and cannot go on.");
    }
    return kept();
  }

  /** For work whose memory on the device lasts as long as the run. */
  <T> T lasting(Supplier<T> work) {
    return scope.within(work);
  }

  private Discretisation discretisation() {
    return kept().discretisation();
  }

  /**
   * Makes {@link #run} go on from that clock, with whatever has been written into {@link #state}.
   */
  public void resume(Clock from) {
    open().loop().resume(from);
    kept().surfaces().forget();
    attemptsBefore = from.attempts();
  }

  /**
   * Makes that many attempts at the next step, and forgets them and their time. The JIT compiler
   * then has done its work before {@link #run}.
   */
  public void warmUp(int attempts) {
    for (int i = 0; i < attempts; i++) {
      change(TimeLoop::rehearse);
    }
    counters.clear();
  }

  /** Makes the steps from here on land on these times. */
  public void landOn(OutputTimes times) {
    open().loop().landOn(times);
  }

  /** Steps to the final time or to the limit on attempts. */
  public void run() {
    run(Observer.NONE);
  }

  /** Steps as {@link #run()} does, and calls the observer after each attempt. */
  public void run(Observer observer) {
    TimeLoop loop = open().loop();
    // The ranks start together, so that no timer holds a wait for another's set-up.
    machine.comm().max(0);
    for (boolean last = loop.hasArrived(); !last; ) {
      boolean accepted = kept().attempt();
      last = loop.isOver();
      observer.attempted(this, accepted, last);
    }
    kept().finish();
  }

  /**
   * Advances by one step, which is tried again at a shorter length until it is stable. Calling this
   * until it returns false gives the bits of {@link #run}.
   *
   * @return false if there was no step, as the final time or the limit on attempts is reached
   */
  public boolean step() {
    TimeLoop loop = open().loop();
    while (!loop.hasArrived() && !loop.isOver()) {
      if (kept().attempt()) {
        return true;
      }
    }
    kept().finish();
    return false;
  }

  /** How far the run has come. */
  public Clock clock() {
    return kept().loop().clock();
  }

  /**
   * Whether the run has failed because its time step became too short, or its free surfaces
   * crossed.
   */
  public boolean hasCollapsed() {
    return kept().loop().hasCollapsed() || kept().surfaces().hasFailed();
  }

  /** What is being solved, and how. */
  public HydroSettings settings() {
    return settings;
  }

  /** The fields as plain arrays on the host, to read and to change between steps. */
  public Fields fields() {
    return new Fields(this);
  }

  /**
   * The unknowns in the device's memory, which may be changed until the next attempt. That attempt
   * then computes the stress once more; {@link #readOnlyState} spares it this.
   */
  public State state() {
    kept().loop().markStale();
    readable().discretisation().mixedZones().ifPresent(MixedZones::markStale);
    return readOnlyState();
  }

  /** The unknowns in the device's memory, for a caller that will not change them. */
  public State readOnlyState() {
    return readable().loop().state();
  }

  /**
   * Builds the masses, operators and solvers again, on the nodes where they are now, with this
   * density as a function of position. The velocity and the specific energy keep their nodal
   * values. The zones keep their materials, and the viscosity keeps its lengths from the first
   * mesh. A checkpoint does not hold the new masses.
   *
   * @param density positive; several threads may call it at once
   */
  public void rebuild(ToDoubleFunction<double[]> density) {
    RunResources before = open();
    before
        .setup()
        .rebuild(state().position().read(), (block, points) -> block.evaluate(points, density));
    parts =
        new RunResources(before.setup(), before.loop(), new DensityProjection(discretisation()));
    renewHistory();
  }

  void renewHistory() {
    change(loop -> discretisation().renewHistory(loop.state(), loop.clock().time()));
  }

  /** Keeps of a change of velocity what the walls allow. */
  void allow(double[][] change) {
    open().setup().allow(change, open().loop().scratch().velocity());
  }

  /** What it runs on. */
  public Machine machine() {
    return machine;
  }

  /** This rank's zones and nodes, and the bases on them. */
  public Spaces spaces() {
    return discretisation().spaces();
  }

  /** The material of each of this rank's zones; under a remap, the one that it has most of. */
  public List<Material> materials() {
    return composition()
        .map(mixed -> Arrays.stream(mixed.prevailing()).mapToObj(mixed.materials()::get).toList())
        .orElse(discretisation().materials());
  }

  /** What output reads beside the state. */
  public Readout readout() {
    return readout;
  }

  /** What the zones hold, if the run has a remap. */
  public Optional<Composition> composition() {
    return kept().setup().start().remapper().map(remapper -> new Composition(this, remapper));
  }

  /** For a change between steps, which may allocate on the device. */
  void change(Consumer<TimeLoop> work) {
    TimeLoop loop = open().loop();
    loop.markStale();
    kept()
        .scoped(
            () -> {
              work.accept(loop);
              return loop;
            });
  }

  /** The work of a case's boundaries and gravity; none is counted in a built-in problem. */
  public Work work() {
    return kept().loop().work();
  }

  /** Makes the work count on from that of an earlier run. */
  public void resumeWork(Work before) {
    kept().loop().resumeWork(before);
  }

  /** How the zones were dealt to the ranks. */
  public String partitioning() {
    return partitioning;
  }

  /** The Euclidean norm of the energy's Bernstein coefficients: the printed |e|. */
  public double energyNorm() {
    return Math.sqrt(machine.comm().sum(isFreed() ? lastNormSquared : kept().normSquared()));
  }

  /** Σ m_q (e + |v|² / 2). Call it between steps: it borrows the trial state. */
  public double totalEnergy() {
    return readable().kineticEnergy() + internalEnergy();
  }

  /** The density, projected into the energy's space on the current mesh, batched. */
  public double[] density() {
    return readable().projection().of(readOnlyState());
  }

  /** Σ m_q ψ_j for each energy unknown, from which the density follows. It is not to be changed. */
  public Vector massMoments() {
    return discretisation().moments();
  }

  /** The internal energy, Σ m_q e. */
  public double internalEnergy() {
    return readOnlyState().energy().dot(discretisation().moments());
  }

  /** The velocity solves' iterations so far, summed over the components. */
  public long velocityIterations() {
    return counters.velocityIterations;
  }

  /** The distances of the present state from exact solutions. */
  public Errors errors() {
    return new Errors(machine, spaces(), readable().projection(), readOnlyState(), clock().time());
  }

  /** Laghos's rates for the attempts since the start, or since {@link #resume}. */
  public FiguresOfMerit figuresOfMerit(Sizes sizes) {
    long stages = (clock().attempts() - attemptsBefore) * settings.scheme().countedStages();
    return FiguresOfMerit.gather(machine.comm(), sizes, counters, stages);
  }

  /**
   * Ends the run, and closes a machine that its builder made. On a CPU all results stay readable. A
   * GPU's memory is freed, and with it the fields and the energies but for {@link #energyNorm}.
   */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    try {
      if (parts != null && machine.device().isAsynchronous()) {
        lastNormSquared = parts.normSquared();
      }
    } finally {
      closed = true;
      release();
    }
  }

  private void release() {
    if (parts != null) {
      parts.setup().close();
    }
    scope.close();
    if (ownsMachine) {
      machine.close();
    }
  }
}
