package rankine.cli.files;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.cli.Run;
import rankine.hydro.Solution;
import rankine.io.checkpoint.Checkpoint;

/** No run loses or mixes results. In a command line, @ stands for the test's folder. */
class BackupTest {
  private static final String CASE =
      """
      version = 2
      mesh = { box = { low = [0], high = [1], zones = [8] } }
      run = { final_time = 10 }
      material.gas = { eos = "ideal_gas", gamma = 1.4 }
      region = [{ material = "gas", density = 1, pressure = "1 + x" }]
      boundary = [{ type = "slip" }]
      lineout = [{ name = "line", from = [0], to = [1], points = 3 }]
      gauge = [{ name = "spot", position = [0.3] }]
      """;
  private static final String FIELDS = " -vs 4 -print -visit --paraview ";

  @TempDir Path folder;

  @BeforeEach
  void writeCase() throws IOException {
    Files.writeString(folder.resolve("case.toml"), CASE);
  }

  private Run run(String line) {
    return Run.of(("--case @case.toml " + line).replace("@", folder + "/") + Solution.QUICK)
        .succeeded();
  }

  private static String into(String name) {
    return FIELDS + "--history @%1$s/h.csv --checkpoint @%1$s/ck -k @%1$s/k ".replace("%1$s", name);
  }

  /** A hash of each of the files under a folder, but for its backups. */
  private Map<String, String> files(String name) throws IOException {
    Path top = folder.resolve(name);
    Map<String, String> files = new TreeMap<>();
    try (Stream<Path> all = Files.walk(top, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        files.put(
            top.relativize(file).toString(),
            hash(Files.readString(file, StandardCharsets.ISO_8859_1)));
      }
    }
    files.keySet().removeIf(path -> path.contains("backup."));
    return files;
  }

  /** A series' mark names the options with which its run began, so it is left out. */
  private static String hash(String text) {
    return Integer.toHexString(text.replaceFirst("<!-- run .* -->", "").hashCode());
  }

  private static long notes(Run run) {
    return run.out().lines().filter(line -> line.contains("backup.")).count();
  }

  @Test
  void aRerunMovesAllThatItWouldReplaceIntoOneNumberedFolder() throws IOException {
    String flags = into("a") + "--png --json @a/run.json";
    assertEquals(0, notes(run("-ms 8" + flags)));
    Map<String, String> first = files("a");
    Files.writeString(
        Files.createDirectory(folder.resolve("a/k_20240131")).resolve("notes"), "mine");
    assertEquals(1, notes(run("-ms 0" + flags)));
    assertEquals(first, files("a/backup.1"));
    Map<String, String> second = files("a");
    assertEquals(hash("mine"), second.remove("k_20240131/notes"));
    run("-ms 0" + into("b") + "--png --json @b/run.json");
    assertEquals(files("b").keySet(), second.keySet());
    run("-ms 1" + flags);
    assertEquals(second, files("a/backup.2"));
    assertEquals(first, files("a/backup.1"));
  }

  @Test
  void overwritingLeavesNoBackupAndNoOldFrame() throws IOException {
    run("-ms 8" + into("a"));
    assertEquals(0, notes(run("-ms 0 --overwrite" + into("a"))));
    run("-ms 0" + into("b"));
    assertEquals(files("b"), files("a"));
    assertFalse(Files.exists(folder.resolve("a/backup.1")));
  }

  @Test
  void ranksMakeOneBackupAndARefusedRunMakesNone() throws IOException {
    run("-ms 4" + into("a"));
    Map<String, String> first = files("a");
    String line =
        ("--case @case.toml -ms 0" + into("a")).replace("@", folder + "/") + Solution.QUICK;
    Run.onRanks(2, line + " -ok 1 -ot 3").failed(2);
    assertEquals(first, files("a"));
    Run.onRanks(2, line).succeeded();
    assertEquals(first, files("a/backup.1"));
    assertFalse(Files.exists(folder.resolve("a/backup.2")));
  }

