package rankine.io.output;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.cli.Run;
import rankine.cli.solve.Job;
import rankine.cli.solve.SolveCommand;
import rankine.fem.space.Spaces;
import rankine.hydro.Solution;
import rankine.io.mesh.MeshReader;
import rankine.linalg.Machines;
import rankine.mesh.BaseMesh;
import rankine.support.Text;

/** What the writers write is what the solver holds. */
class FieldOutputTest {
  private static final String PYTHON = "/usr/bin/python3";
  private static final double[] INSIDE = {0.13, 0.29, 0.41};
  private static final String SEDOV = "-dim 2 -p 1 -rs 1 -ms 12 -cgt 1e-14";

  @TempDir Path folder;

  private Path prefix() {
    return folder.resolve("new/folder/a & <b>");
  }

  private String into() {
    return Solution.QUICK + " -k '" + prefix() + "' ";
  }

  static Stream<Arguments> runs() {
    return Stream.of(
        Arguments.of(
            2, "-m data/square01_tri.mesh -p 0 -rs 0 -ok 4 -ot 3 -cfl 0.1 -ms 3 -cgt 1e-14"),
        Arguments.of(
            2, "-m meshes/cube01_tet.mesh -p 0 -rs 0 -ok 4 -ot 1 -oq 8 -tf 0.002 -cgt 1e-14"),
        Arguments.of(3, "-dim 1 -p 2 -rs 0 -rp 2 -ok 4 -ot 3 -cfl 0.1 -ms 5 -cgt 1e-14"),
        Arguments.of(
            2, "-m meshes/skewed_quad.mesh -p 0 -rs 1 -ok 4 -ot 3 -cfl 0.1 -ms 3 -cgt 1e-14"),
        Arguments.of(
            1, "-m data/rectangle01_quad.mesh -p 3 -rs 3 -ok 1 -ot 0 -cfl 0.1 -ms 3 -cgt 1e-14"),
        Arguments.of(
            2, "-m meshes/turned_hex.mesh -p 0 -rs 0 -ok 3 -ot 2 -cfl 0.1 -ms 1 -cgt 1e-14"));
  }

  @ParameterizedTest
  @MethodSource("runs")
  void vtkFindsTheSolutionInsideZones(int ranks, String flags)
      throws IOException, InterruptedException {
    assumeTrue(
        Files.exists(Path.of(PYTHON))
            && Run.process(Map.of(), List.of(PYTHON, "-c", "import vtkmodules")).status() == 0,
        "python3-vtk9 is not installed");
    Run.onRanks(ranks, flags + into() + "--paraview").succeeded();
    Run read =
        Run.process(
                Map.of(),
                Run.split(
                    PYTHON
                        + " src/test/resources/rankine/cli/read_series.py '"
                        + prefix()
                        + ".pvd' "
                        + INSIDE[0]
                        + " "
                        + INSIDE[1]
                        + " "
                        + INSIDE[2]))
            .succeeded();
    assertEquals("", read.err());
    Map<Long, double[]> cells =
        read.out()
            .lines()
            .map(line -> Text.words(line).stream().mapToDouble(Double::parseDouble).toArray())
            .collect(Collectors.toMap(row -> (long) row[0], row -> row));
    Solution solution = Solution.of(flags);
    assertEquals(solution.spaces().zoneCount(), cells.size());
    assertEquals(Math.min(ranks, 2), cells.values().stream().map(row -> row[1]).distinct().count());
    double[] corner = new double[3];
    for (int zone = 0; zone < cells.size(); zone++) {
      double[] row = Objects.requireNonNull(cells.get(solution.spaces().globalZone(zone)));
      assertArrayEquals(
          solution.at(solution.position(), zone, INSIDE), Arrays.copyOfRange(row, 2, 5), 1e-10);
      assertArrayEquals(
          solution.at(solution.velocity(), zone, INSIDE), Arrays.copyOfRange(row, 5, 8), 1e-10);
      assertEquals(solution.at(solution.density(), zone, INSIDE), row[8], 1e-9);
      assertEquals(solution.at(solution.energy(), zone, INSIDE), row[9], 1e-9);
      assertEquals(
          solution.materials().get(zone).pressure(1, 1)
              * solution.at(solution.density(), zone, corner)
              * solution.at(solution.energy(), zone, corner),
          row[10],
          1e-8);
    }
  }

