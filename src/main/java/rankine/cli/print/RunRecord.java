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
import rankine.hydro.Scheme;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Setting;
import rankine.io.OutputFiles;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;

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
    if (file.isEmpty()) {
      return;
    }
    OutputFiles.attempt(comm, comm.rank() == 0 ? () -> probe(file.get()) : () -> {})
        .ifPresent(
            complaint -> {
              throw new BadInputException(
                  "--json cannot write "
                      + file.get()
                      + " ("
                      + complaint
                      + "). Name a file in a writable folder.");
            });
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

  /** A pipe or a device will do, as the record is written in place. */
  private static void probe(Path file) throws IOException {
    if (!Files.exists(file)) {
      Path folder = OutputFiles.target(file).toAbsolutePath().resolveSibling("");
      OutputFiles.createFolder(folder);
      Files.delete(Files.createTempFile(folder, ".rankine", ".tmp"));
    } else if (Files.isDirectory(file) || !Files.isWritable(file)) {
      throw new IOException("it is a folder, or read-only");
    }
  }

  /** The same on every rank. */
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
    if (!isWanted()) {
      work.run();
      return;
    }
    // A time limit ends rank 0 by a signal, and so does the failure of another rank.
    Thread onSignal =
        new Thread(comm.rank() == 0 ? () -> writeFailure("ended by a signal") : this::linger);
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

  /**
   * A launcher kills all ranks as soon as one has gone, so the others give rank 0 time to write.
   */
  private void linger() {
    if (close()) {
      LockSupport.parkNanos(LINGER.toNanos());
    }
  }

  private List<String> warningsOfAllRanks() {
    return comm.allGather(String.join("\0", console.warnings())).stream()
        .flatMap(own -> Stream.of(own.split("\0", -1)))
        .filter(warning -> !warning.isEmpty())
        .distinct()
        .toList();
  }

  /** Not collective, as the other ranks may be gone. */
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
    fields.with("status", status).with("warnings", warnings).with("notes", console.notes());
    try {
      Files.writeString(file.orElseThrow(), fields.text());
    } catch (IOException e) {
      throw new RunFailedException(
          "could not write "
              + file.orElseThrow()
              + " ("
              + OutputFiles.reason(e)
              + "). The printed results stand; free some space.",
          e);
    }
  }
}
