package rankine.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.cli.solve.RecordTest;

/** The launcher and a real mpirun, as a user meets them. */
@Tag("mpi")
@Tag("slow")
class LauncherTest {
  private static final String TINY = "-p 1 -dim 2 -rs 1 -ms 4";

  private static List<String> messages(Run run) {
    return run.err().lines().filter(line -> line.startsWith("rankine: ")).toList();
  }

  @Test
  void runsQuietlyThroughASymlinkFromAnotherFolder(@TempDir Path folder)
      throws IOException, InterruptedException {
    Path spaced = Files.createDirectory(folder.resolve("with space"));
    Files.createSymbolicLink(spaced.resolve("link"), Path.of("rankine").toAbsolutePath());
    Files.copy(Path.of("data/square01_quad.mesh"), spaced.resolve("my mesh"));
    Run.process(Map.of(), List.of("./rankine", "--help")).succeeded();
    Run run =
        Run.process(
                Map.of(),
                List.of("sh", "-c", "cd \"$0\" && ./link -m 'my mesh' " + TINY, spaced.toString()))
            .succeeded();
    assertEquals("", run.err());
    assertFalse(run.out().contains("scalar code ("), run.out());
    assertEquals(Run.of(TINY).lastStep(), run.lastStep());
  }

  /** The second name is in Latin-1. The shell spells both, as this JVM's locale may not. */
  @Test
  void worksInAnyFolderAndLocale(@TempDir Path folder) throws IOException, InterruptedException {
    String script =
        """
        cd "$0" && utf8=$'M\\xc3\\xbcller' latin=$'M\\xfcller' && mkdir "$utf8" "$latin" || exit
        (cd "$utf8" && LC_ALL=C "$@" --history h.csv && test -s h.csv) || exit
        (cd "$latin" && LC_ALL=C "$@" --history h.csv && test -s h.csv) || exit
        LC_ALL= LANG=xx_XX.UTF-8 "$@" --history "$utf8/$utf8" && test -s "$utf8/$utf8" || exit
        test "$(ls | wc -l)" = 2
        """;
    List<String> command = new ArrayList<>(List.of("bash", "-c", script, folder.toString()));
    command.add(Path.of("rankine").toAbsolutePath().toString());
    command.addAll(Run.split(TINY));
    Run.process(Map.of(), command).succeeded();
  }

  @Test
  void aLinkNamedLaghosPrintsItsLinesAndTheRecordNamesTheCommit(@TempDir Path folder)
      throws IOException, InterruptedException {
    Path link =
        Files.createSymbolicLink(folder.resolve("laghos"), Path.of("rankine").toAbsolutePath());
    Path record = folder.resolve("run.json");
    Run run = Run.process(Map.of(), Run.split(link + " " + TINY + " --json " + record)).succeeded();
    assertTrue(
        run.out().contains("Memory configuration") && !run.out().contains("In use"), run.out());
    String commit = RecordTest.read(record).get("commit").getAsString();
    assertTrue(
        commit.matches(Files.exists(Path.of(".git")) ? "[0-9a-f]{40,}(-dirty)?" : "unknown"),
        commit);
  }

  /** With -XX:AOTMode=on, the JVM does not start without its archive. */
  @Test
  void aLargeNodeOrAnExtensionKeepsTheStartUpArchive() throws IOException, InterruptedException {
    Run run =
        Run.process(
                Map.of(
                    "RANKINE_CLASSPATH",
                    "examples/extensions",
                    "RANKINE_JAVA_OPTIONS",
                    "-XX:MaxRAM=512g -XX:AOTMode=on -XX:+PrintCommandLineFlags"),
                List.of("./rankine", "--version"))
            .succeeded();
    long heap = Long.parseLong(run.out().replaceFirst("(?s).*MaxHeapSize=(\\d+).*", "$1"));
    assertTrue(heap > 480L << 30, run.out());
  }

  @Test
  void metisLoadsWithoutUnpackingJna() throws IOException, InterruptedException {
    Map<String, String> forbidden = Map.of("RANKINE_JAVA_OPTIONS", "-Djna.nounpack=true");
    Run run = Run.mpirun(2, forbidden, TINY).succeeded();
    assertTrue(run.out().contains("Partitioning: METIS"), run.out());
  }

  @Test
  void theChecksPassUnderMpirun() throws IOException, InterruptedException {
    Run run = Run.mpirun(2, Map.of(), "verify checks -pa").succeeded();
    assertEquals(
        16, run.out().lines().filter(line -> line.matches("OK: .*2 ranks.*")).count(), run.out());
  }

