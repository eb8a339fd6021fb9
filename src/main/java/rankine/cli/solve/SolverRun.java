package rankine.cli.solve;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import rankine.cli.files.Outputs;
import rankine.cli.flags.Flags;
import rankine.cli.machine.Caliper;
import rankine.cli.machine.Hardware;
import rankine.cli.machine.MemoryUse;
import rankine.cli.print.Console;
import rankine.comm.Communicator;
import rankine.fem.space.Spaces;
import rankine.hydro.Clock;
import rankine.hydro.Errors;
import rankine.hydro.LaghosConventions;
import rankine.hydro.Observer;
import rankine.hydro.OverRanks;
import rankine.hydro.Scenario;
import rankine.hydro.Simulation;
import rankine.hydro.settings.Options;
import rankine.hydro.setup.MemoryCheck;
import rankine.io.Claims;
import rankine.linalg.Machine;
import rankine.mesh.partition.Partitioner;
import rankine.support.AllocationException;
import rankine.support.RunFailedException;
import rankine.support.Text;
import rankine.support.host.Host;

/** One run of the solver, from the header to the last line. */
public final class SolverRun {
  /** Below about this many kinematic dofs on a rank, messages and launches outweigh the work. */
  private static final long DOFS_TO_SCALE_ON_CPU = 5_000;

  private static final long DOFS_TO_SCALE_ON_GPU = 500_000;

  private final Job job;
  private final Options options;
  private final Hardware hardware;
  private final Machine machine;
  private final Console console;
  private final Report report;
  private final int printEvery;
  private Optional<Caliper> profile = Optional.empty();

  public SolverRun(Job job, Hardware hardware, Console console) {
    this.job = job;
    this.hardware = hardware;
    this.console = console;
    options = job.options();
    machine = hardware.machine();
    report = new Report(console);
    printEvery = options.get(Flags.PRINT_EVERY);
  }

  /**
   * Collective.
   *
   * @param began when set-up started, by {@link System#nanoTime}
   */
  public Result run(Observer extra, long began) {
    try (Claims claims = new Claims(machine.comm(), console, options.get(Flags.OVERWRITE));
        Outputs outputs = new Outputs(job, Optional.empty(), claims, machine.comm(), console)) {
      return run(extra, outputs, began);
    }
  }

  Result run(Observer extra, Outputs outputs, long began) {
    profile = Caliper.start(machine.comm(), !job.settings().fullAssembly(), console);
    report.serialZones(job);
    MemoryCheck check = job.memoryCheck(MemoryCheck.pools(machine));
    try (Simulation simulation = job.builder().notices(console).build(machine, check)) {
      header(simulation);
      Result result = solve(simulation, extra, outputs, began);
      profile.ifPresent(caliper -> caliper.finish(JsonReport.metadata(job, result)));
      return result;
    } catch (AllocationException | OutOfMemoryError e) {
      throw check.explain(machine.comm().rank(), e);
    }
  }

  private void header(Simulation simulation) {
    Communicator comm = machine.comm();
    OverRanks zones = OverRanks.of(comm, simulation.spaces().zoneCount());
    OverRanks dofs =
        OverRanks.of(comm, (double) simulation.spaces().rows() * job.mesh().dimension());
    console.sayAsLaghos("Zones min/max: %.0f %.0f", zones.min(), zones.max());
    report.dofs(job.sizes());
    if (comm.size() > 1) {
      console.say("Partitioning: " + simulation.partitioning());
    }
    if (comm.loopsBack()) {
      console.say(loopback(simulation.spaces()));
    }
    if (zones.max() > Partitioner.EVEN * zones.mean()) {
      console.note(
          "the parts are uneven: the largest has %.1f%% more zones than their mean.",
          100 * (zones.max() / zones.mean() - 1));
    }
    console.say(
        "Kinematic dofs per rank, shared ones included, min/max: %.0f %.0f",
        dofs.min(), dofs.max());
    report.memoryEstimate(job);
    long enough = Flags.usesGpu(options) ? DOFS_TO_SCALE_ON_GPU : DOFS_TO_SCALE_ON_CPU;
    if (comm.size() > 1 && dofs.min() < (double) enough) {
      console.warn(
          "too few zones per rank to scale: a rank has %s and %d kinematic dofs, and needs about %d dofs. Use fewer ranks or a finer mesh%s.",
          Text.count((long) zones.min(), "zone"),
          (long) dofs.min(),
          enough,
          job.mesh().parallelLevels() > 0 && zones.min() < zones.max()
              ? ", or move a level from -rp to -rs"
              : "");
    }
  }

