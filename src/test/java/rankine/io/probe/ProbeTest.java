package rankine.io.probe;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import rankine.cli.Run;
import rankine.fem.space.Spaces;
import rankine.hydro.CaseRun;
import rankine.hydro.Simulation;
import rankine.hydro.Solution;
import rankine.io.cases.CaseFile;
import rankine.linalg.Machines;
import rankine.support.Text;

/** Lineouts, gauges and output times, as their files show them. */
class ProbeTest {
  private static final int GAUGES = 12;

  /** Two gases in a square that flies off to the right, over several zones, and expands. */
  private static final String FLIGHT =
      """
      [mesh]
      box = { low = [0, 0], high = [1, 1], zones = [6, 2] }
      [run]
      final_time = 0.2
      viscosity = 'standard'
      cg_tolerance = 1e-14
      [material.light]
      eos = 'ideal_gas'
      gamma = 2
      [[region]]
      material = 'gas'
      density = '1 + y'
      pressure = 0.3
      velocity = [3, 0]
      [[region]]
      half_space = { point = [0.5, 0], toward = [1, 0] }
      material = 'light'
      density = 0.5
      pressure = 0.2
      velocity = [3, 0]
      [[boundary]]
      type = 'free'
      """
          + CaseRun.GAS;

  private static final String PROBES =
      """
      [output]
      interval = 0.05
      [[lineout]]
      name = 'line'
      from = [0, 0.5]
      to = [2, 0.5]
      points = 301
      [[gauge]]
      name = 'seam'
      position = [0.5, 0.5]
      [[gauge]]
      name = 'ahead'
      position = [1.3, 0.3]
      [[gauge]]
      name = 'rider'
      position = [0.5, 0.5]
      moving = true
      """;

  private static final List<String> NAMES = List.of("line", "seam", "ahead", "rider");

  @TempDir Path folder;

  private String into(String prefix) {
    return Solution.QUICK + "-k " + folder.resolve(prefix) + " ";
  }

  private Path file(String prefix, String name) {
    return folder.resolve(prefix + "_" + name + ".csv");
  }

  private List<double[]> rows(String prefix, String name) throws IOException {
    return Solution.rows(file(prefix, name));
  }

  private void assertSameFiles(String one, String other, double tolerance) throws IOException {
    for (String name : NAMES) {
      List<double[]> expected = rows(one, name);
      List<double[]> actual = rows(other, name);
      assertEquals(expected.size(), actual.size(), name);
      for (int row = 0; row < expected.size(); row++) {
        assertArrayEquals(expected.get(row), actual.get(row), tolerance, name + " row " + row);
      }
    }
  }

  private static String meshFile(String path) {
    return "file = '" + Path.of(path).toAbsolutePath() + "'\n";
  }

  static Stream<Arguments> meshes() {
    return Stream.of(
        Arguments.of(1, 2, "box = { low = [0], high = [1], zones = [9] }", "-ok 4 -ot 3"),
        Arguments.of(2, 3, meshFile("meshes/disc.msh"), "-ok 3 -ot 2"),
        Arguments.of(2, 1, meshFile("data/square01_tri.mesh") + "refine = 1", ""),
        Arguments.of(3, 2, meshFile("meshes/skewed_hex.mesh"), ""),
        Arguments.of(3, 1, meshFile("meshes/cube01_tet.mesh"), "-ot 0"));
  }

  @ParameterizedTest
  @MethodSource("meshes")
  void gaugesReadTheSolution(int dimension, int ranks, String mesh, String orders)
      throws IOException {
    compareWithTheSolution(dimension, ranks, mesh, orders, "");
  }

  @Tag("gpu")
  @ParameterizedTest
  @MethodSource("meshes")
  void gaugesReadTheSolutionOnAGpu(int dimension, int ranks, String mesh, String orders)
      throws IOException {
    Machines.assumeGpu();
    compareWithTheSolution(dimension, 1, mesh, orders, "-d cuda");
  }

