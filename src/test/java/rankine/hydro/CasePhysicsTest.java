package rankine.hydro;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import rankine.cli.Run;
import rankine.comm.SingleProcess;

/** The limited viscosity, symmetries, laws and varying boundaries, all at once and one by one. */
class CasePhysicsTest {
  private static final String RUN =
      "\n[run]\nfinal_time = 0.03\nviscosity = 'limited'\nscheme = 'rk2avg'\ncfl = 0.25\ncg_tolerance = 1e-14\n";
  private static final String STILL = "\n[[region]]\nmaterial = 'gas'\ndensity = 1\npressure = 1\n";

  @TempDir Path folder;

  private static String vector(int dimension, String... entries) {
    return Arrays.toString(Arrays.copyOf(entries, dimension));
  }

  private static String box(int dimension, String zones) {
    return "[mesh]\nbox = { low = %s, high = %s, zones = %s }\n"
        .formatted(
            vector(dimension, "0", "0", "0"),
            vector(dimension, "1", "1", "1"),
            vector(dimension, zones, zones, zones));
  }

  private static String meshFile(String name) {
    return "[mesh]\nfile = '" + Path.of(name).toAbsolutePath() + "'\n";
  }

  /** A mesh, with the tags of its piston and of its loaded side. */
  record Layout(int dimension, String mesh, int piston, int load) {}

  static Stream<Layout> layouts() {
    String axis = "symmetry = 'axisymmetric'\n";
    return Stream.of(
        new Layout(1, box(1, "9") + "symmetry = 'cylindrical'\ntransform = ['x + 1']", 1, 2),
        new Layout(2, box(2, "3") + axis, 1, 4),
        new Layout(2, box(2, "3") + axis + "transform = ['x + y / 3', 'y * (1 + x^2 / 9)']", 1, 2),
        new Layout(2, meshFile("data/square01_tri.mesh") + "refine = 1\n" + axis, 2, 1),
        new Layout(3, box(3, "2") + "transform = ['x + y / 3', 'y', 'z + x / 4']", 1, 4),
        new Layout(3, meshFile("meshes/cube01_tet.mesh"), 1, 2));
  }

