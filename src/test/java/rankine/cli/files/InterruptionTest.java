package rankine.cli.files;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.cli.Main;
import rankine.cli.Run;
import rankine.cli.solve.RecordTest;
import rankine.hydro.Solution;
import rankine.io.checkpoint.Checkpoint;

/** Real processes meet signals, mpirun and a full disk. */
@Timeout(240)
@Tag("mpi")
@Tag("slow")
class InterruptionTest {
  private static final String ENDLESS = "-dim 1 -p 2 -rs 6 -cfl 1e-5" + Solution.QUICK;

  @TempDir Path folder;

  private Path file() {
    return folder.resolve("checkpoint");
  }

  private static List<String> command(String before, String flags) {
    List<String> command = new ArrayList<>(Run.split(before));
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "--enable-native-access=ALL-UNNAMED",
            "@scripts/jvm.options",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName()));
    command.addAll(Run.split(flags));
    return command;
  }

  /** Signals a run once its history shows that it is stepping. */
  private Run interrupt(String signal, String flags) throws IOException, InterruptedException {
    return interrupt(signal, flags + " --checkpoint " + file(), () -> {});
  }

  private Run interrupt(String signal, String flags, Runnable meanwhile)
      throws IOException, InterruptedException {
    Path history = folder.resolve("history.csv");
    Path err = folder.resolve("err");
    Files.deleteIfExists(history);
    // A job in a shell's background inherits an ignored SIGINT.
    Process process =
        new ProcessBuilder(command("env --default-signal=INT", flags + " --history " + history))
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(err.toFile())
            .start();
    try {
      while (process.isAlive() && (!Files.exists(history) || Files.size(history) < 2000)) {
        Thread.sleep(10);
      }
      meanwhile.run();
      Run.process(Map.of(), List.of("bash", "-c", "kill -" + signal + " " + process.pid()))
          .succeeded();
      return new Run(process.waitFor(), "", Files.readString(err));
    } finally {
      process.destroyForcibly();
    }
  }

  private void assertRestartsExactly() {
    String limit = " -ms " + (Checkpoint.read(file()).clock().attempts() + 3);
    assertEquals(
        Run.of(ENDLESS + limit).succeeded().lastStep(),
        Run.of("--restart " + file() + Solution.QUICK + limit).succeeded().lastStep());
  }

  @ParameterizedTest
  @ValueSource(strings = {"TERM", "INT"})
  void savesOnASignal(String signal) throws IOException, InterruptedException {
    interrupt(signal, ENDLESS).failed(1, "stopped by a signal", "--restart " + file());
    assertRestartsExactly();
  }

  /** A case in 1D with so many gauges, as flags. */
  private String gauges(int count) throws IOException {
    StringBuilder text =
        new StringBuilder(
            """
        version = 2
        mesh = { box = { low = [0], high = [1], zones = [16] } }
        run = { final_time = 1e6 }
        material.gas = { eos = "ideal_gas", gamma = 1.4 }
        region = [{ material = "gas", density = 1, pressure = "1 + 0.01 * x" }]
        boundary = [{ type = "slip" }]
        """);
    for (int k = 0; k < count; k++) {
      text.append("[[gauge]]\nname = 'g" + k + "'\nposition = [0.3]\n");
    }
    return "--case "
        + Files.writeString(folder.resolve("case.toml"), text)
        + " -k "
        + folder.resolve("k")
        + Solution.QUICK;
  }

  @ParameterizedTest
  @ValueSource(strings = {"TERM", "INT"})
  void aGaugeKeepsEveryRowOnASignal(String signal) throws IOException, InterruptedException {
    interrupt(signal, gauges(1), () -> {}).failed(1, "stopped by a signal");
    assertEquals(
        Files.readAllLines(folder.resolve("history.csv")).size(),
        Files.readAllLines(folder.resolve("k_g0.csv")).size());
  }

  @Test
  void aThousandProbesNeedFewFileDescriptors() throws IOException, InterruptedException {
    Run.process(Map.of(), command("prlimit --nofile=256", gauges(1000) + " -ms 9")).succeeded();
    assertTrue(Files.readAllLines(folder.resolve("k_g999.csv")).size() > 2);
  }

  @Test
  void survivesBeingKilledWhileWriting() throws IOException, InterruptedException {
    for (int round = 0; round < 3; round++) {
      assertEquals(128 + 9, interrupt("KILL", ENDLESS + "--checkpoint-every 1").status());
      assertRestartsExactly();
    }
  }

  @Test
  void aSecondRunIsRefusedOnlyWhileTheFirstLives() throws IOException, InterruptedException {
    Path link = Files.createSymbolicLink(folder.resolve("link"), file());
    List<String> seconds =
        List.of(
            "--checkpoint " + file(),
            "--checkpoint " + link,
            "--history " + folder.resolve("history.csv"),
            "-print -k " + folder.resolve("k"),
            "-visit -k " + folder.resolve("k"),
            "--png -k " + folder.resolve("k"),
            "--json " + folder.resolve("run.json"));
    interrupt(
        "KILL",
        ENDLESS
            + "--checkpoint "
            + file()
            + " -vs 1000000 -print -k "
            + folder.resolve("k")
            + " --json "
            + folder.resolve("run.json"),
        () ->
            seconds.forEach(
                flag ->
                    Run.onRanks(2, ENDLESS + "-ms 1 " + flag).failed(2, "in use by another run")));
    seconds.forEach(flag -> Run.of(ENDLESS + "-ms 1 " + flag).succeeded());
    assertFalse(Files.exists(folder.resolve("checkpoint.lock")));
  }

  @Test
  void aRunThatIsEndedLeavesItsRecord() throws IOException, InterruptedException {
    Path record = folder.resolve("run.json");
    assertEquals(128 + 15, interrupt("TERM", ENDLESS + "--json " + record, () -> {}).status());
    assertEquals("ended by a signal", RecordTest.read(record).get("error").getAsString());
  }

  /** Each rank's part is far above the 64 KB that Open MPI's bindings keep at hand. */
  @Test
  void writesUnderMpirunWhatOneRankWrites() throws IOException, InterruptedException {
    String flags = "-dim 2 -p 0 -rs 4 -tf 1e-4 -cgt 1e-14 -print" + Solution.QUICK + "-k ";
    String mpirun = "mpirun --allow-run-as-root --oversubscribe -np 2";
    Run.process(
            Map.of(), command(mpirun, flags + folder.resolve("two") + " --checkpoint " + file()))
        .succeeded();
    Run.of(flags + folder.resolve("one")).succeeded();
    Solution.assertSameFields(folder.resolve("one"), folder.resolve("two"), 1, 1e-10);
    assertEquals(
        2, Solution.step(Run.of(flags + folder.resolve("on") + " -tf 2e-4 --restart " + file())));
  }

  @Test
  void keepsTheOldFileWhenTheDiskIsFull() throws IOException, InterruptedException {
    Run.of(ENDLESS + "-ms 2 --checkpoint " + file()).succeeded();
    byte[] before = Files.readAllBytes(file());
    Run run =
        Run.process(
            Map.of(),
            command(
                "prlimit --fsize=" + before.length / 2,
                ENDLESS + "-ms 9 --overwrite --checkpoint-every 2 --checkpoint " + file()));
    run.failed(1, "could not write " + file());
    assertEquals(
        1, run.out().lines().filter(line -> line.startsWith("Warning: could not write")).count());
    assertTrue(run.out().contains("Energy  diff"), "the run goes on to its results");
    assertArrayEquals(before, Files.readAllBytes(file()));
    assertFalse(Files.exists(folder.resolve("checkpoint.partial")));
  }
}
