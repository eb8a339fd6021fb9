package rankine.hydro.contact;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.cli.Run;
import rankine.comm.SingleProcess;
import rankine.comm.shared.ThreadWorld;
import rankine.hydro.CaseRun;
import rankine.hydro.Clock;
import rankine.hydro.Solution;
import rankine.linalg.Machines;
import rankine.linalg.Vector;
import rankine.support.RunFailedException;

/** Free surfaces that cross end a run, and those that only touch, turn or part do not. */
class SurfaceWatchTest {
  private static final String METAL =
      """
      material.metal = { eos = 'mie_gruneisen', rho0 = 1, c0 = 1, s = 1.5, gamma0 = 2, shear_modulus = 0.5 }
      boundary = [{ type = 'free' }]
      """;

  @TempDir Path folder;

  /** Two unit blocks of one zone each, the second from x = 1 + gap on, and shifted along y. */
  private String blocks(int dimension, double gap, double shift, String velocity)
      throws IOException {
    StringBuilder text =
        new StringBuilder("MFEM mesh v1.0\ndimension\n" + dimension + "\nelements\n2\n");
    int corners = 1 << dimension;
    int[] order = {0, 1, 3, 2, 4, 5, 7, 6};
    for (int block = 0; block < 2; block++) {
      text.append("1 ").append(2 * dimension - 1);
      for (int corner = 0; corner < corners; corner++) {
        text.append(' ').append(block * corners + order[corner]);
      }
      text.append('\n');
    }
    text.append("boundary\n0\nvertices\n").append(2 * corners).append('\n').append(dimension);
    for (int vertex = 0; vertex < 2 * corners; vertex++) {
      double[] start = vertex < corners ? new double[3] : new double[] {1 + gap, shift, 0};
      text.append('\n');
      for (int axis = 0; axis < dimension; axis++) {
        text.append(start[axis] + (((vertex % corners) >> axis) & 1)).append(' ');
      }
    }
    Path mesh = Files.writeString(Files.createTempFile(folder, "blocks", ".mesh"), text + "\n");
    return CaseRun.flag(
            folder,
            METAL
                + """
                mesh = { file = '%s', refine = 1 }
                run.final_time = 4
                region = [{ material = 'metal', density = 1, pressure = 0 },
                  { where = 'x < 1', material = 'metal', density = 1, pressure = 0, velocity = %s }]
                """
                    .formatted(mesh, velocity))
        + Solution.QUICK;
  }

  private static double time(Run run) {
    run.failed(1, "free surfaces pass through each other at");
    return Double.parseDouble(run.err().replaceFirst("(?s).*from about t = (\\S+) on.*", "$1"));
  }

  /** A tenth of a zone may overlap. The fast block is through the other within a look. */
  @ParameterizedTest
  @CsvSource({"1, 1, 0, 0.5", "2, 1, 0, 0.5", "2, 3, 0.7, 20", "3, 2, 0, 0.5", "3, 1, 0.7, 20"})
  void blocksThatCollideEndTheRun(int dimension, int ranks, double shift, double speed)
      throws IOException {
    String flags = blocks(dimension, 0.5, shift, "[" + speed + ", 0".repeat(dimension - 1) + "]");
    assertEquals(0.525 / speed, time(Run.onRanks(ranks, flags)), 0.025 / speed);
  }

  @ParameterizedTest
  @CsvSource({"0.5, 1.001, '[1, 0, 0]'", "1e-4, 0.3, '[0, 0.3, 0.1]'", "0.01, 0, '[-1, 0, 0]'"})
  void blocksThatMissOrSlideOrPartDoNot(double gap, double shift, String velocity)
      throws IOException {
    Run.onRanks(2, blocks(3, gap, shift, velocity)).succeeded();
  }

  private String ring(String mesh, String transform, String velocity) {
    return CaseRun.flag(
            folder,
            METAL
                + """
                %s
                mesh.transform = %s
                run.final_time = 0.3
                region = [{ material = 'metal', density = 1, pressure = 0, velocity = %s }]
                """
                    .formatted(mesh, transform, velocity))
        + Solution.QUICK;
  }

