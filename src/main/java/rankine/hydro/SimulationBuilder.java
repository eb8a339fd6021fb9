package rankine.hydro;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import rankine.comm.Communicator;
import rankine.comm.Placement;
import rankine.comm.SingleProcess;
import rankine.fem.basis.Orders;
import rankine.hydro.HydroSettings.Solver;
import rankine.hydro.setup.RemapLimits;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Machine;
import rankine.linalg.MemoryPool;
import rankine.linalg.hypre.HypreLibrary;
import rankine.mesh.BaseMesh;
import rankine.mesh.BoxMesh;
import rankine.mesh.MeshPlan;
import rankine.mesh.Partitioning;
import rankine.physics.Model;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.RunFailedException;
import rankine.support.Text;
import rankine.support.host.Host;

/**
 * Describes a run, with the defaults and the checks of the command line. Each method names the flag
 * that it stands for, and refuses a value with a {@link BadInputException}.
 */
public final class SimulationBuilder {
  private static final int MOST_LEVELS = 60;
  private static final int MOST_ZONES_ALONG_AXIS = 1_000_000;

  private final Model problem;
  private BaseMesh mesh = new BoxMesh(new long[] {2, 2, 2}, new double[] {1, 1, 1});
  private int serialLevels = 2;
  private int parallelLevels;
  private Partitioning partitioning = new Partitioning.Graph();
  private int kinematic = 2;
  private int thermo = 1;
  private int quadrature = -1;
  private Scheme scheme = Scheme.CLASSICAL;
  private double finalTime = 0.6;
  private double cfl = 0.5;
  private boolean lowersCfl;
  private double minStep;
  private long maxSteps = -1;
  private double cgTolerance = 1e-8;
  private int cgLimit = 300;
  private double originTolerance = 1e-12;
  private boolean imposeViscosity;
  private boolean fullAssembly;
  private Solver solver = Solver.DEFAULT;
  private Remapping remapping = Remapping.OFF;
  private OutputTimes landings = OutputTimes.NONE;
  private Notices notices = System.err::println;

  SimulationBuilder(Model problem) {
    this.problem = problem;
  }