  @ParameterizedTest
  @MethodSource("runs")
  void printedMeshIsTheMovedMesh(int ranks, String flags) throws IOException {
    String files = prefix() + "_" + Solution.step(Run.onRanks(ranks, flags + into() + "-print"));
    BaseMesh mesh = MeshReader.open(Path.of(files + "_mesh"), Machines.SILENT).mesh();
    double[] energy = Solution.values(Path.of(files + "_e"));
    Solution solution = Solution.of(flags);
    Spaces spaces = solution.spaces();
    assertEquals(spaces.zoneCount(), mesh.zoneCount());
    assertEquals(spaces.rows() * spaces.dimension(), Solution.values(Path.of(files + "_v")).length);
    double[][] nodes = spaces.element().localPoints();
    for (int zone = 0; zone < spaces.zoneCount(); zone++) {
      int number = (int) spaces.globalZone(zone);
      double[] image = new double[mesh.dimension()];
      mesh.position(number, Arrays.copyOf(INSIDE, image.length), image);
      assertArrayEquals(
          solution.at(solution.position(), zone, INSIDE), Arrays.copyOf(image, 3), 1e-10);
      for (int face = 0; face < spaces.mesh().facesPerZone(); face++) {
        assertEquals(
            spaces.mesh().boundaryAttribute(number, face), mesh.boundaryAttribute(number, face));
      }
      for (int node = 0; node < nodes.length; node++) {
        assertEquals(
            solution.at(solution.energy(), zone, nodes[node]),
            energy[number * nodes.length + node],
            1e-9);
      }
    }
  }

  @Test
  void visitGetsOneDomainFromTheRanksOfAHost() throws IOException {
    Run.onRanks(3, "-dim 1 -p 2 -rs 0 -rp 2 -tf 1e-4 -visit" + into()).succeeded();
    JsonObject main =
        JsonParser.parseString(Files.readString(Path.of(prefix() + "_000001.mfem_root")))
            .getAsJsonObject()
            .getAsJsonObject("dsets")
            .getAsJsonObject("main");
    assertEquals(1, main.get("domains").getAsInt());
    assertEquals(
        Set.of("Density", "Velocity", "Specific Internal Energy", "Pressure", "Material"),
        main.getAsJsonObject("fields").keySet());
    String density =
        main.getAsJsonObject("fields").getAsJsonObject("Density").get("path").getAsString();
    String mesh = main.getAsJsonObject("mesh").get("path").getAsString();
    double mass = 0;
    double[] values = Solution.values(prefix().resolveSibling(Text.format(density, 0)));
    double[] ends = Solution.values(prefix().resolveSibling(Text.format(mesh, 0)));
    for (int zone = 0; zone < 8; zone++) {
      mass += (ends[zone + 1] - ends[zone]) * (values[2 * zone] + values[2 * zone + 1]) / 2;
    }
    assertEquals(0.55, mass, 1e-3);
  }

  @Test
  @Timeout(120)
  void streamsToAViewerWhatItPrints() throws IOException {
    try (ServerSocket viewer = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
      // So little is sent that it fits the sockets' buffers.
      Run.onRanks(
              2,
              "-dim 2 -rs 0 -p 0 -tf 1e-4 -print -vis --vis-host "
                  + viewer.getInetAddress().getHostAddress()
                  + " --vis-port "
                  + viewer.getLocalPort()
                  + into())
          .succeeded();
      viewer.setSoTimeout(10_000);
      for (String field : List.of("rho", "v", "e", "p")) {
        try (Socket window = viewer.accept()) {
          String stream =
              new String(window.getInputStream().readAllBytes(), StandardCharsets.US_ASCII);
          assertEquals(
              frame(0, field) + frame(1, field),
              stream.replaceFirst("window_title '.+'\nwindow_geometry .+\nkeys .+\n", ""));
          assertTrue(stream.contains("window_title"));
        }
      }
    }
  }

  private String frame(int step, String field) throws IOException {
    String files = prefix() + "_" + step + "_";
    return "solution\n"
        + Files.readString(Path.of(files + "mesh"))
        + Files.readString(Path.of(files + field));
  }

  @Test
  void warnsOnceWithoutAViewer() throws IOException {
    // The port is this test's own, and nothing listens on it.
    try (Socket reserved = new Socket()) {
      reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      Run run =
          Run.onRanks(
                  2,
                  SEDOV
                      + Solution.QUICK
                      + "-vs 1 -vis --vis-host "
                      + reserved.getLocalAddress().getHostAddress()
                      + " --vis-port "
                      + reserved.getLocalPort())
              .succeeded();
      assertEquals(1, run.out().lines().filter(line -> line.startsWith("Warning: GLVis")).count());
    }
  }