  private String loopback(Spaces spaces) {
    String transport = machine.transport().name();
    return Text.format(
        "Loopback: %d nodes go through %s; %.1f%% of the zones are interior",
        spaces.shared().rows().cardinality(),
        transport.equals("nccl")
            ? "NCCL"
            : machine.comm().library().isPresent()
                ? "MPI"
                : "a copy in memory (mpirun -n 1 would use MPI)",
        100 - 100.0 * spaces.restriction().borderZones() / spaces.zoneCount());
  }

  private Result solve(Simulation simulation, Observer extra, Outputs outputs, long began) {
    // Taken before a restart loads its state, so the energy's drift counts from t = 0.
    double initialEnergy = simulation.totalEnergy();
    outputs.begin(simulation);
    simulation.warmUp(options.get(Flags.WARMUP));
    hardware.clock().clear();
    boolean watchesCompiler = watchesCompiler();
    double compiling = watchesCompiler ? -Host.compilerSeconds() : 0;
    long loopStart = System.nanoTime();
    List<Observer> observers =
        List.of(
            this::printStep,
            extra,
            new Progress(console, job.settings().stepping()),
            profile.isPresent() ? profile.get() : Observer.NONE);
    profile.ifPresent(caliper -> caliper.beginLoop(simulation.clock()));
    outputs.run(
        simulation,
        (self, accepted, last) ->
            observers.forEach(observer -> observer.attempted(self, accepted, last)));
    double loopSeconds = 1e-9 * (double) (System.nanoTime() - loopStart);
    profile.ifPresent(Caliper::endLoop);
    hardware.endTiming(console);
    boolean slowedByCompiler =
        watchesCompiler
            && machine.comm().max(compiling + Host.compilerSeconds() - 0.1 * loopSeconds) > 0;
    Scenario problem = job.settings().problem();
    return new Result(
        simulation.clock(),
        simulation.energyNorm(),
        initialEnergy,
        simulation.totalEnergy(),
        problem.isCase() ? Optional.of(simulation.work()) : Optional.empty(),
        problem
            .laghos()
            .filter(LaghosConventions::isSteady)
            .map(_ -> simulation.errors().velocity(problem.regions().getFirst().velocity())),
        options.get(Flags.EXACT_ERROR)
            ? Optional.of(simulation.errors().density(job.exactSolution(simulation.clock().time())))
            : Optional.empty(),
        exactErrors(simulation),
        simulation.figuresOfMerit(job.sizes()),
        simulation.composition().map(mixed -> mixed.figures(job.sizes())),
        slowedByCompiler,
        MemoryUse.gather(machine, Host.peakResidentBytes()),
        1e-9 * (double) (loopStart - began),
        loopSeconds);
  }

  /**
   * Asking costs start-up time, so it is done for a record, and for a table of several ranks, where
   * every sum waits for whichever rank has lent its core to its compiler.
   */
  private boolean watchesCompiler() {
    return !Flags.usesGpu(options)
        && (options.has(Flags.JSON) || (options.get(Flags.FOM) && job.ranks() > 1));
  }

  /** A formula that fails must not cost a finished run its results. */
  private Map<String, Errors.Norms> exactErrors(Simulation simulation) {
    try {
      return job.exact().isEmpty() ? Map.of() : simulation.readout().errors(job.exact());
    } catch (RunFailedException e) {
      console.warn("there are no errors to report: " + e.getMessage());
      return Map.of();
    }
  }

  private void printStep(Simulation simulation, boolean accepted, boolean last) {
    Clock clock = simulation.clock();
    if (!accepted) {
      console.sayAsLaghos("Repeating step " + (clock.step() + 1));
    }
    if (last || (accepted && clock.step() % printEvery == 0)) {
      report.step(
          job,
          clock,
          simulation.energyNorm(),
          options.get(Flags.MEMORY)
              ? Optional.of(MemoryUse.gather(machine, Host.residentBytes()))
              : Optional.empty());
    }
  }
}