  /** The path of processors other than x86-64. A smaller run would stay on scalar code. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "-p 1 -dim 3 -rs 2 -ms 3",
        "--case meshes/sedov-axisymmetric.toml -rs 2 -ms 9 --solver fast"
      })
  void theVectorApiGivesTheSameSteps(String line) throws IOException, InterruptedException {
    String flags = line + " -cgt 1e-14 --threads 1";
    Run run =
        Run.process(Map.of("RANKINE_VECTOR_API", "1"), Run.split("./rankine " + flags)).succeeded();
    assertTrue(run.out().contains("the kernels run on the Vector API"), run.out());
    assertFalse((run.out() + run.err()).contains("scalar code"), run.out() + run.err());
    assertEquals(Run.of(flags).lastStep(), run.lastStep());
  }

  @Test
  void ranksWithNoZonesTakePart() throws IOException, InterruptedException {
    String line = "-p 2 -dim 2 -nx 2 -ny 1 -rs 0 -rp 2 -ms 4";
    Run run = Run.mpirun(3, Map.of(), line).succeeded();
    assertTrue(
        run.out().contains("Zones min/max: 0 16") && run.out().contains("too few zones per rank"),
        run.out());
    assertEquals(Run.of(line).lastStep(), run.lastStep());
  }

  @Test
  void withAMissingJarItRefusesOnceAndRunsNothing() throws IOException, InterruptedException {
    Run run = Run.mpirun(2, Map.of("RANKINE_MPI_JAR", "no-such.jar"), TINY);
    assertEquals(
        List.of(2, 1, false),
        List.of(run.status(), messages(run).size(), run.out().contains("step")),
        run.err());
    assertTrue(run.err().contains("scripts/install-native.sh"));
  }

  @Test
  void badInputOnAllRanksIsOneMessage() throws IOException, InterruptedException {
    Run run = Run.mpirun(3, Map.of(), "-c '2 1 1'");
    assertEquals(List.of(2, 1), List.of(run.status(), messages(run).size()), run.err());
  }

  @Test
  void aFailureOnSomeRanksEndsAllWithOneMessage() throws IOException, InterruptedException {
    Run run = Run.mpirun(1, Map.of(), TINY + " : -np 2 ./rankine --nowhere");
    assertEquals(List.of(2, 1), List.of(run.status(), messages(run).size()), run.err());
  }

  @Test
  void aHeapThatIsTooSmallIsNamed() throws IOException, InterruptedException {
    Run.process(Map.of("RANKINE_JAVA_OPTIONS", "-Xmx100m"), Run.split("./rankine -rs 4"))
        .failed(1, "Java heap", "is missing");
  }

  /** Bash takes HOSTTYPE from the environment. */
  @ParameterizedTest
  @CsvSource({"x86_64, aarch64", "aarch64, x86_64"})
  void aRuntimeForAnotherProcessorIsRefused(String builtOn, String node, @TempDir Path folder)
      throws IOException, InterruptedException {
    String script =
        """
        cp -r rankine scripts "$0" && cd "$0" && mkdir -p runtime/bin && ln -s /bin/true runtime/bin/java
        echo "OS_ARCH=\\"$1\\"" >runtime/release && ./rankine --version
        """;
    Run.process(Map.of("HOSTTYPE", node), List.of("sh", "-c", script, folder.toString(), builtOn))
        .failed(1, "not for this " + node + " processor", "make dist");
  }

  @Test
  void aWidthThatTheJvmCannotCompileIsRefused() throws IOException, InterruptedException {
    assumeTrue(System.getProperty("os.arch").equals("amd64"), "only x86-64 lacks that width");
    Run run =
        Run.process(Map.of("RANKINE_VECTOR_API", "1"), Run.split("./rankine --simd-lanes 2 -ms 0"));
    assertEquals(2, run.status());
    assertTrue(run.err().contains("--simd-lanes 2 is not possible"), run.err());
  }

  /** As the first start on a processor other than x86-64 runs it. */
  @Test
  void theRehearsalWaitsForNoCompilerThatIsOff() throws IOException, InterruptedException {
    Run run =
        Run.process(
                Map.of(
                    "RANKINE_VECTOR_API",
                    "1",
                    "RANKINE_JAVA_OPTIONS",
                    "-XX:TieredStopAtLevel=1 -Drankine.rehearsal=true"),
                List.of("./rankine"))
            .succeeded();
    assertFalse(run.err().contains("stay on scalar code"), run.err());
  }
}