  /** Each moving gauge must end on a fixed one, which has seen other zones go by. */
  private void compareWithTheSolution(
      int dimension, int ranks, String mesh, String orders, String device) throws IOException {
    List<String> swirl =
        List.of("'4 + sin(3 * x)'", "'sin(2 * x) - y'", "'x * y'").subList(0, dimension);
    String text =
        Text.format(
            "[mesh]\n%s\n[run]\nfinal_time = 0.1\ncg_tolerance = 1e-14\n%s[[region]]\nmaterial = 'gas'\ndensity = '2 + x'\npressure = 0.1\nvelocity = %s\n[[boundary]]\ntype = 'free'\n",
            mesh, CaseRun.GAS, swirl);
    Solution solution = CaseRun.of(CaseRun.flag(folder, text) + orders).fields();
    Spaces spaces = solution.spaces();
    SplittableRandom random = new SplittableRandom(7);
    StringBuilder gauges = new StringBuilder();
    List<double[]> expected = new ArrayList<>();
    for (int k = 0; k < GAUGES; k++) {
      int zone = random.nextInt(spaces.zoneCount());
      double[] point =
          random.doubles(dimension, 0.01, spaces.isSimplicial() ? 0.33 : 0.99).toArray();
      double[] start = new double[dimension];
      spaces.mesh().position(spaces.globalZone(zone), point, start);
      double[] end = Arrays.copyOf(solution.at(solution.position(), zone, point), dimension);
      gauges.append(
          Text.format(
              "[[gauge]]\nname = 'm%d'\nposition = %s\nmoving = true\n[[gauge]]\nname = 'f%d'\nposition = %s\n",
              k, Arrays.toString(start), k, Arrays.toString(end)));
      double density = solution.at(solution.density(), zone, point);
      double energy = solution.at(solution.energy(), zone, point);
      expected.add(
          Stream.of(
                  new double[] {0.1},
                  end,
                  new double[] {density, 0.4 * density * energy, energy},
                  Arrays.copyOf(solution.at(solution.velocity(), zone, point), dimension),
                  new double[] {1})
              .flatMapToDouble(Arrays::stream)
              .toArray());
    }
    Run run =
        Run.onRanks(
            ranks,
            CaseRun.flag(folder, text + gauges)
                + orders
                + (device.isEmpty() ? into("p") : " -k " + folder.resolve("p") + " " + device));
    long steps = Solution.step(run);
    for (int k = 0; k < GAUGES; k++) {
      assertEquals(steps + 1, rows("p", "m" + k).size());
      assertArrayEquals(expected.get(k), rows("p", "m" + k).getLast(), 1e-9);
      assertArrayEquals(expected.get(k), rows("p", "f" + k).getLast(), 1e-9);
    }
  }

  @Test
  void writesAtTheTimesAndOnlyInsideTheMesh() throws IOException {
    Run run =
        Run.of(CaseRun.flag(folder, FLIGHT + PROBES) + into("p") + "-vs 1 -print").succeeded();
    assertEquals(
        "t,x,y,density,pressure,specific_energy,velocity_x,velocity_y,material",
        Files.readAllLines(file("p", "line")).getFirst());
    List<double[]> line = rows("p", "line");
    assertArrayEquals(
        new double[] {0, 0.05, 0.1, 0.15, 0.2},
        line.stream().mapToDouble(row -> row[0]).distinct().toArray());
    List<double[]> first = line.stream().filter(row -> row[0] == 0).toList();
    assertEquals(151, first.size());
    assertArrayEquals(new double[] {0, 0, 0.5, 1.5, 0.3, 0.5, 3, 0, 1}, first.getFirst(), 0.04);
    assertArrayEquals(new double[] {0, 1, 0.5, 0.5, 0.2, 0.4, 3, 0, 2}, first.getLast(), 1e-12);
    try (Stream<Path> files = Files.list(folder)) {
      assertEquals(5, files.filter(path -> path.toString().endsWith("_rho")).count());
    }
    // The front edge flies at 3, and expands at less than 2 c / (γ - 1) = 1.8.
    double arrival = rows("p", "ahead").getFirst()[0];
    assertTrue(arrival > 0.3 / 4.8 && arrival <= 0.1, "at " + arrival);
    assertTrue(run.out().contains("p_ahead.csv has no row for t = 0"), run.out());
    assertTrue(rows("p", "seam").getLast()[0] < 0.2);
    assertEquals(Solution.step(run) + 1, rows("p", "rider").size());
  }

