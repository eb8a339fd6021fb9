package rankine.hydro;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.cli.Run;
import rankine.comm.SingleProcess;
import rankine.comm.shared.ThreadWorld;
import rankine.linalg.Machines;
import rankine.support.Text;

/** Cases against the built-in problems, exact solutions and conservation laws. */
class CaseTest {
  private static final String STILL = "[[region]]\nmaterial = 'gas'\ndensity = 1\npressure = 1\n";
  private static final String TURN_2D =
      "transform = ['cos(pi/6)*x - sin(pi/6)*y', 'sin(pi/6)*x + cos(pi/6)*y']";

  /** By 30 degrees about z, and then about x. */
  private static final String TURN_3D =
      "transform = ['cos(pi/6)*x - y/2', 'cos(pi/6)*(x/2 + cos(pi/6)*y) - z/2', '(x/2 + cos(pi/6)*y)/2 + cos(pi/6)*z']";

  @TempDir Path folder;

  private String file(String text) {
    return CaseRun.flag(folder, text);
  }

  private static String box(int dimension, int zones) {
    return Text.format(
        "[mesh]\nbox = { low = %s, high = %s, zones = %s }\n",
        Collections.nCopies(dimension, 0),
        Collections.nCopies(dimension, 1),
        Collections.nCopies(dimension, zones));
  }

  private String sedov(int dimension, String transform) {
    return file(
        box(dimension, 2)
            + transform
            + "\n[run]\nviscosity = 'standard'\nfinal_time = 0.6"
            + CaseRun.GAS
            + STILL.replace("pressure = 1", "pressure = 0")
            + Text.format(
                "[[blast]]\nposition = %s\nenergy = '1/2^%d'",
                Collections.nCopies(dimension, 0), dimension)
            + CaseRun.SLIP);
  }

  @Test
  void sodMatchesItsNumber() {
    String sod =
        file(
            box(2, 2)
                + "[run]\nviscosity = 'standard'\nfinal_time = 0.2"
                + CaseRun.GAS
                + STILL
                + STILL.replace("= 1", "= 0.1")
                + "half_space = { point = [0.5, 0], toward = [1, 0] }"
                + CaseRun.SLIP);
    CaseRun.of(sod + "-rs 1 -cgt 1e-14")
        .assertMatches(CaseRun.of("-p 2 -dim 2 -rs 1 -tf 0.2 -cgt 1e-14"), 1e-10);
  }

  @Test
  void theTriplePointMatchesItsNumber() {
    String triple =
        file(
            """
        mesh.box = { low = [0, 0], high = [7, 3], zones = [7, 2] }
        run = { final_time = 1, viscosity = 'standard' }
            material.a = { eos = 'ideal_gas', gamma = 1.5 }
        material.b = { eos = 'ideal_gas', gamma = 1.4 }
        boundary = [{ type = 'slip' }]
        region = [
          { material = 'a', density = 1, pressure = 1 },
          { box = { low = [1, 0], high = [7, 1.5] }, material = 'b', density = 1, pressure = 0.1 },
          { box = { low = [1, 1.5], high = [7, 3] }, material = 'a', density = 0.125, pressure = 0.1 },
        ]
        """);
    CaseRun.of(triple + "-cgt 1e-14")
        .assertMatches(CaseRun.of("-p 3 -dim 2 -nx 7 -Sx 7 -Sy 3 -rs 0 -tf 1 -cgt 1e-14"), 1e-10);
  }

  @ParameterizedTest
  @CsvSource({
    "2, -rs 1 -tf 0.3",
    "3, -rs 0 -ms 20",
    "2, -rs 1 -ms 20 -fa",
    "2, -rs 1 -ms 20 -ok 3 -ot 2 --solver fast"
  })
  void sedovMatchesItsNumberHoweverItIsTurned(int dimension, String size) {
    String flags = size + " -cgt 1e-14";
    CaseRun numbered = CaseRun.of("-p 1 -dim " + dimension + " " + flags);
    CaseRun straight = CaseRun.of(sedov(dimension, "") + flags);
    CaseRun turned = CaseRun.of(sedov(dimension, dimension == 2 ? TURN_2D : TURN_3D) + flags);

    straight.assertMatches(numbered, 1e-10);
    turned.assertMatches(numbered, 1e-8);
  }

  @ParameterizedTest
  @CsvSource({"obstacles.msh, ''", "cylinder.msh, ''", "notch.msh, -ok 1 -ot 0", "step.msh, ''"})
  void gasAtRestStaysAtRestWithinCurvedWalls(String mesh, String flags) {
    CaseRun run =
        CaseRun.of(
            file(
                    "mesh.file = '"
                        + Path.of("meshes", mesh).toAbsolutePath()
                        + "'\nrun.final_time = 1"
                        + CaseRun.GAS
                        + STILL
                        + CaseRun.SLIP)
                + "-ms 0 -s 7 "
                + flags);
    assertEquals(0, run.topSpeed(), 1e-12);
  }

