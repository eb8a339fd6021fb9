package rankine.hydro.remap;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rankine.cli.Run;
import rankine.hydro.CaseRun;
import rankine.hydro.Solution;

/** Mixed zones in checkpoints, fields and probes. */
class RemapFilesTest {
  /** A vortex stirs a gas and a liquid under gravity, while a piston moves in. */
  static final String STIRRED =
      """
      gravity = [0, -0.5]
      mesh.box = { low = [0, 0], high = [1, 1], zones = [6, 4] }
      run = { final_time = 10, scheme = 'rk2avg', cfl = 0.3, cg_tolerance = 1e-14 }
      remap = { target = 'smooth', every = 4 }
      material.gas = { eos = 'ideal_gas', gamma = 1.4 }
      material.liquid = { eos = 'stiffened_gas', gamma = 3, p_inf = 2 }
      boundary = [{ type = 'slip' }, { attribute = 'x_low', type = 'piston', velocity = [0.1, 0] }]
      lineout = [{ name = 'line', from = [0.1, 0.6], to = [0.9, 0.6], points = 40 }]
      gauge = [{ name = 'rider', position = [0.45, 0.2], moving = true }]
      [[region]]
      material = 'gas'
      density = 1
      pressure = 1
      velocity = ['sin(pi * x) * cos(pi * y) / 2', '-cos(pi * x) * sin(pi * y) / 2']
      [[region]]
      half_space = { point = [0.5, 0], toward = [1, 0] }
      material = 'liquid'
      density = 3
      pressure = 1
      velocity = ['sin(pi * x) * cos(pi * y) / 2', '-cos(pi * x) * sin(pi * y) / 2']
      """;

  @TempDir Path folder;

  private String into(String prefix) {
    return Solution.QUICK + "-vs 999 -print -k " + folder.resolve(prefix) + " ";
  }

  private double[] field(String prefix, long step, String name) throws IOException {
    return Solution.values(folder.resolve(prefix + "_" + step + "_" + name));
  }

  private List<double[]> rows(String prefix, String name) throws IOException {
    return Solution.rows(folder.resolve(prefix + "_" + name + ".csv"));
  }

  private void assertSame(String one, String other, long step, double tolerance)
      throws IOException {
    Solution.assertSameFields(folder.resolve(one), folder.resolve(other), step, tolerance);
    assertArrayEquals(field(one, step, "fraction_2"), field(other, step, "fraction_2"), tolerance);
    assertArrayEquals(rows(one, "rider").getLast(), rows(other, "rider").getLast(), 1e-9);
  }

  private static String line(Run run, String start) {
    return run.out().lines().filter(line -> line.startsWith(start)).findAny().orElseThrow();
  }

  @Test
  void aRestartGoesOnToTheSameAnswerOnAnyRankCount() throws IOException {
    String flags = CaseRun.flag(folder, STIRRED);
    Run whole = Run.of(flags + "-ms 21" + into("whole"));
    long step = Solution.step(whole);
    // One of these checkpoints comes just after a remap, and the others between two.
    for (int attempts = 10; attempts < 14; attempts++) {
      Run.of(flags + "--checkpoint " + folder.resolve("c") + " -ms " + attempts + into("part"))
          .succeeded();
      Run rest = Run.of("--restart " + folder.resolve("c") + " -ms 21" + into("part")).succeeded();
      assertSame("whole", "part", step, 0);
      assertEquals(line(whole, "Potential"), line(rest, "Potential"));
      assertEquals(line(whole, "Energy:"), line(rest, "Energy:"));
    }
    Run.onRanks(3, "--restart " + folder.resolve("c") + " -ms 21" + into("three")).succeeded();
    assertSame("whole", "three", step, 1e-9);
    Run.of("--restart " + folder.resolve("c") + " --remap off").failed(2, "may be mixed");
  }

  @Test
  void aLagrangianRunCanGoOnWithARemap() throws IOException {
    String flags = CaseRun.flag(folder, STIRRED) + "-tf 0.1 ";
    // The checkpoint precedes the last step, which is cut to the final time in both runs.
    long step =
        Solution.step(
            Run.of(flags + "--remap off --checkpoint " + folder.resolve("c") + into("first")));
    Run.of(flags + "--remap-every " + (step - 1) + into("whole")).succeeded();
    Run.of("--restart " + folder.resolve("c") + " --remap smooth" + into("rest")).succeeded();
    assertSame("whole", "rest", step, 1e-10);
  }

  @Test
  void aRemapRescuesARunThatItsLeastStepHasEnded() {
    Path file = folder.resolve("c");
    Run stopped =
        Run.of("-p 0 -dim 2 -rs 1 -iv -s 2 -tf 3 --min-dt 5e-4 --checkpoint " + file + into("a"));
    assertTrue(stopped.err().contains("below --min-dt"), stopped.err());
    Run rest = Run.of("--restart " + file + " --remap initial" + into("a")).succeeded();
    assertTrue(rest.lastStep().contains("t = 3.0000"), rest.lastStep());
  }

  @Test
  void aCheckpointOfTheFirstReleaseCanGoOnWithARemap() {
    Run run =
        Run.of(
            "--restart src/test/resources/rankine/cli/version1-quad.checkpoint --remap smooth --remap-every 2 -tf 9 -ms 40"
                + Solution.QUICK);
    assertTrue(run.succeeded().out().matches("(?s).*Remaps: [1-9].*"), run.out());
  }

  @Test
  void aMovingGaugeStaysWithItsMaterial() throws IOException {
    String flags = CaseRun.flag(folder, STIRRED) + "-tf 0.3 ";
    Run.of(flags + "--remap off" + into("plain")).succeeded();
    Run.onRanks(2, flags + "--remap-every 1" + into("mixed")).succeeded();
    double[] expected = Arrays.copyOf(rows("plain", "rider").getLast(), 3);
    assertTrue(Math.hypot(expected[1] - 0.45, expected[2] - 0.2) > 0.05);
    assertArrayEquals(expected, Arrays.copyOf(rows("mixed", "rider").getLast(), 3), 5e-3);
  }

  @Test
  void mixedZonesShowTheirFractions() throws IOException {
    String stirred = CaseRun.flag(folder, STIRRED) + "-ms 20 --paraview --png -visit";
    long step = Solution.step(Run.onRanks(2, stirred + into("a")));
    double[] first = field("a", step, "fraction_1");
    double[] second = field("a", step, "fraction_2");
    Arrays.setAll(first, k -> first[k] + second[k] - 1);
    assertArrayEquals(new double[first.length], first, 1e-12);
    assertTrue(Arrays.stream(second).anyMatch(share -> share > 0.01 && share < 0.99));
    assertTrue(Files.readString(folder.resolve("a_paraview/000000.pvtu")).contains("fraction_2"));
    assertTrue(Files.exists(folder.resolve("a_000000/Volume Fraction 2.000000")));
    assertTrue(
        Files.readString(folder.resolve("a_line.csv"))
            .contains(",material,fraction_1,fraction_2\n"));
    List<double[]> line = rows("a", "line");
    line.forEach(row -> assertEquals(1, row[9] + row[10], 1e-12));
    assertArrayEquals(new double[] {1, 1, 0}, Arrays.copyOfRange(line.getFirst(), 8, 11), 1e-12);
    assertArrayEquals(new double[] {2, 0, 1}, Arrays.copyOfRange(line.getLast(), 8, 11), 1e-3);
  }
}
