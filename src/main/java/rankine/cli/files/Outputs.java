package rankine.cli.files;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rankine.cli.flags.Flag;
import rankine.cli.flags.Flags;
import rankine.cli.flags.MeshOptions;
import rankine.cli.flags.Options;
import rankine.cli.solve.Job;
import rankine.comm.Communicator;
import rankine.hydro.Observer;
import rankine.hydro.Simulation;
import rankine.io.OutputFiles;
import rankine.io.field.FieldWriter;
import rankine.io.field.GlvisStream;
import rankine.io.field.History;
import rankine.io.field.MfemFiles;
import rankine.io.field.ParaViewSeries;
import rankine.io.field.Snapshot;
import rankine.io.field.VisItCollection;
import rankine.io.picture.Pictures;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.RunFailedException;

/** All that a run reads and writes beside its printed lines. All ranks must make the same calls. */
public final class Outputs implements AutoCloseable {
  private final Communicator comm;
  private final int every;
  private final Optional<Restart> restart;
  private final Optional<Checkpoints> checkpoints;
  private final Optional<History> history;
  private final List<FieldWriter> writers = new ArrayList<>();

  private long writtenStep = -1;

  /** Creates the folders, and refuses a path that cannot be written. */
  public Outputs(Job job, Optional<Restart> restart, Communicator comm, Notices notices) {
    this.comm = comm;
    this.restart = restart;
    Options options = job.options();
    every = options.get(Flags.PRINT_EVERY);
    checkpoints =
        options
            .path(Flags.CHECKPOINT)
            .map(file -> new Checkpoints(job, file, meshContent(options), comm, notices));
    options
        .path(Flags.HISTORY)
        .ifPresent(file -> OutputFiles.prepare(comm, Flags.HISTORY.name(), file));
    history = options.path(Flags.HISTORY).map(file -> new History(comm, file));
    if (options.get(Flags.PARAVIEW)) {
      writers.add(new ParaViewSeries(comm, prefix(options)));
    }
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
          new Pictures(comm, prefix(options), job.settings().problem(), job.mesh().dimension()));
    }
  }

  /** Refuses flags that would do nothing, or that would write over another's file. */
  public static void checkFlags(Options given) {
    if (given.has(Flags.CHECKPOINT_EVERY) && given.path(Flags.CHECKPOINT).isEmpty()) {
      throw new BadInputException("--checkpoint-every needs a file. Add --checkpoint FILE.");
    }
    Map<Path, Flag<String>> uses = new HashMap<>();
    for (Flag<String> flag :
        List.of(
            Flags.CASE, Flags.MESH, Flags.RESTART, Flags.CHECKPOINT, Flags.HISTORY, Flags.JSON)) {
      Optional<Flag<String>> other =
          given
              .path(flag)
              .filter(_ -> given.has(flag))
              .map(file -> uses.put(file.toAbsolutePath().normalize(), flag));
      if (other.isPresent()
          && !(other.get().equals(Flags.RESTART) && flag.equals(Flags.CHECKPOINT))) {
        throw new BadInputException(
            other.get().name() + " and " + flag.name() + " name the same file. Give each its own.");
      }
    }
  }

  private static Path prefix(Options options) {
    return options
        .path(Flags.OUTPUT)
        .filter(_ -> !options.get(Flags.OUTPUT).matches("(.*/)?\\.{0,2}"))
        .orElseThrow(
            () -> new BadInputException("-k needs the start of a file name, such as results/run."));
  }

  /** Only rank 0 writes the mesh into a checkpoint. */
  private byte[] meshContent(Options options) {
    if (restart.isPresent()) {
      return restart.get().checkpoint().mesh();
    }

    return comm.rank() == 0 ? MeshOptions.content(options) : new byte[0];
  }

  /** Loads the checkpoint, if there is one, and writes the state that the run starts from. */
  public void begin(Simulation simulation) {
    restart.ifPresent(from -> from.checkpoint().restore(comm, from.file(), simulation));
    history.ifPresent(rows -> rows.begin(simulation));
    writeFields(simulation);
  }

  public void run(Simulation simulation, Observer others) {
    Observer all =
        (_, accepted, last) -> {
          others.attempted(simulation, accepted, last);
          try {
            write(simulation, accepted, last);
          } catch (RunFailedException e) {
            throw checkpoints.map(saver -> saver.rescue(simulation, accepted, e)).orElse(e);
          }
        };
    checkpoints.ifPresentOrElse(saver -> saver.run(simulation, all), () -> simulation.run(all));
  }

  /** A failure reaches all ranks. */
  private void write(Simulation simulation, boolean accepted, boolean last) {
    if (accepted) {
      history.ifPresent(rows -> rows.append(simulation));
    }
    if (last || simulation.clock().step() % every == 0) {
      writeFields(simulation);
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
  }
}
