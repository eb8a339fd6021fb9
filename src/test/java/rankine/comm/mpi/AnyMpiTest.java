package rankine.comm.mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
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
import org.junit.jupiter.params.provider.CsvSource;
import rankine.cli.Main;
import rankine.cli.Run;
import rankine.cli.solve.RecordTest;
import rankine.comm.MpiExercise;
import rankine.linalg.Machines;
import rankine.support.host.Host;

/** Real processes under Open MPI and MPICH, in the surroundings that a cluster gives them. */
@Timeout(240)
@Tag("mpi")
@Tag("slow")
class AnyMpiTest {
  private static final String TINY = "-p 1 -dim 2 -rs 1 -ms 4 --threads 1 --simd-lanes 1 ";
  private static final String ENDLESS = "-p 2 -dim 1 -rs 6 -cfl 1e-5 --threads 1 --simd-lanes 1 ";
  private static final Path MPICH = Host.cacheFolder().resolve("mpich");

  /** Debian's settings keep UCX out, and these flags let it load as on a cluster. */
  private static final String OPEN_MPI =
      "mpirun --allow-run-as-root --oversubscribe --mca pml ^cm --mca osc ^pt2pt";

  @TempDir Path folder;

  private static String mpich() {
    assumeTrue(Files.isDirectory(MPICH), "no MPICH: run scripts/install-native.sh --tests");
    return "'" + MPICH.resolve("bin/mpiexec") + "'";
  }

