package rankine.support.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import rankine.support.RunFailedException;

/** Another program, run for a limited time and never left behind. */
public final class Subprocess {
  private static final Duration GRACE = Duration.ofSeconds(3);

  private Subprocess() {}

  /**
   * Runs a command, with all its output in the log. Returns its exit status, or nothing if it had
   * to be stopped.
   */
  public static OptionalInt run(List<String> command, Path log, Duration limit) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    // This hands on the environment of the JVM's start. An MPI that HYPRE has started in this
    // process adds variables later, under which mpirun refuses to run.
    builder.environment().putAll(System.getenv());
    Process process = builder.redirectOutput(log.toFile()).start();
    Thread onExit = new Thread(() -> stop(process));
    Runtime.getRuntime().addShutdownHook(onExit);
    try {
      process.getOutputStream().close();
      return ends(process, limit) ? OptionalInt.of(process.exitValue()) : OptionalInt.empty();
    } finally {
      stop(process);
      forget(onExit);
    }
  }

  /** The lines that a program prints; none if it does not start, fails or has to be stopped. */
  public static List<String> output(List<String> command, Duration limit) {
    try {
      Path log = Files.createTempFile("rankine", ".log");
      try {
        return run(command, log, limit).orElse(1) == 0 ? Host.lines(log) : List.of();
      } finally {
        Files.delete(log);
      }
    } catch (IOException absent) {
      return List.of();
    }
  }

  private static void forget(Thread hook) {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException exiting) {
      // The hook is running already, and the next run must not start.
      throw new RunFailedException("interrupted", exiting);
    }
  }

  /** Asks first, so that a launcher can end its ranks on other nodes. */
  private static void stop(Process process) {
    if (process.isAlive()) {
      List<ProcessHandle> children = process.descendants().toList();
      process.destroy();
      if (!ends(process, GRACE)) {
        process.destroyForcibly();
      }
      children.forEach(ProcessHandle::destroyForcibly);
    }
  }

  private static boolean ends(Process process, Duration limit) {
    try {
      return process.waitFor(limit);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
