package rankine.cli.verify;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.cli.Run;
import rankine.linalg.Machines;

/** Laghos's numbers, on every device and with ranks as threads. */
@Tag("slow")
class ReferenceTest {
  /** Short rows that still cover all dimensions, sources, gravity, walls and orientations. */
  private static final String SHORT =
      "--only 'sedov2d-q4|sedov3d-(q3|epm|max-steps)|sedov1d|rk2avg|taylor-green-3d|triple3d|gresho|skewed-hex|turned-hex'";

  private static void assertPasses(Run run, int leastRows) {
    assertTrue(
        run.succeeded().out().lines().filter(line -> line.startsWith("OK: ")).count() >= leastRows,
        run.out());
  }

  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({
    "checks, cpu, 16",
    "solver, cpu, 37",
    "published, cpu, 9",
    "checks, cuda, 16",
    "solver, cuda, 37",
    "published, cuda, 9"
  })
  void everyRowHolds(String table, String device, int rows) {
    if (device.equals("cuda")) {
      Machines.assumeGpu();
    }
    assertPasses(Run.of("verify " + table + " -pa -d " + device), rows);
  }

  @ParameterizedTest
  @CsvSource({
    "2, --cartesian",
    "3, --only 'sedov2d-q4|sedov3d-(q3|epm|max-steps)|rk3|rk2avg|taylor-green-3d|triple3d|gresho|skewed-hex|turned-hex' --solver fast",
    "5, --move-levels 1",
    "8, --cartesian --move-levels 2"
  })
  void rowsHoldOnAnyRanks(int ranks, String flags) {
    assertPasses(Run.onRanks(ranks, "verify solver -pa --simd-lanes 1 " + SHORT + " " + flags), 11);
  }

  @Test
  void theFastSolverPassesTheChecks() {
    assertPasses(Run.of("verify checks --solver fast"), 16);
  }

  @Test
  void twentySevenRanksMatchOne() {
    String line = "-p 3 -m data/box01_hex.mesh -rs 1 -ms 10 --simd-lanes 1";
    assertEquals(Run.of(line).succeeded().lastStep(), Run.onRanks(27, line).succeeded().lastStep());
  }

  @Test
  void aCheckCanFail() {
    Run.of("-chk -p 1 -dim 2 -rs 0 -cgt 1e-14 -E0 1.000001")
        .failed(1, "the check failed", "|e| at step 5");
    assertTrue(
        Run.of("-chk -p 1 -dim 2 -rs 0 -cgt 1e-14").succeeded().out().contains("Checks passed"));
  }
}