  @Test
  void gasInADiscStaysAtRest() {
    String disc =
        "mesh.file = '"
            + Path.of("meshes/disc.msh").toAbsolutePath()
            + "'\nrun.final_time = 1"
            + CaseRun.GAS
            + CaseRun.SLIP
            + STILL;
    assertEquals(0, CaseRun.of(file(disc)).topSpeed(), 1e-12);
  }

  /** Rigid rotation at unit rate, held by the pressure; the wall is at radius 1. */
  private String spinningDisc() {
    return file(
        "mesh.file = '"
            + Path.of("meshes/disc.msh").toAbsolutePath()
            + "'\n[run]\nfinal_time = 1\nviscosity = 'none'"
            + CaseRun.GAS
            + CaseRun.SLIP
            + STILL.replace("pressure = 1", "pressure = '1 + (x^2 + y^2)/2'")
            + "velocity = ['-y', 'x']");
  }

  @ParameterizedTest
  @CsvSource({"1, -s 4, 1e-6", "3, -s 7, 1e-11", "2, -s 7 -fa, 1e-11"})
  void gasThatTurnsInADiscStaysInside(int ranks, String flags, double imbalance) {
    CaseRun run = CaseRun.onRanks(ranks, spinningDisc() + "-cgt 1e-13 " + flags);
    // Along their first tangents, the nodes would have reached the radius √2.
    assertEquals(1, run.greatestRadius(), 1e-3);
    assertEquals(1, run.topSpeed(), 2e-2);
    assertEquals(0, run.imbalance(), imbalance);
  }

  /** Half a ring with flat ends, so that nodes slide along curved faces and curved edges. */
  private String bend(int dimension) {
    return file(
        box(dimension, 3)
            + "transform = ['(1 + x)/2 * cos(y)', '(1 + x)/2 * sin(y)'"
            + (dimension == 3 ? ", 'z/2']" : "]")
            + "\n[run]\nfinal_time = 0.1\nscheme = 'rk2avg'\ncg_tolerance = 1e-14"
            + CaseRun.GAS
            + CaseRun.SLIP
            + STILL.replace("pressure = 1", "pressure = '5 - 4*atan2(y, x)'"));
  }

  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({"2, cpu1, 3", "3, cpu1, 3", "2, cuda, 1", "3, cuda, 1"})
  void gasFollowsABendOnAnyMachine(int dimension, String device, int ranks) {
    if (device.equals("cuda")) {
      Machines.assumeGpu();
    }
    String line = bend(dimension);
    CaseRun one = CaseRun.of(line);
    assertTrue(one.topSpeed() > 0.3);
    assertEquals(1, one.greatestRadius(), 1e-4);
    assertEquals(0, one.imbalance(), 1e-11);
    ThreadWorld.run(ranks, comm -> CaseRun.on(device, comm, line))
        .getFirst()
        .assertMatches(one, 1e-9);
  }

  private static void assertConverges(
      String flags, List<String> sizes, ToDoubleFunction<double[]> exact, double bound) {
    double[] errors =
        sizes.stream()
            .mapToDouble(
                size -> CaseRun.of("--case meshes/" + flags + " " + size).densityError(exact))
            .toArray();
    for (int i = 1; i < errors.length; i++) {
      assertTrue(errors[i] < 0.75 * errors[i - 1], Arrays.toString(errors));
    }
    assertTrue(errors[errors.length - 1] < bound, Arrays.toString(errors));
  }

  @Test
  void nohConverges() {
    assertConverges(
        "noh.toml -s 7 -cgt 1e-4",
        List.of("-rs 0", "-rs 1"),
        x -> Math.hypot(x[0], x[1]) < 0.2 ? 16 : 1 + 0.6 / Math.hypot(x[0], x[1]),
        0.4);
  }

  @Test
  void saltzmanConverges() {
    assertConverges(
        "saltzman.toml -nx 10 -ny 1 -cgt 1e-6 -cfl 0.5",
        List.of("-rs 0", "-rs 1"),
        x -> x[0] < 0.8 ? 4 : 1,
        0.2);
  }

  @Test
  void theWaterAirTubeConverges() {
    double sound = Math.sqrt(4.4 * 1.6e9 / 1000);
    DoubleUnaryOperator water = p -> 2 * sound / 3.4 * (1 - Math.pow((p + 6e8) / 1.6e9, 3.4 / 8.8));
    DoubleUnaryOperator flux = p -> Math.sqrt(50 * (2.4 * p + 0.4 * 1e5) / 2);
    double middle = 1e5;
    for (double step = 5e8; step > 1e-3; step /= 2) {
      double next = middle + step;
      middle = water.applyAsDouble(next) > (next - 1e5) / flux.applyAsDouble(next) ? next : middle;
    }
    double contact = water.applyAsDouble(middle);
    double shock = flux.applyAsDouble(middle) / 50;
    assertEquals(14.19e6, middle, 1e4);
    assertEquals(482.6, contact, 0.1);
    assertConverges(
        "water-air.toml",
        List.of("-rs 1", "-rs 3"),
        x -> {
          double speed = (x[0] - 0.7) / 2.2e-4;
          double velocity = Math.clamp(2 * (sound + speed) / 5.4, 0, contact);
          return speed < contact
              ? 1000 * Math.pow(1 - 1.7 * velocity / sound, 2 / 3.4)
              : speed < shock ? 50 * shock / (shock - contact) : 50;
        },
        0.04);
  }