  @Test
  void outputChangesNoBitAndARestartExtendsTheSeries() throws IOException {
    Path plain = folder.resolve("plain");
    Path busy = folder.resolve("busy");
    String all =
        into()
            + "-vs 2 --paraview -visit -print --history "
            + folder.resolve("h.csv")
            + " --checkpoint "
            + busy;
    long steps =
        Solution.step(Run.of(SEDOV + Solution.QUICK + "-ms 30 -vs 2 --checkpoint " + plain));
    Run.of(SEDOV + all + " -ms 30").succeeded();
    // Only the section that marks the frames differs: 64 bytes and their checksum.
    byte[] one = Files.readAllBytes(plain);
    byte[] other = Files.readAllBytes(busy);
    int after = Arrays.mismatch(one, other) + 68;
    assertEquals(-1, Arrays.mismatch(one, after, one.length, other, after, other.length));
    Run.of(SEDOV + Solution.QUICK + "--checkpoint " + plain).succeeded();
    Run.of("--restart " + plain + all + " -ms 30").succeeded();
    List<Double> times =
        Pattern.compile("timestep=\"([^\"]+)")
            .matcher(Files.readString(Path.of(prefix() + ".pvd")))
            .results()
            .map(found -> Double.valueOf(found.group(1)))
            .toList();
    assertEquals(times.stream().sorted().distinct().toList(), times);
    assertEquals(0.0, times.getFirst());
    assertTrue(times.size() > steps / 2);
  }

  @Test
  void theMemoryEstimateCountsOutput() {
    ToDoubleFunction<String> heap =
        flags ->
            Job.of(SolveCommand.parser().parse(Text.words("-rs 5 " + flags)), 64, Machines.SILENT)
                .memory(64)
                .heap();
    double[] bytes =
        Stream.of("", "--checkpoint c", "--paraview", "-visit", "-print")
            .mapToDouble(heap)
            .toArray();
    assertArrayEquals(Arrays.stream(bytes).sorted().distinct().toArray(), bytes);
    assertTrue(
        bytes[4] > bytes[0] + 64 * 64 * 64 * 27 * 6 * Double.BYTES,
        "rank 0 holds every zone's nodes");
  }

  @Test
  void historyAddsUp() throws IOException {
    Path file = folder.resolve("deep/history.csv");
    Path json = folder.resolve("run.json");
    long steps =
        Solution.step(
            Run.onRanks(
                2,
                "-dim 2 -rs 1 -s 7 -cgt 1e-14 -tf 0.05 --history "
                    + file
                    + " --json "
                    + json
                    + Solution.QUICK));
    assertEquals(
        "step,t,dt,kinetic_energy,internal_energy,total_energy,cg_iterations",
        Files.readAllLines(file).getFirst());
    List<double[]> rows = Solution.rows(file);
    assertEquals(steps + 1, rows.size());
    for (int step = 0; step <= steps; step++) {
      double[] row = rows.get(step);
      assertEquals(step, row[0]);
      assertEquals(step > 0, row[3] > 0, "the gas starts at rest");
      assertEquals(0.25, row[3] + row[4], 1e-12, "RK2Avg conserves the quadrant's energy");
      assertEquals(0.25, row[5], 1e-12);
    }
    assertEquals(0.05, rows.getLast()[1], 1e-16);
    double counted =
        JsonParser.parseString(Files.readString(json))
            .getAsJsonObject()
            .getAsJsonObject("figures_of_merit")
            .get("cg_iterations")
            .getAsDouble();
    assertEquals(2 * counted, rows.stream().mapToDouble(row -> row[6]).sum(), 1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--paraview -k",
        "--png -k",
        "-print -k",
        "-visit -k",
        "--history",
        "--checkpoint"
      })
  void refusesAnUnwritablePathBeforeTheRun(String flag) throws IOException {
    Path file = Files.createFile(folder.resolve("file"));
    Run run = Run.onRanks(2, SEDOV + Solution.QUICK + flag + " " + file.resolve("below"));
    run.failed(2, Run.split(flag).getFirst() + " cannot write", "writable folder");
    assertEquals("", run.out());
  }
}
