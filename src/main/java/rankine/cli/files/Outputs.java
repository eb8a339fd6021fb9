package rankine.cli.files;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rankine.cli.flags.Flags;
import rankine.cli.flags.MeshOptions;
import rankine.cli.flags.TypedPath;
import rankine.cli.solve.Job;
import rankine.comm.Communicator;
import rankine.hydro.Clock;
import rankine.hydro.Observer;
import rankine.hydro.Simulation;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.hydro.settings.Settings;
import rankine.io.OutputFiles;
import rankine.io.SharedFiles;
import rankine.io.cases.CaseOutput;
import rankine.io.checkpoint.Checkpoint;
import rankine.io.checkpoint.Lineage;
import rankine.io.output.FieldWriter;
import rankine.io.output.GlvisStream;
import rankine.io.output.History;
import rankine.io.output.MfemFiles;
import rankine.io.output.ParaViewSeries;
import rankine.io.output.Snapshot;
import rankine.io.output.VisItCollection;
import rankine.io.output.picture.Pictures;
import rankine.io.probe.Probes;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.RunFailedException;

/** All that a run reads and writes beside its printed lines. All ranks must make the same calls. */
public final class Outputs implements AutoCloseable {
  /** What each writer adds to the prefix -k, as a regular expression. */
  private static final Map<Setting<Boolean>, String> FIELD_FILES =
      Map.of(
          Flags.PARAVIEW, "_paraview",
          Flags.PRINT, "_\\d+_(mesh|rho|v|e|p|material|fraction_\\d+)",
          Flags.VISIT, "_\\d{6,}(\\.mfem_root(\\.partial)?|/[^/]+\\.\\d{6,})?",
          Flags.PNG, "_\\d{6,}\\.png(\\.partial)?");

  private final Communicator comm;
  private final Options options;
  private final CaseOutput plan;
  private final Notices notices;
  private final int every;
  private final Optional<Restart> restart;
  private final Claims claims;
  private final List<FieldWriter> writers = new ArrayList<>();

  /** The checks that the files which a restart extends are its own. */
  private final List<Consumer<Simulation>> ownership = new ArrayList<>();

  private Optional<Checkpoints> checkpoints = Optional.empty();
  private Optional<History> history = Optional.empty();
  private Optional<Probes> probes = Optional.empty();
  private long writtenStep = -1;

