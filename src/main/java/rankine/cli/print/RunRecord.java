package rankine.cli.print;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import rankine.cli.flags.Flags;
import rankine.cli.flags.Installation;
import rankine.cli.flags.TypedPath;
import rankine.comm.Communicator;
import rankine.comm.CrystalRouter;
import rankine.hydro.Scheme;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.io.Claims;
import rankine.io.OutputFiles;
import rankine.io.format.JsonRecord;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;
import rankine.support.Text;

/**
 * The file that --json names. It is written once, however the run ends, unless the run is refused
 * for bad input.
 */
public final class RunRecord {
  private static final Duration LINGER = Duration.ofSeconds(2);

  private final JsonRecord fields = new JsonRecord();
  private final Communicator comm;
  private final Console console;
  private final Optional<Path> file;
  private final Claims claims;
  private boolean closed;

  /**
   * Refuses a file that could not be written, and does not touch one that could. Collective.
   *
   * @param command the subcommand; none for the solver
   */
  public RunRecord(
      List<String> command,
      List<String> arguments,
      Options options,
      Communicator comm,
      Console console) {
    this.comm = comm;
    this.console = console;
    file = TypedPath.of(options, Flags.JSON);
    claims = new Claims(comm, console, options.get(Flags.OVERWRITE));
    if (file.isEmpty()) {
      return;
    }
    claim(file.get());
    fields
        .with("program", ("rankine " + String.join(" ", command)).strip())
        .with("version", Installation.version())
        .with("commit", Installation.commit())
        .with(
            "command_line",
            Stream.of(List.of(Installation.name()), command, arguments)
                .flatMap(List::stream)
                .toList())
        .with("started", Instant.now().toString());
  }

  private void claim(Path path) {
    OutputFiles.requireWritable(comm, Flags.JSON.name(), path, () -> probe(path));
    // A stream belongs to whoever opened it, even where it leads to a file.
    boolean stream =
        path.toString().matches("/dev/(std(out|err)|fd/.*)|/proc/.*")
            || (Files.exists(path) && !Files.isRegularFile(path));
    if (comm.max(comm.rank() == 0 && stream ? 1 : 0) == 0) {
      claims.claim(Flags.JSON.name(), path, Claims.lockOf(path), () -> {});
      claims.survey(backups -> backups.replaced(path));
    }
  }

  /** The locks and the backup of the command, which last until {@link #around} returns. */
  public Claims claims() {
    return claims;
  }

  /** A pipe or a device will do, as the record is written in place. */
  private static void probe(Path file) throws IOException {
    if (!Files.exists(file)) {
      Path folder = OutputFiles.folder(OutputFiles.target(file));
      OutputFiles.createFolder(folder);
      Files.delete(Files.createTempFile(folder, ".rankine", ".tmp"));
    } else if (Files.isDirectory(file) || !Files.isWritable(file)) {
      throw new IOException("it is a folder, or read-only");
    }
  }

  /** Whether --json was given, which all ranks agree on. */
  public boolean isWanted() {
    return file.isPresent();
  }

  /** Sets a field, whose value is made only if there is a file. */
  public void put(String key, Supplier<Object> value) {
    if (isWanted()) {
      Object made = value.get();
      synchronized (this) {
        fields.with(key, made);
      }
    }
  }

  /** Each flag goes by its long name. */
  public void putOptions(List<Setting<?>> flags, Options options) {
    put(
        "options",
        () -> {
          JsonRecord values = new JsonRecord();
          for (Setting<?> flag : flags) {
            Object value = options.get(flag);
            values.with(
                flag.names().getLast().replaceAll("^-+", ""),
                value instanceof Scheme scheme ? Integer.valueOf(scheme.number()) : value);
          }
          return values;
        });
  }

  /** Does the work, which fills in the fields, and writes the file. Collective. */
  public void around(Runnable work) {
    try (claims) {
      if (isWanted()) {
        recording(work);
      } else {
        work.run();
      }
    }
  }

  private void recording(Runnable work) {
    // A time limit ends rank 0 by a signal, and so does the failure of another rank.
    Thread onSignal = new Thread(comm.rank() == 0 ? this::endBySignal : this::linger);
    Runtime.getRuntime().addShutdownHook(onSignal);
    try {
      work.run();
      put("finished", () -> Instant.now().toString());
      write("done", warningsOfAllRanks());
    } catch (BadInputException e) {
      close();
      throw e;
    } catch (RuntimeException | Error e) {
      writeFailure(e instanceof RunFailedException ? String.valueOf(e.getMessage()) : e.toString());
      throw e;
    }
  }

  private void endBySignal() {
    writeFailure("ended by a signal");
    claims.close();
  }

  /**
   * A launcher kills all ranks as soon as one has gone, so the others give rank 0 time to write.
   */
  private void linger() {
    if (close()) {
      LockSupport.parkNanos(LINGER.toNanos());
    }
  }

  private List<String> warningsOfAllRanks() {
    return CrystalRouter.gatherOnFirst(comm, String.join("\0", console.warnings())).stream()
        .flatMap(own -> Stream.of(own.split("\0", -1)))
        .filter(warning -> !warning.isEmpty())
        .distinct()
        .toList();
  }

  /** Records a failure. Not collective, as the other ranks may be gone. */
  private synchronized void writeFailure(String error) {
    fields.with("finished", Instant.now().toString()).with("error", error);
    try {
      write("failed", console.warnings());
    } catch (RunFailedException e) {
      // The first failure is the one to end with.
      console.warn(String.valueOf(e.getMessage()));
    }
  }

  /** Whether the file was still to be written. */
  private synchronized boolean close() {
    boolean open = !closed;
    closed = true;
    return open;
  }

  private synchronized void write(String status, List<String> warnings) {
    if (!close() || comm.rank() != 0) {
      return;
    }
    try {
      claims.makeWayAlone();
      fields.with("status", status).with("warnings", warnings).with("notes", console.notes());
      Files.writeString(file.orElseThrow(), fields.text());
    } catch (IOException e) {
      String message = "could not write %s (%s). The printed results stand; free some space.";
      throw new RunFailedException(
          Text.format(message, file.orElseThrow(), OutputFiles.reason(e)), e);
    }
  }
}