  /** The ends start 0.1 apart, and close at the speed 1. */
  @ParameterizedTest
  @ValueSource(strings = {"quad", "tri", "tet"})
  void theEndsOfASplitRingEndTheRun(String type) throws IOException {
    Path mesh =
        Files.writeString(
            folder.resolve("ring.mesh"),
            "MFEM INLINE mesh v1.0 type = "
                + type
                + " nx = 1 ny = 32 nz = 1 sx = 0.2 sy = "
                + (2 * Math.PI - 0.1)
                + " sz = 0.2");
    boolean solid = type.equals("tet");
    String flags =
        ring(
            "mesh.file = '" + mesh + "'",
            "['(1 + x) * cos(y + 0.05)', '(1 + x) * sin(y + 0.05)'" + (solid ? ", 'z']" : "]"),
            "[0, '0.5 * (x > 0) * (1 - 2 * (y > 0)) * x / sqrt(x^2 + y^2)'"
                + (solid ? ", 0]" : "]"));
    assertEquals(0.11, time(Run.onRanks(2, flags)), 0.01);
  }

  /** Quadrilaterals, each as x and y of its corners in turn. In 3D they are one unit thick. */
  private String quads(int dimension, String rest, double[]... quads) throws IOException {
    List<String> vertices = new ArrayList<>();
    StringBuilder zones = new StringBuilder();
    for (double[] quad : quads) {
      zones.append("1 ").append(2 * dimension - 1);
      for (int corner = 0; corner < 1 << dimension; corner++) {
        String vertex =
            quad[corner % 4 * 2]
                + " "
                + quad[corner % 4 * 2 + 1]
                + (dimension == 3 ? " " + corner / 4 : "");
        if (!vertices.contains(vertex)) {
          vertices.add(vertex);
        }
        zones.append(' ').append(vertices.indexOf(vertex));
      }
      zones.append('\n');
    }
    Path mesh =
        Files.writeString(
            Files.createTempFile(folder, "quads", ".mesh"),
            "MFEM mesh v1.0\ndimension\n%d\nelements\n%d\n%sboundary\n0\nvertices\n%d\n%d\n%s\n"
                .formatted(
                    dimension,
                    quads.length,
                    zones,
                    vertices.size(),
                    dimension,
                    String.join("\n", vertices)));
    return CaseRun.flag(folder, METAL + "mesh.file = '" + mesh + "'\n" + rest) + Solution.QUICK;
  }

  private static String moving(int dimension, double end, String alongX, String alongY) {
    return "run.final_time = %s\nregion = [{ material = 'metal', density = 1, pressure = 0, velocity = ['%s', '%s'%s] }]\n"
        .formatted(end, alongX, alongY, dimension == 3 ? ", 0" : "");
  }

  private static double[] rectangle(double x, double y, double width) {
    return new double[] {x, y, x + width, y, x + width, y + 1, x, y + 1};
  }

  /** Over a floor with the period 6 fly two blocks, which are 2 apart both ways. */
  private String overAFloor(int dimension, String alongX) throws IOException {
    return quads(
            dimension,
            moving(dimension, 3, alongX, "0"),
            rectangle(0, 0, 3),
            rectangle(3, 0, 3),
            rectangle(1, 2, 1),
            rectangle(4, 2, 1))
        + " --periodic x -rs 1";
  }

