package rankine.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import rankine.cli.print.Console;
import rankine.comm.Communicator;
import rankine.comm.SingleProcess;
import rankine.comm.shared.ThreadWorld;

/** The command line, run inside this JVM. */
public record Run(int status, String out, String err) {
  /** Words in single quotes stay together. */
  public static List<String> split(String line) {
    return Pattern.compile("'([^']*)'|\\S+")
        .matcher(line)
        .results()
        .map(word -> word.group(1) != null ? word.group(1) : word.group())
        .toList();
  }

  public static Run of(String line) {
    return on(new SingleProcess(), line);
  }

  /** What rank 0 of that many ranks, as threads, prints. */
  public static Run onRanks(int ranks, String line) {
    return ThreadWorld.run(ranks, comm -> on(comm, line)).getFirst();
  }

  /** What one rank of a communicator prints. */
  public static Run on(Communicator comm, String line) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Console console =
        new Console(
            new PrintStream(out, true, StandardCharsets.UTF_8),
            new PrintStream(err, true, StandardCharsets.UTF_8),
            comm.rank() == 0,
            false);
    int status =
        Main.run(split(line), comm, console, System.nanoTime(), (_, report) -> report.run());
    return new Run(
        status, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
  }

  /** A real process, started from the project's root. */
  public static Run process(Map<String, String> environment, List<String> command)
      throws IOException, InterruptedException {
    Path out = Files.createTempFile("rankine", ".out");
    Path err = Files.createTempFile("rankine", ".err");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
    builder.environment().putAll(environment);
    Process process = builder.start();
    try {
      assertTrue(process.waitFor(4, TimeUnit.MINUTES), "it hangs: " + command);
      return new Run(process.exitValue(), Files.readString(out), Files.readString(err));
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
      Files.delete(out);
      Files.delete(err);
    }
  }

  /** The launcher under a real mpirun. */
  public static Run mpirun(int ranks, Map<String, String> environment, String line)
      throws IOException, InterruptedException {
    return process(
        environment,
        split("mpirun --allow-run-as-root --oversubscribe -np " + ranks + " ./rankine " + line));
  }

  public Run succeeded() {
    assertEquals(0, status, out + err);
    return this;
  }

  /** Asserts one line on standard error, with that status and those words. */
  public void failed(int expectedStatus, String... phrases) {
    assertEquals(expectedStatus, status, out + err);
    assertEquals(1, err.lines().count(), err);
    for (String phrase : phrases) {
      assertTrue(err.contains(phrase), "'" + phrase + "' is not in: " + err);
    }
  }

  /** The last step line. */
  public String lastStep() {
    return out.lines().filter(line -> line.startsWith("step ")).toList().getLast();
  }
}
