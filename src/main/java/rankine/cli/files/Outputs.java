package rankine.cli.files;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import rankine.cli.flags.Flags;
import rankine.cli.flags.MeshOptions;
import rankine.cli.flags.TypedPath;
import rankine.cli.solve.Job;
import rankine.comm.Communicator;
import rankine.hydro.Observer;
import rankine.hydro.Simulation;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.io.Backups;
import rankine.io.Claims;
import rankine.io.OutputFiles;
import rankine.io.SharedFiles;
import rankine.io.checkpoint.Lineage;
import rankine.io.output.History;
import rankine.io.output.Output;
import rankine.io.probe.Probes;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.RunFailedException;

/** All that a run reads and writes beside its printed lines. All ranks must make the same calls. */
public final class Outputs implements AutoCloseable {
  private final Job job;
  private final Options options;
  private final Optional<Restart> restart;
  private final Claims claims;
  private final Communicator comm;
  private final Notices notices;
  private final List<Output> outputs = new ArrayList<>();
  private final Optional<Checkpoints> checkpoints;
  private Optional<Lineage> lineage = Optional.empty();
  private boolean stopped;

  /** Creates the folders, and refuses a path that cannot be written or that another run has. */
  public Outputs(
      Job job, Optional<Restart> restart, Claims claims, Communicator comm, Notices notices) {
    this.job = job;
    this.restart = restart;
    this.claims = claims;
    this.comm = comm;
    this.notices = notices;
    options = job.options();
    boolean usesPrefix = hasProbes() || !Series.chosen(options).isEmpty();
    if (usesPrefix) {
      claimPrefix(prefix(options));
    }
    single(options).forEach(claims::claim);
    checkpoints =
        TypedPath.of(options, Flags.CHECKPOINT)
            .map(
                file ->
                    new Checkpoints(
                        job, file, meshContent(), lineage(), this::sections, comm, notices));

    if (usesPrefix || checkpoints.isPresent() || restart.isPresent() || options.get(Flags.GLVIS)) {
      outputs.add(
          new FieldOutput(
              job, usesPrefix ? prefix(options) : Path.of(""), this::lineage, comm, notices));
    }
    requireSharedFolders();
  }

  /** Every host writes its part of these files. */
  private void requireSharedFolders() {
    Optional<Path> checkpoint = TypedPath.of(options, Flags.CHECKPOINT).map(OutputFiles::place);
    checkpoint.ifPresent(file -> SharedFiles.requireFolder(comm, Flags.CHECKPOINT.name(), file));
    Stream.of(Flags.PARAVIEW, Flags.VISIT)
        .filter(options::get)
        .findFirst()
        .ifPresent(flag -> SharedFiles.requireFolder(comm, flag.name(), prefix(options)));
  }

  private boolean hasProbes() {
    return !job.output().names().isEmpty();
  }

  /** Made on demand, as a run without output should not pay for its checksum. */
  private Lineage lineage() {
    if (lineage.isEmpty()) {
      lineage =
          Optional.of(restart.isPresent() ? restart.get().lineage(job) : Restart.newLineage(job));
    }
    return lineage.orElseThrow();
  }

  /** The files that a flag names in full, by that flag. */
  private static Map<String, Path> single(Options options) {
    Map<String, Path> files = new LinkedHashMap<>();
    for (Setting<String> flag : List.of(Flags.CHECKPOINT, Flags.HISTORY)) {
      TypedPath.of(options, flag).ifPresent(file -> files.put(flag.name(), file));
    }
    return files;
  }

  /** One lock covers all files under the prefix, as each lock takes a file descriptor. */
  private void claimPrefix(Path prefix) {
    // The probes' names come from the case, which a restart has only now.
    Map<Path, String> files = new LinkedHashMap<>();
    for (String name : job.output().names()) {
      files.put(Probes.table(prefix, name), "the probe " + name);
      if (options.get(Flags.PNG)) {
        files.put(Probes.picture(prefix, name), "the probe " + name);
      }
    }
    Path lock = OutputFiles.suffixed(prefix, ".series.lock");
    FileUses uses = uses(options).writes(Flags.OUTPUT.name(), lock);
    files.forEach((file, user) -> uses.writes(user, file));
    uses.refuseClashes(comm);
    claims.claim(
        Flags.OUTPUT.name(),
        prefix,
        lock,
        () -> {
          files.forEach((file, user) -> OutputFiles.prepare(comm, user, file));
          for (Series series : Series.chosen(options)) {
            OutputFiles.prepare(comm, series.flag.name(), OutputFiles.suffixed(prefix, "_0"));
          }
        });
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
    if (!renewsCheckpoint(given)) {
      uses.reads(given, Flags.RESTART);
    }
    single(given).forEach(uses::replaces);
    TypedPath.of(given, Flags.DUMP)
        .ifPresent(folder -> uses.writes(Flags.DUMP.name(), folder, "[^/]*\\.(class|x86|cu)"));
    for (Series series : Series.chosen(given)) {
      uses.writes(
          series.flag.name(), series.folder(prefix(given)), series.names(prefix(given), List.of()));
    }
    if (given.get(Flags.PARAVIEW)) {
      uses.writes(Flags.PARAVIEW.name(), OutputFiles.suffixed(prefix(given), ".pvd"));
    }
    return uses.records(given);
  }