  private String everything(Layout layout) {
    int dimension = layout.dimension();
    return CaseRun.flag(
        folder,
        layout.mesh()
            + RUN
            + """
            [material.gas]
            eos = 'formula'
            pressure = '0.4 * rho * e + 0.1 * rho^1.5'
            [material.solid]
            eos = 'mie_gruneisen'
            rho0 = 2
            c0 = 1
            s = 1.3
            gamma0 = 1.5
            min_pressure = -0.1
            """
            + STILL
            + """
            [[region]]
            material = 'solid'
            half_space = { point = %s, toward = %s }
            density = 2
            pressure = 0.5
            [[boundary]]
            type = 'slip'
            [[boundary]]
            attribute = %d
            type = 'piston'
            velocity = %s
            [[boundary]]
            attribute = %d
            type = 'pressure'
            pressure = '1 + 20 * t + x / 3'
            """
                .formatted(
                    vector(dimension, dimension == 1 ? "1.5" : "0.6", "0", "0"),
                    vector(dimension, "1", "0", "0"),
                    layout.piston(),
                    vector(dimension, "'min(30 * t, 0.4) * (1 + x / 4)'", "'-5 * t'", "0"),
                    layout.load()));
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void everyPathGivesOneAnswerAndClosesItsEnergy(Layout layout) {
    String flags = everything(layout) + "-ms 9 ";
    CaseRun plain = CaseRun.of(flags);
    assertTrue(Math.abs(plain.work().boundaries()) > 1e-6);
    assertEquals(0, plain.imbalance(), 1e-12);
    CaseRun spread = CaseRun.onRanks(3, flags + "-fa");
    spread.assertMatches(plain, 1e-10);
    assertEquals(0, spread.imbalance(), 1e-12);
  }

  @Tag("gpu")
  @ParameterizedTest
  @MethodSource("layouts")
  void aGpuGivesTheSame(Layout layout) {
    for (String assembly : new String[] {"-pa", "-fa"}) {
      String flags = everything(layout) + "-ms 9 " + assembly;
      CaseRun gpu = CaseRun.on("cuda", new SingleProcess(), flags);
      gpu.assertMatches(CaseRun.of(flags), 1e-10);
      assertEquals(0, gpu.imbalance(), 1e-12);
    }
  }

  @Test
  void aRestartGoesOnAlike() {
    String flags = everything(layouts().toList().get(1)) + "-s 4 --min-dt 1e-9" + Solution.QUICK;
    Path saved = folder.resolve("run.ck");
    Run whole = Run.of(flags + " -ms 11").succeeded();
    Run.of(flags + " -ms 5 --checkpoint " + saved).succeeded();
    String rest = "--restart " + saved + " -ms 11" + Solution.QUICK;
    assertEquals(whole.lastStep(), Run.of(rest).succeeded().lastStep());
    assertEquals(whole.lastStep(), Run.onRanks(2, rest).succeeded().lastStep());
  }

  @ParameterizedTest
  @CsvSource({"7, 1e-12", "4, 1e-7"})
  void aPistonFollowsItsFormula(int scheme, double imbalance) {
    CaseRun run =
        CaseRun.of(
            CaseRun.flag(
                    folder,
                    box(1, "8")
                        + RUN
                        + CaseRun.GAS
                        + STILL
                        + CaseRun.SLIP
                        + "[[boundary]]\nattribute = 1\ntype = 'piston'\nvelocity = ['1 + x']")
                + "-s "
                + scheme);
    double place = Arrays.stream(run.fields().position()[0]).min().orElseThrow();
    assertEquals(Math.expm1(0.03), place, 1e-8);
    assertEquals(0, run.imbalance(), imbalance);
  }

  /** The gas is a ball or a cylinder, of radius and length 1. */
  @ParameterizedTest
  @CsvSource({"1, spherical, 4", "1, cylindrical, 3", "2, axisymmetric, 3"})
  void anEqualPressureOutsideHoldsASolidOfRevolution(int dimension, String symmetry, int thirds) {
    CaseRun run =
        CaseRun.of(
            CaseRun.flag(
                folder,
                box(dimension, "3")
                    + "symmetry = '%s'".formatted(symmetry)
                    + RUN
                    + CaseRun.GAS
                    + STILL
                    + "[[boundary]]\ntype = 'pressure'\npressure = 1"));
    double volume = Math.PI * thirds / 3;
    assertEquals(2.5 * volume, run.energy(), 1e-12);
    assertEquals(0, run.topSpeed(), 1e-12);
    assertEquals(0, run.densityError(_ -> 1), 1e-12);
  }

  @Test
  void gasRestsWithinACurvedWallOfRevolution() {
    String nozzle = "symmetry = 'axisymmetric'\ntransform = ['x', 'y * (1 + x^2 / 2)']";
    String text = box(2, "3") + nozzle + RUN + CaseRun.GAS + STILL + CaseRun.SLIP;
    assertEquals(0, CaseRun.of(CaseRun.flag(folder, text)).topSpeed(), 1e-12);
  }

  @Test
  void aRadialFlowIsTheSameOnALineAndAboutTheAxis() {
    String rest =
        RUN.replace("limited", "none") + CaseRun.GAS + STILL + "velocity = %s" + CaseRun.SLIP;
    CaseRun line =
        CaseRun.of(
            CaseRun.flag(
                folder,
                box(1, "6") + "symmetry = 'cylindrical'" + rest.formatted("['-x * (1 - x)']")));
    CaseRun plane =
        CaseRun.of(
            CaseRun.flag(
                folder,
                box(2, "6") + "symmetry = 'axisymmetric'" + rest.formatted("[0, '-y * (1 - y)']")));
    assertEquals(line.topSpeed(), plane.topSpeed(), 1e-6);
    assertEquals(line.energy(), plane.energy(), 1e-12);
  }
}
