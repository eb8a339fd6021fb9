package rankine.io.cases;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.cli.Run;
import rankine.hydro.Solution;
import rankine.linalg.Machines;

/** A case that cannot run is refused, and a run that is going wrong says so. */
class CaseWarningsTest {
  private static final String CRUSH =
      """
      version = 2
      [mesh]
      box = { low = [0], high = [1], zones = [4] }
      [run]
      final_time = 2
      scheme = 'rk2avg'
      [material.gas]
      eos = 'ideal_gas'
      gamma = 1.4
      [[region]]
      material = 'gas'
      density = 1
      pressure = 1
      [[boundary]]
      attribute = 'x_high'
      type = 'slip'
      [[boundary]]
      attribute = 'x_low'
      type = 'piston'
      velocity = [1]
      """;
  private static final String GAS = "eos = 'ideal_gas';gamma = 1.4";

  @TempDir Path folder;

  /** With each text replaced by the next; a semicolon stands for a new line. */
  private String crush(String... edits) throws IOException {
    String text = CRUSH;
    for (int k = 0; k < edits.length; k += 2) {
      String old = edits[k].replace(';', '\n');
      assertTrue(text.contains(old), old);
      text = text.replace(old, edits[k + 1].replace(';', '\n'));
    }
    return "--case " + Files.writeString(folder.resolve("my.toml"), text) + Solution.QUICK + " ";
  }

  private static List<String> warnings(Run run) {
    return (run.out() + run.err()).lines().filter(line -> line.startsWith("Warning")).toList();
  }

  private static void assertWarnsOnce(Run run, String... phrases) {
    List<String> found = warnings(run).stream().filter(line -> line.contains(phrases[0])).toList();
    assertEquals(1, found.size(), run.out() + run.err());
    List.of(phrases)
        .forEach(phrase -> assertTrue(found.getFirst().contains(phrase), found.getFirst()));
  }