  /** Whether the run replaces the checkpoint that it started from, or has neither. */
  private static boolean renewsCheckpoint(Options given) {
    return TypedPath.of(given, Flags.RESTART)
        .map(OutputFiles::place)
        .equals(TypedPath.of(given, Flags.CHECKPOINT).map(OutputFiles::place));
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

  /**
   * Loads the checkpoint, if there is one, makes the backup, and writes the state that the run
   * starts from.
   */
  public void begin(Simulation simulation) {
    // The fields come last, as a failure to write them must not cost the other rows.
    if (hasProbes()) {
      outputs.addFirst(
          new Probes(simulation, job.output(), prefix(options), options.get(Flags.PNG), notices));
    }
    TypedPath.of(options, Flags.HISTORY)
        .ifPresent(file -> outputs.addFirst(new History(simulation, file)));
    if (restart.isPresent()) {
      Path file = restart.get().file();
      restart.get().checkpoint().restore(comm, file, simulation);
      outputs.forEach(output -> output.resume(simulation, file, lineage()));
    }
    if (!outputs.isEmpty()) {
      claims.survey(backups -> survey(simulation, backups));
      claims.makeWay();
    }
    outputs.forEach(output -> output.begin(simulation));
  }

  private void survey(Simulation simulation, Backups backups) throws IOException {
    Optional<Path> checkpoint = TypedPath.of(options, Flags.CHECKPOINT);
    if (checkpoint.isPresent() && !renewsCheckpoint(options)) {
      backups.replaced(checkpoint.get());
    }
    for (Output output : outputs) {
      output.survey(simulation, backups);
    }
  }

  private Map<String, byte[]> sections(Simulation simulation) {
    Map<String, byte[]> sections = new TreeMap<>();
    outputs.forEach(output -> sections.putAll(output.sections(simulation)));
    return sections;
  }

  /** Runs the simulation. A signal stops it after a step, if anything would otherwise be lost. */
  public void run(Simulation simulation, Observer others) {
    boolean stopsGently = checkpoints.isPresent() || !job.output().gauges().isEmpty();
    try (StopSignal signal = StopSignal.open(stopsGently)) {
      checkpoints.ifPresent(saver -> saver.begin(simulation));
      simulation.run(
          (_, accepted, last) -> {
            others.attempted(simulation, accepted, last);
            write(simulation, accepted, last);
            if (stopsGently && !last && comm.max(signal.received() ? 1 : 0) > 0) {
              throw stop(simulation, new RunFailedException("stopped by a signal."));
            }
          });
    } catch (RunFailedException e) {
      // Of the solver's failures only a collapse is sure to reach all ranks.
      throw simulation.clock().attempts() > 0 && simulation.hasCollapsed() && !stopped
          ? stop(simulation, e)
          : e;
    }
  }

  private void write(Simulation simulation, boolean accepted, boolean last) {
    checkpoints.ifPresent(saver -> saver.note(simulation, accepted));
    try {
      for (Output output : outputs) {
        output.attempted(simulation, accepted, last);
      }
    } catch (RunFailedException e) {
      throw stop(simulation, e);
    }
    checkpoints.ifPresent(saver -> saver.attempted(simulation, accepted, last));
  }

  /**
   * Saves what can be saved after a failure that has reached all ranks, and adds that to its
   * message.
   */
  private RunFailedException stop(Simulation simulation, RunFailedException cause) {
    stopped = true;
    Optional<String> saved = checkpoints.map(saver -> saver.rescue(simulation));
    outputs.forEach(output -> output.stop(simulation));
    return saved
        .map(text -> new RunFailedException(cause.getMessage() + " " + text, cause))
        .orElse(cause);
  }

  /** Fails, once the results are printed, if the final checkpoint could not be written. */
  public void finish() {
    checkpoints.ifPresent(Checkpoints::finish);
  }

  @Override
  public void close() {
    outputs.forEach(Output::close);
  }
}