  /** Two laws, a graded density, a blast off the vertices, gravity and all kinds of boundary. */
  private String everything(int dimension, String transform) {
    String z = dimension == 3 ? ", 0.3" : "";
    return file(
        "gravity = [0.3, -1"
            + z
            + "]\n"
            + box(dimension, 6 - dimension)
            + transform
            + "\n[run]\nfinal_time = 0.05\nscheme = 'rk2avg'\ncg_tolerance = 1e-14"
            + CaseRun.GAS
            + CaseRun.SLIP
            + STILL
            + """
        [material.water]
        eos = 'stiffened_gas'
        gamma = 4.4
        p_inf = 2
        [[region]]
        sphere = { center = [0.3, 0.6_Z], radius = 0.4 }
        material = 'water'
        density = '3 + exp(x * y)'
        specific_energy = 1
        velocity = ['y', 0_Z]
        [[blast]]
        position = [0.2, 0.45_Z]
        energy = 0.1
        [[boundary]]
        attribute = 'x_low'
        type = 'piston'
        velocity = [0.5, 0.2_Z]
        [[boundary]]
        attribute = 'y_high'
        type = 'pressure'
        pressure = 2
        [[boundary]]
        attribute = 2
        type = 'fixed'
        """
                .replace("_Z", z));
  }

  @ParameterizedTest
  @CsvSource({"2, false, ''", "2, true, ''", "2, true, -fa", "3, true, ''"})
  void theWorkClosesTheEnergyBalanceOnAnyRanks(int dimension, boolean turned, String flags) {
    String line =
        everything(dimension, !turned ? "" : dimension == 2 ? TURN_2D : TURN_3D)
            + "-tf 0.02 "
            + flags;
    CaseRun one = CaseRun.of(line);
    CaseRun three = CaseRun.onRanks(3, line);
    assertTrue(
        Math.abs(one.work().boundaries()) > 1e-3 && Math.abs(one.work().gravity()) > 1e-5,
        one.work().toString());
    assertEquals(0, one.imbalance(), 1e-11);
    assertEquals(0, three.imbalance(), 1e-11);
    three.assertMatches(one, 1e-9);
  }

  @Test
  void paddedBatchesAndOtherSchemesCountTheWorkToo() {
    String line = everything(2, TURN_2D) + "-s 4 -nx 5 -ny 3";
    CaseRun wide = CaseRun.on("cpu4", new SingleProcess(), line);
    wide.assertMatches(CaseRun.of(line), 1e-9);
    assertEquals(0, wide.imbalance(), 1e-5);
  }

  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({"2, ''", "3, ''", "2, -fa", "3, --solver fast"})
  void theGpuAgrees(int dimension, String flags) {
    Machines.assumeGpu();
    String line = everything(dimension, dimension == 2 ? TURN_2D : TURN_3D) + flags;
    CaseRun gpu = CaseRun.on("cuda", new SingleProcess(), line);
    gpu.assertMatches(CaseRun.of(line), 1e-9);
    assertEquals(0, gpu.imbalance(), 1e-11);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "meshes/cube01_tet.mesh",
        "data/square01_tri.mesh",
        "meshes/notch.msh",
        "data/segment01.mesh"
      })
  void anEqualPressureOutsideHoldsTheGas(String mesh) {
    String outside =
        "mesh.file = '"
            + Path.of(mesh).toAbsolutePath()
            + "'\nrun.final_time = 0.01"
            + CaseRun.GAS
            + STILL
            + "[[boundary]]\ntype = 'pressure'\npressure = ";
    assertEquals(0, CaseRun.of(file(outside + 1)).topSpeed(), 1e-12);
    assertTrue(CaseRun.of(file(outside + 2)).work().boundaries() > 1e-5);
  }

  @Test
  void hypreRefusesSlantedWalls() {
    Machines.assumeHypre();
    Run.of(sedov(2, TURN_2D) + "-fa --solver hypre").failed(2, "slip walls along the axes");
  }

  @Test
  void aBlastAnywhereGivesItsEnergy() {
    String tetrahedra =
        "mesh.file = '" + Path.of("meshes/cube01_tet.mesh").toAbsolutePath() + "'\n";
    for (String mesh : List.of(box(3, 2), tetrahedra)) {
      String blast = "[[blast]]\nposition = [0.3, 0.5, 1]\nenergy = 3";
      assertEquals(
          2.5 + 3,
          CaseRun.of(
                  file(
                          "run.final_time = 1e-4\n"
                              + mesh
                              + CaseRun.GAS
                              + CaseRun.SLIP
                              + STILL
                              + blast)
                      + "-s 7 -cgt 1e-14")
              .energy(),
          1e-11);
    }
  }

  @Test
  void theTutorialRunsWithoutAWarning() {
    Run run = Run.of("--case meshes/obstacles.toml -rs 0 -ms 3" + Solution.QUICK).succeeded();
    assertFalse((run.out() + run.err()).contains("Warning"), run.out());
  }
}
