package rankine.cli.files;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import rankine.cli.Run;
import rankine.hydro.Solution;

/** No run harms a file that is not its own. In a command line, @ stands for the test's folder. */
class UsersFilesTest {
  /** The flags that wrote the files in {@link #RELEASE}, with -ms 6. Never write those anew. */
  private static final String SOD = "-dim 1 -p 2 -rs 1 -tf 0.1 -cfl 0.05 -vs 4 ";

  private static final Path RELEASE = Path.of("src/test/resources/rankine/cli/release");

  @TempDir Path folder;

  private Run run(String line) {
    return Run.of(line.replace("@", folder + "/") + Solution.QUICK);
  }

  private Map<Path, String> files() throws IOException {
    Map<Path, String> files = new TreeMap<>();
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        files.put(file, Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    return files;
  }

  private void assertRefused(String line, String... phrases) throws IOException {
    Map<Path, String> before = files();
    Run.of(line.replace("@", folder + "/")).failed(2, phrases);
    assertEquals(before, files());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-m @m.mesh --history @soft",
        "-m @soft --json @hard",
        "-m @m.mesh --checkpoint @here/new/../m.mesh",
        "--case @own.toml --json @hard",
        "--history @dangling --json @here/absent",
        "--history @a --json @a.partial",
        "--checkpoint @a --json @a.lock",
        "--history @k.pvd --paraview -k @here/k",
        "--json @k_paraview/000000/000000.vtu --paraview -k @k",
        "--json @k_000005.png --png -k @k",
        "--json @k_000000/mesh.000000 -visit -k @k",
        "-m @m.mesh -print -k @old",
        "--json @loop-0.class --dump-kernels @here",
        "spmv --matrix @soft --json @hard",
        "scale solver --out @ -- -m @results.md"
      })
  void noOutputIsAnotherFileOfTheRun(String line) throws IOException {
    Path mesh = Files.copy(Path.of("data/square01_quad.mesh"), folder.resolve("m.mesh"));
    if (line.startsWith("spmv")) {
      Files.writeString(mesh, "%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 2\n");
    }
    Files.writeString(
        folder.resolve("own.toml"),
        Files.readString(Path.of("meshes/noh.toml")).replaceFirst("box = .*", "file = 'm.mesh'"));
    Files.createSymbolicLink(folder.resolve("soft"), Path.of("m.mesh"));
    Files.createLink(folder.resolve("hard"), mesh);
    Files.createLink(folder.resolve("old_10_mesh"), mesh);
    Files.createSymbolicLink(folder.resolve("here"), Path.of("."));
    Files.createSymbolicLink(folder.resolve("dangling"), Path.of("absent"));
    assertRefused(line, "the same file");
  }

  @Test
  void aLinkAmongOldPiecesIsReplacedAndOneThatIsNamedIsKept() throws IOException {
    Path other = Files.writeString(folder.resolve("other"), "mine");
    Files.createLink(
        Files.createDirectories(folder.resolve("k_paraview/000000")).resolve("000000.vtu"), other);
    Files.createLink(
        Files.createDirectories(folder.resolve("k_000000")).resolve("mesh.000000"), other);
    Files.createSymbolicLink(folder.resolve("link"), Path.of("new/rows.csv"));
    run(SOD + "-ms 2 --paraview -visit -k @k --history @link").succeeded();
    assertEquals("mine", Files.readString(other));
    assertTrue(Files.readString(folder.resolve("new/rows.csv")).startsWith("step,"));
  }

