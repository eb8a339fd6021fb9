package rankine.cli.solve;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import rankine.cli.files.OutputMemory;
import rankine.cli.flags.CaseOptions;
import rankine.cli.flags.Flags;
import rankine.cli.flags.MeshOptions;
import rankine.hydro.HydroSettings;
import rankine.hydro.LaghosConventions;
import rankine.hydro.MemoryEstimate;
import rankine.hydro.Scenario;
import rankine.hydro.Simulation;
import rankine.hydro.SimulationBuilder;
import rankine.hydro.Sizes;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Settings;
import rankine.hydro.setup.MemoryCheck;
import rankine.io.cases.CaseFile;
import rankine.io.cases.CaseOutput;
import rankine.linalg.MemoryPool;
import rankine.mesh.Bounds;
import rankine.mesh.MeshPlan;
import rankine.physics.Problem;
import rankine.physics.Problems;
import rankine.physics.exact.ExactSolution;
import rankine.physics.exact.SedovSolution;
import rankine.support.BadInputException;
import rankine.support.Notices;

/**
 * A run of the solver as the flags describe it, checked as far as can be without building it.
 *
 * @param content a checksum of the mesh file and the case file; 0 if there is neither
 */
public record Job(
    Options options,
    MeshPlan mesh,
    HydroSettings settings,
    int ranks,
    long content,
    CaseOutput output,
    ExactSolution exact) {
  public static Job of(Options options, int ranks, Notices notices) {
    return of(options, MeshOptions.content(options), ranks, notices);
  }

  /** The job of these options, with these bytes in place of the file that -m names. */
  public static Job of(Options options, byte[] meshContent, int ranks, Notices notices) {
    Optional<CaseFile> file =
        Optional.of(options).filter(_ -> options.has(CaseOptions.TEXT)).map(CaseOptions::file);
    Optional<CaseFile.Placed> placed =
        file.map(source -> CaseOptions.place(source, options, meshContent, notices));
    MeshPlan mesh =
        placed.isPresent()
            ? MeshOptions.plan(options, placed.get().mesh(), ranks, notices)
            : MeshOptions.plan(options, meshContent, ranks, notices);
    int dimension = mesh.dimension();
    Scenario problem =
        placed.map(CaseFile.Placed::scenario).orElseGet(() -> numbered(options, dimension));
    if (options.has(Settings.REMAP_EVERY) && !options.has(Settings.REMAP)) {
      throw new BadInputException("--remap-every needs a target. Add --remap smooth, or drop it.");
    }
    // Laghos's log says that it switches to full assembly in 1D, so its imitation does.
    boolean switches =
        Flags.imitatesLaghos(options)
            && mesh.dimension() == 1
            && !Settings.remapping(options).isOn()
            && !options.get(Settings.SOLVER).equals("fast");
    HydroSettings settings =
        Simulation.builder(problem)
            .mesh(mesh.base())
            .options(switches ? options.with(Settings.PARTIAL_ASSEMBLY, false) : options)
            .notices(notices)
            .settings();
    CRC32C content = new CRC32C();
    content.update(meshContent);
    content.update(options.get(CaseOptions.TEXT).getBytes(StandardCharsets.UTF_8));
    if (options.has(Flags.PARAMETERS)) {
      content.update(options.get(Flags.PARAMETERS).toString().getBytes(StandardCharsets.UTF_8));
    }
    CaseOutput output = file.map(source -> source.output(dimension)).orElse(CaseOutput.NONE);
    ExactSolution exact = file.map(source -> source.exact(dimension)).orElse(ExactSolution.NONE);
    Job job = new Job(options, mesh, settings, ranks, content.getValue(), output, exact);
    if (options.get(Flags.EXACT_ERROR)) {
      // With a limit on steps, the time that the run will reach is not known yet.
      job.exactSolution(settings.stepping().maxSteps() < 0 ? settings.stepping().finalTime() : 0);
    }
    return job;
  }

  private static Scenario numbered(Options options, int dimension) {
    Problem problem =
        Problems.numbered(options.get(Flags.PROBLEM), options.get(Flags.BLAST_ENERGY));
    if (!problem.existsIn(dimension)) {
      throw new BadInputException(
          "problem %s (%s) does not exist in 1D. Use -p 1 or -p 2, or a 2D or 3D mesh.",
          options.text(Flags.PROBLEM), problem.name());
    }
    return Scenario.of(problem, dimension);
  }

  /** The job's options, with the solver and the CFL number that are in effect. */
  Options inEffect() {
    return options.overriddenBy(settings.options());
  }

  /** The builder of the job's simulation. */
  public SimulationBuilder builder() {
    return Simulation.builder(settings.problem())
        .mesh(mesh.base())
        .options(settings.options())
        .refine(mesh.serialLevels())
        .refineInParallel(mesh.parallelLevels())
        .partitioning(mesh.partitioning())
        .landOn(output.times());
  }

  /** Compares its memory, that of its output included, with what these pools have. */
  public MemoryCheck memoryCheck(List<MemoryPool> pools) {
    return new MemoryCheck(
        mesh,
        ranks,
        options.get(Flags.ZONES_PER_RANK) > 0,
        (plan, count) -> on(plan, count).memory(count),
        pools);
  }

  /** A copy of this job, with its mesh divided in another way. */
  public Job on(MeshPlan plan, int rankCount) {
    return new Job(options, plan, settings, rankCount, content, output, exact);
  }

  /** The checksum as logs and records show it, if there is a file to have one. */
  Optional<String> contentText() {
    return content == 0 ? Optional.empty() : Optional.of(HexFormat.of().toHexDigits((int) content));
  }

  public Sizes sizes() {
    return Sizes.of(mesh, settings.orders());
  }

  public MemoryEstimate memory(int rankCount) {
    OutputMemory written = new OutputMemory(options, mesh, settings.orders(), output);
    MemoryEstimate solver =
        MemoryEstimate.of(
            mesh,
            settings,
            rankCount,
            Flags.usesGpu(options),
            options.get(Flags.EXACT_ERROR) || written.writesFields() || !exact.isEmpty());
    return new MemoryEstimate(
        solver.heap() + written.heap(rankCount),
        solver.runtime(),
        solver.device() + written.device(rankCount),
        solver.indexShare(),
        solver.nodeBits());
  }

  /** The solution for -err, which holds only until the shock meets a wall. */
  SedovSolution exactSolution(double time) {
    SedovSolution exact =
        settings
            .problem()
            .laghos()
            .flatMap(LaghosConventions::blastWave)
            .orElseThrow(
                () ->
                    new BadInputException(
                        "-err compares with the Sedov solution, so it needs -p 1."))
            .get();
    if (!mesh.base().periods().isEmpty()) {
      throw new BadInputException(
          "-err compares with a single blast, which a periodic mesh repeats. Drop one of the two.");
    }

    Bounds bounds = mesh.base().bounds();
    double wall =
        Stream.of(bounds.low(), bounds.high())
            .flatMapToDouble(Arrays::stream)
            .map(Math::abs)
            .filter(distance -> distance > options.get(Settings.ORIGIN_TOLERANCE))
            .min()
            .orElse(0);
    if (exact.shockRadius(time) > wall) {
      throw new BadInputException(
          "-err has no exact solution at t = %.4g: the shock meets a wall at t = %.4g. Give a smaller -tf or -E0, or a larger mesh.",
          time, exact.arrivalTime(wall));
    }
    return exact;
  }
}