  @Test
  void probesChangeNoBitAndTheLibraryLandsAlike() throws IOException {
    Path plain =
        Files.writeString(
            folder.resolve("a.toml"), "version = 1\n" + FLIGHT + "[output]\ninterval = 0.05");
    Run probed = Run.of(CaseRun.flag(folder, FLIGHT + PROBES) + into("p")).succeeded();
    assertEquals(Run.of("--case " + plain + into("q")).lastStep(), probed.lastStep());
    try (Simulation simulation = CaseFile.load(plain, Machines.SILENT).build()) {
      List<Double> times = new ArrayList<>(List.of(0.0));
      while (simulation.step()) {
        times.add(simulation.clock().time());
      }
      assertTrue(times.containsAll(List.of(0.05, 0.1, 0.15)), times.toString());
      assertEquals(rows("p", "rider").size(), times.size());
    }
  }

  /** The clock's step is far longer than these gaps, and must come back after them. */
  @Test
  void aShortGapDoesNotShortenLaterSteps() {
    long plain = Solution.step(Run.of(CaseRun.flag(folder, FLIGHT) + into("p")));
    String crowded = FLIGHT + "[output]\ntimes = [0.0100001, 0.01, 0.01000001, 7]";
    long steps = Solution.step(Run.of(CaseRun.flag(folder, crowded) + into("p")));
    assertTrue(steps >= plain + 2 && steps <= plain + 4, steps + " against " + plain);
  }

  @Test
  void neitherRanksNorRestartsShow() throws IOException {
    String flag = CaseRun.flag(folder, FLIGHT + PROBES);
    Run.of(flag + into("whole")).succeeded();
    Run.onRanks(3, flag + into("three")).succeeded();
    assertSameFiles("whole", "three", 1e-10);

    Path checkpoint = folder.resolve("c");
    Run.of(flag + into("parts") + "-tf 0.12 --checkpoint " + checkpoint).succeeded();
    // As a spreadsheet saves it, and as a kill leaves it.
    List<String> saved = new ArrayList<>(Files.readAllLines(file("parts", "line")).subList(0, 1));
    rows("parts", "line")
        .forEach(
            row ->
                saved.add(
                    String.join(
                        ",", Arrays.stream(row).mapToObj(x -> Text.format("%.14E", x)).toList())));
    Files.writeString(file("parts", "line"), "\uFEFF" + String.join("\r\n", saved) + "\r\n0.13,0.");
    String restart = "--restart " + checkpoint + " -tf 0.2";
    Run.onRanks(2, restart + into("parts")).succeeded();
    assertSameFiles("whole", "parts", 1e-10);
    Run.of(restart + into("parts")).succeeded();
    assertSameFiles("whole", "parts", 1e-12);
    // A file that a restart began can be extended from the same checkpoint again.
    Run.of(restart + into("late")).succeeded();
    List<String> late = Files.readAllLines(file("late", "line"));
    Run.of(restart + into("late")).succeeded();
    assertEquals(late, Files.readAllLines(file("late", "line")));
  }

  /** The mesh is too small for the solver to share out, so the probes alone could differ. */
  @Test
  void threadsChangeNoBit() throws IOException {
    String flag = CaseRun.flag(folder, FLIGHT + PROBES) + "--solver jacobi --simd-lanes 1 -k ";
    Run.of(flag + folder.resolve("one") + " --threads 1").succeeded();
    Run.of(flag + folder.resolve("three") + " --threads 3").succeeded();
    assertSameFiles("one", "three", 0);
  }