  /**
   * The unit box, with so many zones along each of 1, 2 or 3 axes (-dim, -nx); 2, 2, 2 at first.
   */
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
    SettingsCheck.within("the box's dimension (-dim)", zones.length, 1, 3);
    SettingsCheck.within(
        "the number of the box's widths", widths.length, zones.length, zones.length);
    for (int axis = 0; axis < zones.length; axis++) {
      SettingsCheck.within(
          "the number of zones (-n" + "xyz".charAt(axis) + ")",
          zones[axis],
          1,
          MOST_ZONES_ALONG_AXIS);
      SettingsCheck.positive("the box's width (-S" + "xyz".charAt(axis) + ")", widths[axis]);
    }
    return new BoxMesh(zones.clone(), widths.clone());
  }

  /** Any mesh, such as one from {@code MeshReader} (-m). */
  public SimulationBuilder mesh(BaseMesh base) {
    mesh = base;
    return this;
  }

  /** The uniform refinements before the mesh is divided among the ranks (-rs); 2 at first. */
  public SimulationBuilder refine(int levels) {
    serialLevels = SettingsCheck.within("the number of refinements (-rs)", levels, 0, MOST_LEVELS);
    return this;
  }

  /** The uniform refinements after that (-rp); none at first. */
  public SimulationBuilder refineInParallel(int levels) {
    parallelLevels =
        SettingsCheck.within("the number of refinements (-rp)", levels, 0, MOST_LEVELS);
    return this;
  }

  /** How the zones are dealt to the ranks (-c); by METIS at first. */
  public SimulationBuilder partitioning(Partitioning how) {
    partitioning = how;
    return this;
  }

  /** The degree of position and velocity (-ok); 2 at first. */
  public SimulationBuilder kinematicOrder(int degree) {
    kinematic = SettingsCheck.kinematic(degree);
    return this;
  }

  /** The degree of the energy, which is at most the kinematic one (-ot); 1 at first. */
  public SimulationBuilder thermoOrder(int degree) {
    thermo = SettingsCheck.thermo(degree);
    return this;
  }

  /** The quadrature's order (-oq). Unless it is positive, it follows from the degrees. */
  public SimulationBuilder quadratureOrder(int order) {
    quadrature = SettingsCheck.quadrature(order);
    return this;
  }

  /** The time integrator (-s); the classical Runge-Kutta scheme at first. */
  public SimulationBuilder scheme(Scheme integrator) {
    scheme = integrator;
    return this;
  }

  /** When the run ends (-tf); 0.6 at first. */
  public SimulationBuilder finalTime(double time) {
    finalTime = SettingsCheck.positive("the final time (-tf)", time);
    return this;
  }

  /** The CFL number (-cfl); 0.5 at first. */
  public SimulationBuilder cfl(double number) {
    cfl = SettingsCheck.positive("the CFL number (-cfl)", number);
    lowersCfl = false;
    return this;
  }

  /** Lowers the CFL number to {@link Scheme#stableCfl}, unless {@link #cfl} is called later. */
  public SimulationBuilder stableCfl() {
    lowersCfl = true;
    return this;
  }

  /** The step below which the run ends as collapsed (--min-dt); 0 at first. */
  public SimulationBuilder minStep(double step) {
    minStep = SettingsCheck.minStep(step);
    return this;
  }

  /** Ends the run after one attempt more than this (-ms). Negative, as at first, for no limit. */
  public SimulationBuilder maxSteps(long steps) {
    maxSteps = steps;
    return this;
  }

  /** The velocity solve's relative tolerance (-cgt); 1e-8 at first. */
  public SimulationBuilder cgTolerance(double tolerance) {
    cgTolerance = SettingsCheck.tolerance(tolerance);
    return this;
  }

  /** The most iterations of a velocity solve (-cgm); 300 at first. */
  public SimulationBuilder cgMaxIterations(int iterations) {
    cgLimit = SettingsCheck.iterations(iterations);
    return this;
  }

  /**
   * How near to the origin a vertex must be to receive a problem's blast (-dtol); 1e-12 at first.
   */
  public SimulationBuilder originTolerance(double distance) {
    originTolerance = distance;
    return this;
  }

  /** Whether a smooth problem gets artificial viscosity too (-iv); not at first. */
  public SimulationBuilder imposeViscosity(boolean impose) {
    imposeViscosity = impose;
    return this;
  }

  /**
   * Whether the operators are matrices (-fa). They always are on triangles and tetrahedra, and on
   * segments without a remap.
   */
  public SimulationBuilder fullAssembly(boolean full) {
    fullAssembly = full;
    return this;
  }

  /** The velocity solver (--solver, --amg). */
  public SimulationBuilder solver(Solver velocitySolver) {
    solver = velocitySolver;
    return this;
  }

  /** Where the nodes go in a remap (--remap); there is none at first. */
  public SimulationBuilder remap(Remapping.Target target) {
    remapping = new Remapping(target, remapping.every());
    return this;
  }

  /** The steps from one remap to the next (--remap-every); 10 at first. */
  public SimulationBuilder remapEvery(int steps) {
    remapping = new Remapping(remapping.target(), steps);
    return this;
  }

  /** Times on which the run lands, as a case's {@code [output]} gives them; none at first. */
  public SimulationBuilder landOn(OutputTimes times) {
    landings = times;
    return this;
  }

  /** Where notes and warnings go; to standard error at first. Only rank 0 of a run gives any. */
  public SimulationBuilder notices(Notices listener) {
    notices = listener;
    return this;
  }

  /** The mesh as it will be built. */
  public MeshPlan plan() {
    return new MeshPlan(mesh, serialLevels, parallelLevels, partitioning);
  }

  /** The checked settings, with the assembly and the solver that the mesh allows. */
  public HydroSettings settings() {
    return settings(notices);
  }

  private HydroSettings settings(Notices out) {
    boolean needsFull = mesh.isSimplicial() || (mesh.dimension() == 1 && !remapping.isOn());
    if (needsFull && !fullAssembly) {
      out.note(
          "partial assembly is for quadrilaterals and hexahedra, so these "
              + List.of("segments", "triangles", "tetrahedra").get(mesh.dimension() - 1)
              + " use full assembly (-fa).");
    }
    HydroSettings settings =
        new HydroSettings(
            problem,
            imposeViscosity,
            originTolerance,
            new Orders(kinematic, thermo, quadrature),
            scheme,
            new HydroSettings.Stepping(
                finalTime, lowersCfl ? Math.min(cfl, scheme.stableCfl(kinematic)) : cfl, maxSteps),
            allowedSolver(needsFull, out),
            new ConjugateGradient.Stop(cgTolerance, cgLimit),
            needsFull || fullAssembly);
    settings.check(mesh.dimension());
    RemapLimits.check(remapping, settings, mesh);
    return settings;
  }

  private Solver allowedSolver(boolean needsFull, Notices out) {
    if (solver == Solver.HYPRE || solver == Solver.HYPRE_AMG) {
      if (remapping.isOn() || (!needsFull && !fullAssembly)) {
        throw new BadInputException(
            "--solver hypre needs an assembled matrix"
                + (remapping.isOn() ? ", which --remap lacks. Drop one of them." : ". Add -fa."));
      }
      // Without the library, this refuses before anything is built.
      HypreLibrary.get();
    } else if (solver == Solver.FAST && needsFull) {
      out.note("the fast solver needs partial assembly, so the default solver runs on this mesh.");
      return Solver.DEFAULT;
    } else if (solver == Solver.FAST && fullAssembly) {
      throw new BadInputException("--solver fast is matrix-free. Use it with -pa, or drop it.");
    }
    return solver;
  }

  /** Builds the run in this process alone, on the processor's cores. */
  public Simulation build() {
    Communicator comm = new SingleProcess();
    int threads =
        Math.min(
            Placement.gather(comm).defaultThreads(0), Runtime.getRuntime().availableProcessors());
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
    Notices out = machine.comm().rank() == 0 ? notices : _ -> {};
    HydroSettings settings = settings(out);
    checkSplit(machine.comm().size());
    checkSize(machine, settings);
    Simulation simulation = Simulation.of(machine, plan(), settings, remapping, out);
    simulation.setMinStep(minStep);
    simulation.landOn(landings);
    return simulation;
  }

  private void checkSplit(int ranks) {
    if (partitioning instanceof Partitioning.Cartesian(int[] slabs)
        && (slabs.length != mesh.dimension()
            || Arrays.stream(slabs).asDoubleStream().reduce(1, (a, b) -> a * Math.max(b, 0))
                != ranks)) {
      throw new BadInputException(
          Text.format(
              "the split (-c) %s needs %s whose product is the number of ranks, %d.",
              Arrays.toString(slabs), Text.count(mesh.dimension(), "number"), ranks));
    }
  }

  private void checkSize(Machine machine, HydroSettings settings) {
    Communicator comm = machine.comm();
    MemoryEstimate estimate =
        MemoryEstimate.of(
            plan(), settings, remapping, comm.size(), machine.device().isAsynchronous(), false);
    // The process already holds part of what the estimate counts.
    double held = Math.min((double) Host.residentBytes(), estimate.runtime());
    String shortage =
        estimate.indexShare() > 1 ? "a rank's arrays would be too long for 32-bit indices" : "";
    for (MemoryPool pool : MemoryPool.gather(machine)) {
      double need =
          switch (pool.kind()) {
            case DEVICE -> estimate.device();
            case HOST -> estimate.host() - held;
            case HEAP -> estimate.heap();
          };
      shortage = pool.missing(need) > 0 ? pool.compare(need) : shortage;
    }
    Optional<String> complaint = comm.firstMessage(shortage);
    if (complaint.isPresent()) {
      throw new RunFailedException(
          Text.format(
              "this run of %d zones does not fit: %s. Use fewer zones, a lower order or more ranks.",
              plan().zones(), complaint.get()));
    }
  }
}