  /** In the last row, all has moved on by several periods when they meet. */
  @ParameterizedTest
  @CsvSource({"2, 1, 0", "2, 4, 0", "3, 1, 0", "3, 3, 0", "2, 2, 10"})
  void blocksThatCollideThroughASeamEndTheRun(int dimension, int ranks, double wind)
      throws IOException {
    String flags = overAFloor(dimension, wind + " - (y > 1.5) * (x < 3)");
    assertEquals(2.015, time(Run.onRanks(ranks, flags)), 0.02);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void blocksMayPassASeamTogether(int ranks) throws IOException {
    Run.onRanks(ranks, overAFloor(2, "5 * (y > 1.5)")).succeeded();
  }

  /** Four zones round a point, with a notch of 0.2 between two of them. Its jaws are unlike. */
  private String notch(int dimension, double speed) throws IOException {
    return quads(
        dimension,
        moving(dimension, 0.06, "0", speed + " * max(x, 0) * (1 - 2 * (y > 0))"),
        new double[] {0, 0, 1, 0.1, 1, 1, 0, 1},
        new double[] {0, 0, 0, -1, 0.8, -1, 0.8, -0.08},
        rectangle(-1, 0, 1),
        rectangle(-1, -1, 1));
  }

  /** The jaws meet at t = 0.1 / 4, and the probes, 0.045 deep, at about 0.032. */
  @ParameterizedTest
  @CsvSource({"2, 1, 2", "2, 4, 2", "2, 1, 3", "3, 1, 2", "3, 4, 2"})
  void aNotchThatClosesLikeAHingeEndsTheRun(int dimension, int ranks, int degree)
      throws IOException {
    String flags = notch(dimension, 4) + " -ok " + degree + " -ot " + (degree - 1);
    assertEquals(0.032, time(Run.onRanks(ranks, flags)), 0.003);
  }

  @ParameterizedTest
  @ValueSource(doubles = {-4, 1.5})
  void aNotchMayOpenOrNarrow(double speed) throws IOException {
    Run.of(notch(2, speed)).succeeded();
  }

  /** Slow faces across a narrow gap use up their leeway long before any other would. */
  @ParameterizedTest
  @CsvSource({"1, 0", "3, 0", "2, 0.7"})
  void aRunEndsWithinALookOfItsCrossing(int ranks, double shift) throws IOException {
    String flags = blocks(2, 0.002, shift, "[0.001, 0]") + " -tf 40";
    Clock end =
        ThreadWorld.run(
                ranks,
                comm ->
                    CaseRun.built(
                        "cpu1",
                        comm,
                        flags,
                        simulation -> {
                          assertThrows(RunFailedException.class, simulation::run);
                          return simulation.clock();
                        }))
            .getFirst();
    // The gap closes at t = 2, and the probes at the corners lie 0.0025 deep.
    assertEquals(4.5 + 12.5 * end.dt(), end.time(), 13 * end.dt());
  }

  /** The searches of a run, as a share of its looks. */
  private static double searchShare(String device, String flags) {
    return CaseRun.built(
        device,
        new SingleProcess(),
        flags,
        simulation -> {
          Vector position = simulation.state().position();
          SurfaceWatch watch =
              new SurfaceWatch(simulation.spaces(), simulation.settings().problem(), position);
          simulation.run(
              (_, _, _) ->
                  watch.demandApart(
                      simulation.readOnlyState().position(), simulation.clock(), false));
          return 25.0 * watch.searches() / simulation.clock().step();
        });
  }

  /** It rings while it flies a hundred times its length. */
  private String flyingBlock() {
    return CaseRun.flag(
        folder,
        METAL
            + "mesh.box = { low = [0, 0], high = [1, 1], zones = [3, 3] }\n"
            + moving(2, 20, "5 + 0.03 * x", "0.03 * y"));
  }

  @Test
  void theHostRarelySearchesWhereNothingIsNear() {
    assertEquals(0, searchShare("cpu1", flyingBlock()), 0.15);
  }

  @Tag("gpu")
  @Test
  void aGpuFindsTheCrossingsToo() throws IOException {
    Machines.assumeGpu();
    String flags = blocks(3, 0.5, 0, "[0.5, 0, 0]").replace(Solution.QUICK, " -d cuda -tf 20");
    assertEquals(1.05, time(Run.of(flags)), 0.05);
    flags = overAFloor(3, "-(y > 1.5) * (x < 3)").replace(Solution.QUICK, " -d cuda ");
    assertEquals(2.015, time(Run.of(flags)), 0.02);
    assertEquals(0.032, time(Run.of(notch(2, 4).replace(Solution.QUICK, " -d cuda "))), 0.003);
    assertEquals(0, searchShare("cuda", flyingBlock()), 0.15);
  }

  @Test
  void aThinRingMaySpinAndSwell() {
    Run.of(
            ring(
                    "mesh.box = { low = [1, 0.1], high = [1.03, 6.1], zones = [3, 12] }",
                    "['x * cos(y)', 'x * sin(y)']",
                    "['0.2 * x - 0.4 * y', '0.2 * y + 0.4 * x']")
                + "-tf 1")
        .succeeded();
  }

  @Test
  void noCheckpointHoldsACrossing() throws IOException {
    Path file = folder.resolve("saved");
    String flags = blocks(2, 0.5, 0, "[0.5, 0]");
    Run.of(flags + "--checkpoint " + file + " --checkpoint-every 1")
        .failed(1, "pass through", "no new checkpoint");
    assertEquals(1.05, time(Run.of("--restart " + file + Solution.QUICK)), 0.05);
  }
}