  /** Creates the folders, and refuses a path that cannot be written or that another run has. */
  public Outputs(Job job, Optional<Restart> restart, Communicator comm, Notices notices) {
    this.comm = comm;
    this.restart = restart;
    this.notices = notices;
    options = job.options();
    plan = job.output();
    every = job.options().get(Flags.PRINT_EVERY);
    claims = new Claims(comm, notices);
    try {
      claimProbes();
      if (restart.isPresent() || !extended(job.options()).isEmpty()) {
        openExtended(job);
      }
      openFields(job);
      requireSharedFolders();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Every host writes its part of these files. */
  private void requireSharedFolders() {
    TypedPath.of(options, Flags.CHECKPOINT)
        .ifPresent(
            file ->
                SharedFiles.requireFolder(
                    comm, Flags.CHECKPOINT.name(), FileUses.place(file).resolveSibling("")));
    Stream.of(Flags.PARAVIEW, Flags.VISIT)
        .filter(options::get)
        .findFirst()
        .ifPresent(
            flag ->
                SharedFiles.requireFolder(comm, flag.name(), prefix(options).resolveSibling("")));
  }

  /** The files that grow or are replaced as the run goes on, by their flags. */
  private static Map<String, Path> extended(Options options) {
    Map<String, Path> files = new LinkedHashMap<>();
    for (Setting<String> flag : List.of(Flags.CHECKPOINT, Flags.HISTORY)) {
      TypedPath.of(options, flag).ifPresent(file -> files.put(flag.name(), file));
    }
    if (options.get(Flags.PARAVIEW)) {
      files.put(Flags.PARAVIEW.name(), OutputFiles.suffixed(prefix(options), ".pvd"));
    }
    return files;
  }

  /**
   * Their names come from the case, which a restart has only now, so the paths are checked anew.
   */
  private void claimProbes() {
    if (plan.names().isEmpty()) {
      return;
    }
    FileUses uses = uses(options);
    for (String name : plan.names()) {
      uses.replaces("the probe " + name, Probes.table(prefix(options), name));
      if (options.get(Flags.PNG)) {
        uses.writes("the probe " + name, Probes.picture(prefix(options), name));
      }
    }
    uses.refuseClashes(comm);
    for (String name : plan.names()) {
      claims.claim("the probe " + name, Probes.table(prefix(options), name));
      if (options.get(Flags.PNG)) {
        OutputFiles.prepare(comm, Flags.PNG.name(), Probes.picture(prefix(options), name));
      }
    }
  }

  private void openExtended(Job job) {
    extended(options).forEach(claims::claim);
    Lineage lineage = restart.isPresent() ? restart.get().lineage(job) : Restart.newLineage(job);
    checkpoints =
        TypedPath.of(options, Flags.CHECKPOINT)
            .map(file -> new Checkpoints(job, file, meshContent(), lineage, comm, notices));
    history = TypedPath.of(options, Flags.HISTORY).map(file -> new History(comm, file));
    history.ifPresent(rows -> ownership.add(simulation -> rows.refuseForeign(simulation, lineage)));
    if (options.get(Flags.PARAVIEW)) {
      ParaViewSeries series = new ParaViewSeries(comm, prefix(options), lineage);
      writers.add(series);
      ownership.add(simulation -> series.refuseForeign(comm, simulation, lineage));
    }
  }

  private void openFields(Job job) {
    if (options.get(Flags.PRINT)) {
      writers.add(new MfemFiles(comm, prefix(options)));
    }
    if (options.get(Flags.VISIT)) {
      writers.add(new VisItCollection(comm, prefix(options)));
    }
    if (options.get(Flags.GLVIS)) {
      writers.add(
          new GlvisStream(options.get(Flags.GLVIS_HOST), options.get(Flags.GLVIS_PORT), notices));
    }
    if (options.get(Flags.PNG)) {
      writers.add(
          new Pictures(
              comm,
              prefix(options),
              job.settings().problem(),
              job.mesh().dimension(),
              plan.slice()));
    }
  }

  /** Refuses flags that would do nothing, or that would write over another's file. Collective. */
  public static void checkFlags(Options given, Communicator comm) {
    if (given.has(Flags.CHECKPOINT_EVERY) && TypedPath.of(given, Flags.CHECKPOINT).isEmpty()) {
      throw new BadInputException("--checkpoint-every needs a file. Add --checkpoint FILE.");
    }
    uses(given).refuseClashes(comm);
  }

  private static FileUses uses(Options given) {
    FileUses uses = new FileUses().reads(given, Flags.CASE);
    if (MeshOptions.namesFile(given)) {
      uses.reads(given, Flags.MESH);
    }
    // A run may replace the checkpoint that it started from.
    if (!TypedPath.of(given, Flags.RESTART)
        .map(FileUses::place)
        .equals(TypedPath.of(given, Flags.CHECKPOINT).map(FileUses::place))) {
      uses.reads(given, Flags.RESTART);
    }
    extended(given).forEach(uses::replaces);
    TypedPath.of(given, Flags.DUMP)
        .ifPresent(folder -> uses.writes(Flags.DUMP.name(), folder, "[^/]*\\.(class|x86|cu)"));
    FIELD_FILES.forEach(
        (flag, ending) -> {
          if (given.get(flag)) {
            Path prefix = prefix(given).toAbsolutePath();
            uses.writes(
                flag.name(),
                prefix.resolveSibling(""),
                Pattern.quote(String.valueOf(prefix.getFileName())) + ending);
          }
        });
    if (given.get(Flags.PARAVIEW)) {
      uses.writes(
          Flags.PARAVIEW.name(),
          OutputFiles.suffixed(prefix(given), "_paraview"),
          "\\d{6,}(\\.pvtu|/\\d{6,}\\.vtu)?");
    }
    return uses.records(given);
  }

  public static Path prefix(Options options) {
    return TypedPath.of(options, Flags.OUTPUT)
        .filter(_ -> !options.get(Flags.OUTPUT).matches("(?s)(.*/)?\\.{0,2}"))
        .orElseThrow(
            () -> new BadInputException("-k needs the start of a file name, such as results/run."));
  }

  /** Only rank 0 writes the mesh into a checkpoint. */
  private byte[] meshContent() {
    if (restart.isPresent()) {
      return restart.get().checkpoint().mesh();
    }

    return comm.rank() == 0 ? MeshOptions.content(options) : new byte[0];
  }

  /** Loads the checkpoint, if there is one, and writes the state that the run starts from. */
  public void begin(Simulation simulation) {

    if (!plan.names().isEmpty()) {
      Probes placed = new Probes(comm, simulation, plan, prefix(options));
      probes = Optional.of(placed);
      restart.ifPresent(
          from ->
              ownership.add(
                  _ ->
                      placed.refuseForeign(
                          Checkpoint.section(from.file(), Probes.SECTION).orElse(new byte[0]))));
      checkpoints.ifPresent(saver -> saver.include(() -> sections(placed)));
    }
    if (restart.isPresent()) {
      Path file = restart.get().file();
      restart.get().checkpoint().restore(comm, file, simulation);
      probes.ifPresent(placed -> Checkpoint.section(file, Probes.PLACES).ifPresent(placed::moveTo));
      ownership.forEach(check -> check.accept(simulation));
    }
    history.ifPresent(rows -> rows.begin(simulation));
    probes.ifPresent(placed -> placed.begin(notices));
    writeFields(simulation);
  }

  private Map<String, byte[]> sections(Probes placed) {
    return Settings.remapping(options).isOn()
        ? Map.of(Probes.SECTION, placed.tallies(), Probes.PLACES, placed.places())
        : Map.of(Probes.SECTION, placed.tallies());
  }

  public void run(Simulation simulation, Observer others) {
    Observer all =
        (_, accepted, last) -> {
          others.attempted(simulation, accepted, last);
          try {
            write(simulation, accepted, last);
          } catch (RunFailedException e) {
            probes.ifPresent(Probes::collect);
            throw checkpoints.map(saver -> saver.rescue(simulation, accepted, e)).orElse(e);
          }
        };
    try {
      checkpoints.ifPresentOrElse(saver -> saver.run(simulation, all), () -> simulation.run(all));
    } catch (RunFailedException e) {
      // Of the solver's failures only a collapse is sure to reach all ranks.
      probes.filter(_ -> simulation.hasCollapsed()).ifPresent(Probes::collect);
      throw e;
    }
  }

  /** A failure reaches all ranks. */
  private void write(Simulation simulation, boolean accepted, boolean last) {
    if (accepted) {
      history.ifPresent(rows -> rows.append(simulation));
    }
    probes.ifPresent(placed -> placed.attempted(accepted, last));
    Clock clock = simulation.clock();
    if (last
        || (plan.times().isEmpty()
            ? clock.step() % every == 0
            : plan.times().includes(clock.time()))) {
      writeFields(simulation);
    }
    if (last && options.get(Flags.PNG)) {
      probes.ifPresent(Probes::plot);
    }
  }

  private void writeFields(Simulation simulation) {
    if (!writers.isEmpty() && simulation.clock().step() != writtenStep) {
      writtenStep = simulation.clock().step();
      Snapshot snapshot = Snapshot.of(comm, simulation);
      writers.forEach(writer -> writer.write(snapshot));
    }
  }

  /** Fails, once the results are printed, if the final checkpoint could not be written. */
  public void finish() {
    checkpoints.ifPresent(Checkpoints::finish);
  }

  @Override
  public void close() {
    writers.forEach(FieldWriter::close);
    try {
      if (probes.isPresent()) {
        probes.get().flush();
      }
    } catch (IOException e) {
      notices.warn("the probes' last rows could not be written (" + OutputFiles.reason(e) + ").");
    }
    claims.close();
  }
}
