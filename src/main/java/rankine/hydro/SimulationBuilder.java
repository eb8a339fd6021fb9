package rankine.hydro;

import java.util.Arrays;
import java.util.function.IntFunction;
import rankine.comm.Communicator;
import rankine.comm.SingleProcess;
import rankine.fem.space.Spaces;
import rankine.hydro.HydroSettings.Solver;
import rankine.hydro.mass.Kernels;
import rankine.hydro.mass.Operators;
import rankine.hydro.material.SolidLimits;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.hydro.settings.Settings;
import rankine.hydro.setup.MemoryCheck;
import rankine.hydro.setup.RemapLimits;
import rankine.hydro.setup.Setup;
import rankine.hydro.state.RunMaterials;
import rankine.linalg.Machine;
import rankine.mesh.BaseMesh;
import rankine.mesh.BoxMesh;
import rankine.mesh.MeshPlan;
import rankine.mesh.Partitioning;
import rankine.mesh.Periods;
import rankine.mesh.partition.Metis;
import rankine.mesh.partition.Partitioner;
import rankine.mesh.partition.Subdomain;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.RunFailedException;
import rankine.support.Text;

/**
 * Describes a run, with the defaults and the checks of the command line. Each method names the flag
 * that it stands for, and refuses a value with a {@link BadInputException}.
 */
public final class SimulationBuilder {
  /** The problem, by the dimension of the mesh. */
  private final IntFunction<Scenario> problem;

  private BaseMesh mesh = new BoxMesh(new long[] {2, 2, 2}, new double[] {1, 1, 1});
  private Partitioning partitioning = new Partitioning.Graph();
  private Options options = Options.NONE;
  private OutputTimes landings = OutputTimes.NONE;
  private Notices notices = System.err::println;

  SimulationBuilder(IntFunction<Scenario> problem) {
    this.problem = problem;
  }

  /** The unit box, with so many zones along each of 1, 2 or 3 axes (-dim, -nx). */
  public SimulationBuilder box(long... zones) {
    double[] widths = new double[zones.length];
    Arrays.fill(widths, 1);
    return mesh(checkedBox(zones, widths));
  }

  /**
   * A box with a corner at the origin and walls all round (-nx, -Sx), for {@link #mesh}.
   *
   * @throws BadInputException if the command line would refuse its sizes
   */
  public static BoxMesh checkedBox(long[] zones, double[] widths) {
    if (zones.length < 1 || zones.length > 3 || widths.length != zones.length) {
      throw new BadInputException(
          "a box needs zones and a width along each of 1, 2 or 3 axes (-dim).");
    }
    for (int axis = 0; axis < zones.length; axis++) {
      var _ = Settings.CELLS.get(axis).parse(Long.toString(zones[axis]));
      var _ = Settings.WIDTHS.get(axis).parse(Double.toString(widths[axis]));
    }
    return new BoxMesh(zones.clone(), widths.clone());
  }

  /** Joins the opposite sides of the box so far across these axes, such as "xy" (--periodic). */
  public SimulationBuilder periodic(String axes) {
    if (!(mesh instanceof BoxMesh box)) {
      throw new BadInputException(
          "periodic (--periodic) follows a box. For a mesh file or a case, put the periods into that.");
    }
    set(Settings.PERIODIC, axes);
    return mesh(
        new BoxMesh(
            box.cells(),
            box.widths(),
            Periods.checkedAxes(Settings.periodicAxes(options), box.dimension())));
  }

  /** Any mesh, such as one from {@code MeshReader} (-m). */
  public SimulationBuilder mesh(BaseMesh base) {
    mesh = base;
    return this;
  }

  /** The uniform refinements before the mesh is divided among the ranks (-rs). */
  public SimulationBuilder refine(int levels) {
    return set(Settings.SERIAL_LEVELS, levels);
  }

  /** The uniform refinements after that (-rp). */
  public SimulationBuilder refineInParallel(int levels) {
    return set(Settings.PARALLEL_LEVELS, levels);
  }

  /** How the zones are dealt to the ranks (-c); by METIS at first. */
  public SimulationBuilder partitioning(Partitioning how) {
    partitioning = how;
    return this;
  }

  /** The degree of position and velocity (-ok). */
  public SimulationBuilder kinematicOrder(int degree) {
    return set(Settings.KINEMATIC_ORDER, degree);
  }

  /** The degree of the energy, which is at most the kinematic one (-ot). */
  public SimulationBuilder thermoOrder(int degree) {
    return set(Settings.THERMO_ORDER, degree);
  }

  /** The quadrature's order (-oq). Unless it is positive, it follows from the degrees. */
  public SimulationBuilder quadratureOrder(int order) {
    return set(Settings.QUADRATURE_ORDER, Math.max(order, -1));
  }

  /** The time integrator (-s). */
  public SimulationBuilder scheme(Scheme integrator) {
    return set(Settings.SCHEME, integrator.number());
  }

  /** When the run ends (-tf). */
  public SimulationBuilder finalTime(double time) {
    return set(Settings.FINAL_TIME, time);
  }

  /** The CFL number (-cfl). */
  public SimulationBuilder cfl(double number) {
    return set(Settings.CFL, number);
  }

  /** The step below which the run ends as collapsed (--min-dt). */
  public SimulationBuilder minStep(double step) {
    return set(Settings.MIN_STEP, step);
  }

  /** Ends the run after one attempt more than this (-ms). Negative for no limit. */
  public SimulationBuilder maxSteps(long steps) {
    return set(Settings.MAX_STEPS, steps);
  }

  /** The velocity solve's relative tolerance (-cgt). */
  public SimulationBuilder cgTolerance(double tolerance) {
    return set(Settings.CG_TOLERANCE, tolerance);
  }