  @Tag("gpu")
  @Test
  void aGpuWritesTheSameFiles() throws IOException {
    Machines.assumeGpu();
    String flag = CaseRun.flag(folder, FLIGHT + PROBES);
    Run.of(flag + into("cpu")).succeeded();
    Run.of(flag + "-d cuda -k " + folder.resolve("gpu")).succeeded();
    assertSameFiles("cpu", "gpu", 1e-10);
  }

  @Test
  void leavesOthersFilesAlone() throws IOException {
    String flag = CaseRun.flag(folder, FLIGHT + PROBES);
    Path checkpoint = folder.resolve("c");
    Run.of(flag + into("own") + "-tf 0.12 --checkpoint " + checkpoint).succeeded();
    Run.of(flag + into("other") + "-cfl 0.3").succeeded();
    String restart = "--restart " + checkpoint + " -tf 0.2";
    String before = Files.readString(file("other", "line"));
    Run.of(restart + into("other")).failed(2, "cannot extend", "another run wrote it");
    assertEquals(before, Files.readString(file("other", "line")));
    Files.writeString(file("notes", "rider"), "my notes\n");
    Run.of(restart + into("notes")).failed(2, "notes_rider.csv", "lacks the header");
    assertFalse(Files.exists(file("notes", "line")));
    Run.of(restart + into("own") + "--history " + file("own", "seam"))
        .failed(2, "--history and the probe seam name the same file");
    Files.createSymbolicLink(file("linked", "seam"), checkpoint);
    Run.of(restart + into("linked")).failed(2, "name the same file");
  }

  @Test
  void fieldFilesHoldThePressureAndTheMaterial() throws IOException {
    Run.onRanks(2, CaseRun.flag(folder, FLIGHT) + into("p") + "-ms 0 -print").succeeded();
    double[] material = Solution.values(folder.resolve("p_0_material"));
    double[] pressure = Solution.values(folder.resolve("p_0_p"));
    assertEquals(24, Arrays.stream(material).filter(number -> number == 2).count());
    assertArrayEquals(
        Arrays.stream(material).map(number -> number == 1 ? 0.3 : 0.2).toArray(), pressure, 1e-12);
    // The triple point's two values of γ.
    Run.onRanks(3, "-p 3 -m data/rectangle01_quad.mesh -rs 0 -ms 0 -print" + into("q")).succeeded();
    assertArrayEquals(
        new double[] {1, 2},
        Arrays.stream(Solution.values(folder.resolve("q_0_material")))
            .distinct()
            .sorted()
            .toArray());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "[output];times = [0.1];interval = 1|not both",
        "[output];times = [-1]|at least 0",
        "[output];times = []|is empty",
        "[output];interval = 1e-30|over a million",
        "[output];slice = { axis = 'x', at = 0 }|is for 3D meshes",
        "[[gauge]];name = '../a';position = [0, 0]|part of a file's name",
        "[[gauge]];name = '000005';position = [0, 0]|part of a file's name",
        "[[gauge]];name = 'a';position = [0]|list of 2 values",
        "[[gauge]];name = 'a';position = [0, 0];moving = 'yes'|true or false",
        "[[gauge]];name = 'a';position = [5, 0];moving = true|starts outside the mesh",
        "[[gauge]];name = 'a';position = [0, 0];[[gauge]];name = 'A';position = [0, 0]|its own",
        "[[lineout]];name = 'a';from = [0, 0];to = [0, 0];points = 9|must differ",
        "[[lineout]];name = 'a';from = [0, 0];to = [1, 0];points = 1|from 2 to 100000"
      })
  void refusesMistakes(String lines, String phrase) {
    Run.of(CaseRun.flag(folder, FLIGHT + lines.replace(';', '\n')) + into("p"))
        .failed(2, phrase, ", line ");
    assertFalse(Files.exists(file("p", "a")));
  }
}