  private static void assertEnds(Run run, String... phrases) {
    assertEquals(1, run.status(), run.out() + run.err());
    List.of(phrases).forEach(phrase -> assertTrue(run.err().contains(phrase), run.err()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      [run] | symmetry = 'axisymmetric';[run] | line 4: symmetry needs a 2D mesh
      [run] | symmetry = 'spheric';[run] | Did you mean spherical?
      [run] | symmetry = 'spherical';transform = ['x - 0.5'];[run] | reaches x = -0.5
      [run] | [run];min_dt = -1 | line 5: min_dt is -1.0
      velocity = [1] | velocity = ['1 / t'] | line 20: velocity is Infinity at (0
      velocity = [1] | velocity = ['y * t'] | may use x, t, pi
      gamma = 1.4 | gamma = 1.4;min_pressure = 2 | one that the material can have
      eos = 'ideal_gas';gamma = 1.4 | eos = 'formula' | lacks the key pressure
      eos = 'ideal_gas';gamma = 1.4 | eos = 'formula';pressure = 'x * e' | may use rho, e, pi
      eos = 'ideal_gas';gamma = 1.4 | eos = 'formula';pressure = '2 * rho' | one that the material can have
      eos = 'ideal_gas';gamma = 1.4 | eos = 'formula';pressure = 'e * log(rho - 2)' | 'gas' has no finite pressure at rho = 1.0
      """)
  void aMistakeIsRefusedBeforeTheRun(String right, String wrong, String cause) throws IOException {
    Run.of(crush(right, wrong)).failed(2, cause);
  }

  @Test
  void onlyTheAxisMayLackACondition() throws IOException {
    String[] edits = {"[run]", "symmetry = 'spherical';[run]", "'x_high'", "'x_low'"};
    Run.onRanks(2, crush(edits)).failed(2, "gives no condition for x_high");
  }

  @Test
  void aCrushedZoneIsNamedAndTheLeastStepEndsTheRun() throws IOException {
    Run run = Run.of(crush("[run]", "[run];min_dt = 2e-5") + "-vs 9999");
    assertWarnsOnce(run, "has fallen", "of the unrefined mesh, is thin", "steps are left");
    assertEnds(run, "below --min-dt 2.0E-5", "zone ");
  }

  @Test
  void aZoneThatIsHeatedOrStruckIsNamedSo() throws IOException {
    String blow = "velocity = ['if(t < 0.5, 0, 300)']";
    assertWarnsOnce(
        Run.onRanks(2, crush("velocity = [1]", blow) + "-ms 200"), "has fallen", "is viscous");
    String stiff = "eos = 'formula';pressure = 'e * rho * 0.4 + 1e7 * max(rho - 1.02, 0)'";
    assertWarnsOnce(
        Run.of(crush("velocity = [1]", "velocity = [0.02]", GAS, stiff) + "-ms 400"),
        "has fallen",
        "is hot");
  }

  @Test
  void aFormulaThatFailsInTheRunIsNamed() throws IOException {
    String law = "eos = 'formula';pressure = 'if(rho < 1.5, 0.4 * rho * e, sqrt(-rho))'";
    assertEnds(
        Run.onRanks(2, crush(GAS, law) + "-vs 9999"),
        "'gas' has no finite pressure at rho = 1.5",
        "e = ");
    assertEnds(
        Run.of(crush("velocity = [1]", "velocity = ['sqrt(0.01 - t)']")),
        "line 20: velocity is NaN");
  }

  @Test
  void unequalZonesSpoilOnlyTheStandardViscosity() throws IOException {
    String graded = "transform = ['x + 40 * max(x - 0.75, 0)'];[run]";
    assertEquals(List.of(), warnings(Run.of(crush("[run]", graded) + "-ms 0").succeeded()));
    assertWarnsOnce(
        Run.of(crush("[run]", graded + ";viscosity = 'standard'") + "-ms 0"),
        "standard viscosity",
        "viscosity = 'limited'");
  }

  @Test
  void aSliverIsNamedBeforeTheRun() throws IOException {
    String sliver = "transform = ['x - 0.999 * max(x - 0.75, 0)'];[run]";
    assertWarnsOnce(Run.of(crush("[run]", sliver) + "-ms 0"), "sets the time step", "zone 3 at");
  }

  @Test
  void aCaseTakesAStableCflAndOthersWarn() throws IOException {
    String flags = crush() + "-ms 3 -ok 3 ";
    Run chosen = Run.of(flags).succeeded();
    assertEquals(List.of(), warnings(chosen));
    assertEquals(Run.of(flags + "-cfl 0.225").lastStep(), chosen.lastStep());
    Run unstable = Run.of(flags + "-cfl 0.5");
    assertWarnsOnce(unstable, "unstable", "-cfl 0.225");
    assertNotEquals(unstable.lastStep(), chosen.lastStep());
    assertEquals(
        0.3,
        CaseFile.load(folder.resolve("my.toml"), Machines.SILENT).settings().stepping().cfl(),
        1e-15);
    assertEquals(
        chosen.lastStep(),
        Run.of(crush("version = 2", "version = 1") + "-ms 3 -ok 3").succeeded().lastStep());
    assertWarnsOnce(Run.of("-p 2 -dim 1 -s 7 -ms 0" + Solution.QUICK), "unstable");
  }

  /** Its step never falls: the layer is thin from the start. */
  @Test
  void aRunThatCrawlsFromItsStartSaysSo() throws IOException {
    String flags =
        crush(
            "velocity = [1]",
            "velocity = [0]",
            "pressure = 1",
            "pressure = '1 + 1e14 * (x > 0.75)'",
            "density = 1",
            "density = '1 + 1e14 * (x < 0.75)'");
    assertWarnsOnce(Run.of(flags + "-ms 3000").succeeded(), "steps", "zone 3");
  }
}