  private static String writing(String name) {
    return " --history @" + name + ".csv --paraview -k @" + name + " ";
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"-rs 2 -ms 9", "-rs 2 -ms 1", "-cfl 0.04 -ms 9", "-s 2 -ms 9", "-p 1 -ms 9"})
  void aRestartLeavesAnotherRunsFilesAsTheyWere(String difference) throws IOException {
    run(SOD + "-ms 6 --checkpoint @a.ck" + writing("a")).succeeded();
    run(SOD + difference + writing("b")).succeeded();
    assertRefused("--restart @a.ck --history @b.csv --paraview -k @a", "b.csv", "another run");
    assertRefused("--restart @a.ck --history @a.csv --paraview -k @b", "b.pvd", "another run");
  }

  @Test
  void aRestartTellsItsOwnFilesFromABranchsAndFromNotes() throws IOException {
    run(SOD + "-ms 4 --checkpoint @early" + writing("a")).succeeded();
    run("--restart @early -ms 29 -cfl 0.01 --checkpoint @branch").succeeded();
    // A leg without output leaves a gap, and the files are still the run's own.
    run("--restart @early -ms 8 --checkpoint @late").succeeded();
    run("--restart @late -ms 12" + writing("a")).succeeded();
    assertEquals(
        List.of("0", "1", "2", "5", "6", "7"),
        Files.readAllLines(folder.resolve("a.csv")).subList(1, 7).stream()
            .map(row -> row.substring(0, 1))
            .toList());
    assertRefused("--restart @branch --history @a.csv", "another run");
    assertRefused("--restart @branch --paraview -k @a", "another run");
    Files.writeString(folder.resolve("notes"), "my notes\n");
    assertRefused("--restart @late --history @notes", "lacks the header");
  }

  @Test
  void theFilesOfTheReleaseExtendAndOthersDoNot() throws Exception {
    try (Stream<Path> all = Files.walk(RELEASE)) {
      for (Path file : all.skip(1).toList()) {
        Files.copy(file, folder.resolve(RELEASE.relativize(file)));
      }
    }
    run(SOD + "-rs 2 -ms 0 --checkpoint @finer").succeeded();
    assertRefused("--restart @finer --paraview -k @run", "another run");
    run(SOD + "-ms 9 -cfl 0.04" + writing("other")).succeeded();
    assertRefused("--restart @run.ck --history @other.csv", "another run");
    assertRefused("--restart @run.ck --paraview -k @other", "another run");
    run("--restart @run.ck -ms 8 --checkpoint @run.ck" + writing("run")).succeeded();
    run("--restart @run.ck -ms 11" + writing("run")).succeeded();
    assertTrue(
        Files.readString(folder.resolve("run.csv"))
            .startsWith(Files.readString(RELEASE.resolve("run.csv"))));
    assertEquals(10, Files.readAllLines(folder.resolve("run.csv")).size());
    assertEquals(
        Stream.of(0, 4, 8).map("run_paraview/%06d.pvtu"::formatted).toList(), listed("run"));
  }

  private List<String> listed(String prefix) throws Exception {
    NodeList sets =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(folder.resolve(prefix + ".pvd").toFile())
            .getElementsByTagName("DataSet");
    return Stream.iterate(0, i -> i < sets.getLength(), i -> i + 1)
        .map(i -> ((Element) sets.item(i)).getAttribute("file"))
        .toList();
  }

  @Test
  void aPrefixStaysTextInTheFilesThatNameIt() throws Exception {
    String name = "a\nb\t<\"&";
    String output = " --paraview -visit -k '@" + name + "'";
    Run first = run(SOD + "-ms 7 --checkpoint @ck" + output).succeeded();
    assertTrue(first.out().contains("/a\\nb"), first.out());
    run("--restart @ck -ms 12" + output).succeeded();
    assertEquals(4, listed(name).size());
    assertTrue(listed(name).stream().allMatch(file -> Files.exists(folder.resolve(file))));
    assertRefused("--paraview -k @a\1b", "control character");
  }

  @ParameterizedTest
  @CsvSource({
    "--case, meshes/noh.toml, meshes/saltzman.toml",
    "-m, data/square01_quad.mesh, data/rt2D.mesh"
  })
  void aRestartComparesContentsAndNotSpellings(String flag, String file, String other)
      throws IOException {
    Files.copy(Path.of(file), folder.resolve("copy"));
    run(flag + " " + file + " -rs 0 -ms 1 --checkpoint @ck").succeeded();
    for (String same : List.of("./" + file, "@copy")) {
      run(flag + " " + same + " --restart @ck -ms 3").succeeded();
    }
    for (String wrong : List.of(other, "@absent", "default")) {
      assertRefused(flag + " " + wrong + " --restart @ck", flag + " cannot change");
    }
  }

  @Test
  void aNameThatJavaCouldNotDecodeIsRefusedAndNotGuessed() throws IOException {
    assertRefused("--history @M\uFFFDller/h.csv", "--history", "UTF-8");
    assertFalse(Files.exists(folder.resolve("M?ller")));
  }
}