  @Test
  void aSeriesWhosePiecesAreLinkedElsewhereStaysThereAndWhole() throws IOException {
    Files.createSymbolicLink(
        Files.createDirectory(folder.resolve("a")).resolve("k_paraview"),
        Files.createDirectory(folder.resolve("scratch")));
    run("-ms 4" + into("a"));
    Map<String, String> first = files("a");
    run("-ms 0" + into("a"));
    assertEquals(first, files("a/backup.1"));
    assertTrue(Files.isSymbolicLink(folder.resolve("a/k_paraview")));
    assertTrue(Files.exists(folder.resolve("scratch/backup.1/000000.pvtu")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"--json", "--checkpoint", "--history"})
  void aFileOfAnyOtherKindIsKeptToo(String flag) throws IOException {
    Files.writeString(folder.resolve("thesis.tex"), "my thesis");
    run("-ms 0 -k @k " + flag + " @thesis.tex");
    assertEquals(Map.of("thesis.tex", hash("my thesis")), files("backup.1"));
  }

  @Test
  void theOtherCommandsKeepWhatTheyReplace() throws IOException {
    Path file = Files.writeString(folder.resolve("old.msh"), "first");
    Run.of("mesh meshes/notch.msh -o " + file).succeeded();
    String mesh = Files.readString(file);
    Run.of("gemm -m 8 -n 8 -k 8 --threads 1 --json " + file).succeeded();
    assertEquals(Map.of("old.msh", hash("first")), files("backup.1"));
    assertEquals(Map.of("old.msh", hash(mesh)), files("backup.2"));
  }

  /** The first leg ends at a step with a frame, at one without, or with a step that is cut. */
  @ParameterizedTest
  @ValueSource(strings = {"-ms 8", "-ms 10", "-tf 0.07", "-tf 0.11"})
  void aRestartLeavesTheFilesOfTheUnbrokenRun(String end) throws IOException {
    run("-tf 0.2" + into("whole"));
    run(end + into("a"));
    run("--restart @a/ck -tf 0.2 -ms -1" + into("a"));
    Map<String, String> expected = files("whole");
    Map<String, String> actual = files("a");
    // The checkpoint names the options with which the run began.
    List.of(expected, actual)
        .forEach(files -> files.keySet().removeAll(List.of("ck", "k_spot.csv")));
    assertEquals(expected, actual);
    // A fixed gauge's search starts from its last point, which a restart does not have.
    List<double[]> whole = Solution.rows(folder.resolve("whole/k_spot.csv"));
    List<double[]> legs = Solution.rows(folder.resolve("a/k_spot.csv"));
    assertEquals(whole.size(), legs.size());
    for (int row = 0; row < whole.size(); row++) {
      assertArrayEquals(whole.get(row), legs.get(row), 1e-13);
    }
  }

  @Test
  void aRestartKeepsACopyOfWhatItCutsOnlyIfThatIsMoreThanAStep() throws IOException {
    String flags = " -vs 2 --paraview --history @a/h.csv -k @a/k ";
    run("-tf 0.07 --checkpoint @early" + flags);
    assertEquals(0, notes(run("--restart @early -tf 0.3" + flags)));
    Map<String, String> later = files("a");
    assertEquals(1, notes(run("--restart @early -tf 0.08" + flags)));
    Map<String, String> kept = files("a/backup.1");
    for (String name : List.of("h.csv", "k.pvd", "k_spot.csv", "k_line.csv")) {
      assertEquals(later.get(name), kept.get(name), name);
    }
    Map<String, String> all = files("a");
    all.putAll(kept);
    assertTrue(all.entrySet().containsAll(later.entrySet()));
  }

  @Test
  void aRestartDoesNotJoinAnotherRunsFrames() throws IOException {
    String sod =
        "-dim 1 -p 2 -rs 2 -vs 2 -print -visit" + Solution.QUICK + " -k " + folder + "/a/k ";
    Run.of(sod + "-cfl 0.05 -ms 5 --checkpoint " + folder + "/ck").succeeded();
    Run.of(sod + "-cfl 0.04 -ms 7").succeeded();
    Map<String, String> other = files("a");
    Run.of(sod + "-ms 7 --restart " + folder + "/ck").succeeded();
    assertEquals(other, files("a/backup.2"));
    assertFalse(files("a").containsKey("k_0_mesh"));
  }

  @Test
  void aCollapseWritesTheLastGoodState() throws IOException {
    Files.writeString(
        folder.resolve("case.toml"),
        CASE.replace(
            "\"slip\" }", "\"slip\" }, { attribute = 'x_low', type = 'piston', velocity = [1] }"));
    String line = "--case @case.toml --min-dt 2e-3 -vs 100000 -print -k @k --checkpoint @ck";
    Run.of(line.replace("@", folder + "/") + Solution.QUICK).failed(1, "collapsed", "--restart");
    long step = Checkpoint.read(folder.resolve("ck")).clock().step();
    assertTrue(step > 0 && Files.exists(folder.resolve("k_" + step + "_rho")), "step " + step);
  }
}