  /** The most iterations of a velocity solve (-cgm). */
  public SimulationBuilder cgMaxIterations(int iterations) {
    return set(Settings.CG_LIMIT, iterations);
  }

  /** How near to the origin a vertex must be to receive a problem's blast (-dtol). */
  public SimulationBuilder originTolerance(double distance) {
    return set(Settings.ORIGIN_TOLERANCE, distance);
  }

  /** Whether a smooth problem gets artificial viscosity too (-iv). */
  public SimulationBuilder imposeViscosity(boolean impose) {
    return set(Settings.IMPOSE_VISCOSITY, impose);
  }

  /** Whether the operators are matrices (-fa). */
  public SimulationBuilder fullAssembly(boolean full) {
    return set(Settings.PARTIAL_ASSEMBLY, !full);
  }

  /** The velocity solver (--solver, --amg). */
  public SimulationBuilder solver(Solver velocitySolver) {
    return set(Settings.SOLVER, velocitySolver.word())
        .set(Settings.AMG, velocitySolver == Solver.HYPRE_AMG);
  }

  /** Where the nodes go in a remap (--remap). */
  public SimulationBuilder remap(Remapping.Target target) {
    return set(Settings.REMAP, target.word());
  }

  /** The steps from one remap to the next (--remap-every). */
  public SimulationBuilder remapEvery(int steps) {
    return set(Settings.REMAP_EVERY, steps);
  }

  /** Whether a remap keeps interfaces sharp (--sharpen). */
  public SimulationBuilder sharpen(boolean on) {
    return set(Settings.SHARPEN, on);
  }

  /** Times on which the run lands, as a case's {@code [output]} gives them. */
  public SimulationBuilder landOn(OutputTimes times) {
    landings = times;
    return this;
  }

  /** Where notes and warnings go; to standard error at first. Only rank 0 of a run gives any. */
  public SimulationBuilder notices(Notices listener) {
    notices = listener;
    return this;
  }

  /** Takes all these options, over those so far. */
  public SimulationBuilder options(Options given) {
    options = options.overriddenBy(given);
    return this;
  }

  private SimulationBuilder set(Setting<?> setting, Object value) {
    var _ = setting.parse(value.toString());
    options = options.with(setting, value);
    return this;
  }

  /** The mesh as it will be built. */
  public MeshPlan plan() {
    return new MeshPlan(
        mesh,
        options.get(Settings.SERIAL_LEVELS),
        options.get(Settings.PARALLEL_LEVELS),
        partitioning);
  }

  /** The checked settings, with the solver that the mesh allows. */
  public HydroSettings settings() {
    return settings(notices);
  }

  private HydroSettings settings(Notices out) {
    HydroSettings settings = HydroSettings.of(problem.apply(mesh.dimension()), mesh, options, out);
    SolidLimits.check(settings);
    RemapLimits.check(settings, mesh);
    return settings;
  }

  /** Builds the run in this process alone, on the processor's cores. */
  public Simulation build() {
    Communicator comm = new SingleProcess();
    int threads =
        Math.min(comm.placement().defaultThreads(0), Runtime.getRuntime().availableProcessors());
    Machine machine = Machine.onCpu(comm, threads, notices);
    try {
      Simulation simulation = build(machine);
      simulation.adoptMachine();
      return simulation;
    } catch (RuntimeException e) {
      machine.close();
      throw e;
    }
  }

  /**
   * Builds this rank's part of the run on a machine, which stays the caller's to close. Collective.
   *
   * @throws RunFailedException if the run would not fit into the memory
   */
  public Simulation build(Machine machine) {
    HydroSettings settings = settings(machine.comm().rank() == 0 ? notices : _ -> {});
    boolean gpu = machine.device().isAsynchronous();
    return build(
        machine,
        new MemoryCheck(
            plan(),
            machine.comm().size(),
            false,
            (plan, ranks) -> MemoryEstimate.of(plan, settings, ranks, gpu, false),
            MemoryCheck.pools(machine)));
  }

  /**
   * Builds this rank's part after a check that also counts the caller's own memory. The caller has
   * had the notes of {@link #settings}. Collective.
   */
  public Simulation build(Machine machine, MemoryCheck memory) {
    Notices out = machine.comm().rank() == 0 ? notices : _ -> {};
    HydroSettings settings = settings(_ -> {});
    checkSplit(machine.comm().size());
    MemoryCheck.refuseTogether(machine.comm(), memory.complaint());
    settings.advise(out);
    MeshPlan plan = plan();
    Kernels kernels =
        new Kernels(
            count -> Operators.compile(machine, plan, settings, count, out),
            RunMaterials.expected(settings, plan));
    Subdomain subdomain = Partitioner.partition(plan, machine.comm(), Metis::find, out);
    Spaces spaces =
        new Spaces(
            subdomain, settings.orders(), kernels.batching(), machine.comm(), machine.team());
    Setup.collectGarbage(machine, spaces);
    memory.demandRoomOnDevice(machine);
    Simulation simulation =
        Simulation.of(machine, spaces, subdomain.method(), kernels, settings, out);
    simulation.landOn(landings);
    return simulation;
  }

  private void checkSplit(int ranks) {
    if (partitioning instanceof Partitioning.Cartesian(int[] slabs)
        && (slabs.length != mesh.dimension()
            || Arrays.stream(slabs).asDoubleStream().reduce(1, (a, b) -> a * Math.max(b, 0))
                != ranks)) {
      throw new BadInputException(
          "the split (-c) %s needs %s whose product is the number of ranks, %d.",
          Arrays.toString(slabs), Text.count(mesh.dimension(), "number"), ranks);
    }
  }
}