  private static List<String> command(String before, Class<?> main, String flags) {
    List<String> command = new ArrayList<>(Run.split(before));
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            main.getName()));
    command.addAll(Run.split(flags));
    return command;
  }

  private static Run rankine(String before, String flags) throws IOException, InterruptedException {
    return Run.process(Map.of(), command(before, Main.class, flags));
  }

  private static void assertOneMessage(Run run, String phrase) {
    List<String> messages = run.err().lines().filter(line -> line.startsWith("rankine: ")).toList();
    assertEquals(List.of(2, 1), List.of(run.status(), messages.size()), run.err());
    assertTrue(messages.getFirst().contains(phrase), run.err());
    assertFalse(run.out().contains("step "), run.out());
  }

  @ParameterizedTest
  @CsvSource({
    "Open MPI, '', 3, its Java bindings",
    "Open MPI, libmpi.so.40, 3, its C functions",
    "MPICH, '', 2, its C functions",
    "MPICH, '', 3, its C functions",
    "MPICH, @/lib/libmpi_abi.so, 3, the standard ABI"
  })
  void everyCallWorksAndTheJvmKeepsItsSignals(String name, String library, int ranks, String access)
      throws IOException, InterruptedException {
    String launcher = name.equals("MPICH") ? mpich() : OPEN_MPI;
    Map<String, String> environment = Map.of("RANKINE_MPI", library.replace("@", MPICH.toString()));
    String out =
        Run.process(environment, command(launcher + " -n " + ranks, MpiExercise.class, ""))
            .succeeded()
            .out();
    assertTrue(
        out.matches("(?s).*" + ranks + " ranks of " + name + " \\d.*, through " + access + "\n"),
        out);
  }

  /** mpiexec runs inside a Slurm step of one task, and HYPRE is the one beside its library. */
  @Test
  void mpichSolvesWithItsOwnHypre() throws IOException, InterruptedException {
    Path record = folder.resolve("run.json");
    Run run =
        rankine(
                "env SLURM_STEP_NUM_TASKS=1 " + mpich() + " -n 2",
                TINY + "-fa --solver hypre -cgt 1e-14 --json " + record)
            .succeeded();
    assertEquals(Run.of(TINY + "-fa -cgt 1e-14").lastStep(), run.lastStep());
    assertTrue(run.out().matches("(?s).*In use: 2 ranks.*HYPRE 3\\..*"), run.out());
    JsonObject mpi =
        JsonParser.parseString(Files.readString(record))
            .getAsJsonObject()
            .getAsJsonObject("hardware")
            .getAsJsonObject("mpi");
    assertEquals("MPICH", mpi.get("name").getAsString());
    assertTrue(Path.of(mpi.get("path").getAsString()).startsWith(MPICH.toRealPath()), "" + mpi);
  }

  @Test
  void aHypreOfAnotherMpiIsRefused() throws IOException, InterruptedException {
    String otherAbi = "env 'RANKINE_MPI=" + MPICH.resolve("lib/libmpi_abi.so") + "' ";
    assertOneMessage(
        rankine(otherAbi + mpich() + " -n 2", TINY + "-fa --solver hypre"), "for another MPI");
  }

  @Test
  void aLibraryThatCannotHearTheLauncherIsRefused() throws IOException, InterruptedException {
    mpich();
    String library = "'RANKINE_MPI=" + MPICH + "' ";
    assertOneMessage(rankine("env " + library + OPEN_MPI + " -n 2", TINY), "another MPI");
    assertOneMessage(
        rankine("env SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=0 " + library, TINY), "sees 1");
  }

  @Test
  void aFailureOnOneRankOfMpichEndsAll() throws IOException, InterruptedException {
    List<String> command = command(mpich() + " -n 1", Main.class, TINY);
    command.addAll(command(": -n 1", Main.class, "--nowhere"));
    assertOneMessage(Run.process(Map.of(), command), "--nowhere");
  }

  @Test
  void theDoctorWorksUnderSrunWithoutPmix() throws IOException, InterruptedException {
    Machines.assumeHypre();
    String step =
        "env SLURM_JOBID=7 SLURM_JOB_ID=7 SLURM_STEPID=0 SLURM_STEP_ID=0 SLURM_NODELIST=localhost"
            + " SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=2";
    String out = rankine(step, "doctor").succeeded().out();
    assertTrue(out.matches("(?s)Warning: srun .*--mpi=pmix.*HYPRE +found.*"), out);
  }

  /** Signals a run once its history shows that it is stepping. */
  private Run signal(String signal, String before, String flags)
      throws IOException, InterruptedException {
    Path history = folder.resolve("history.csv");
    Path log = folder.resolve("log");
    ProcessBuilder builder =
        new ProcessBuilder(command(before, Main.class, ENDLESS + flags + " --history " + history))
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(log.toFile());
    // This leaves out what an MPI that runs in this JVM has added to the environment.
    builder.environment().putAll(System.getenv());
    Process process = builder.start();
    try {
      while (process.isAlive() && (!Files.exists(history) || Files.size(history) < 2000)) {
        Thread.sleep(10);
      }
      Run.process(Map.of(), List.of("bash", "-c", "kill -" + signal + " " + process.pid()));
      return new Run(process.waitFor(), "", Files.readString(log));
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }

  @Test
  void sigtermEndsHypreQuietly() throws IOException, InterruptedException {
    Machines.assumeHypre();
    assertEquals(new Run(128 + 15, "", ""), signal("TERM", "", "-fa --solver hypre --amg"));
  }

  @Test
  void sigusr1ToTheLauncherSavesTheRun() throws IOException, InterruptedException {
    Run run = signal("USR1", OPEN_MPI + " -n 2", "--checkpoint " + folder.resolve("saved"));
    assertTrue(run.err().contains("is saved; go on with --restart"), run.err());
  }

  /** MPICH's launcher kills the other ranks at once when one has gone. */
  @Test
  void aJobThatIsEndedLeavesItsRecord() throws IOException, InterruptedException {
    Path record = folder.resolve("run.json");
    signal("TERM", mpich() + " -n 2", "--json " + record);
    assertEquals("ended by a signal", RecordTest.read(record).get("error").getAsString());
  }

  @Test
  void lostOutputIsAFailure() throws IOException, InterruptedException {
    rankine("sh -c 'exec \"$@\" >/dev/full' sh", "--version").failed(1, "standard output");
  }

  @Test
  void gpuAwareMpiOnACpuIsOnlyNoted() {
    Run run = Run.of(TINY + "-gam").succeeded();
    assertTrue(run.out().contains("Note: -gam has no effect"), run.out());
    assertEquals(Run.of(TINY).lastStep(), run.lastStep());
  }
}
