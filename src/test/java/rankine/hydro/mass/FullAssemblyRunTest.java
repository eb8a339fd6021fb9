package rankine.hydro.mass;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.cli.Run;
import rankine.linalg.Machines;

/** Whole runs under -fa. */
class FullAssemblyRunTest {
  private static final String SHORT =
      " --only 'sedov3d-max-steps|sod1d-q3|rk2avg|taylor-green-q4|triple3d|triangles-smooth|tets-smooth'";

  @TempDir Path folder;

  private static void assertRows(long rows, Run run) {
    assertEquals(
        rows,
        run.succeeded().out().lines().filter(line -> line.startsWith("OK: ")).count(),
        run.out());
  }

  private JsonObject results(int ranks, String line) throws IOException {
    Path file = Files.createTempFile(folder, "run", ".json");
    Run.onRanks(ranks, line + " --threads 1 --json " + file).succeeded();
    return JsonParser.parseString(Files.readString(file))
        .getAsJsonObject()
        .getAsJsonObject("results");
  }

  @ParameterizedTest
  @CsvSource({"1, --threads 1", "3, --simd-lanes 1 --threads 1 --move-levels 1"})
  void referenceRowsHold(int ranks, String flags) {
    assertRows(7, Run.onRanks(ranks, "verify solver -fa " + flags + SHORT));
  }

  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({"checks, 16", "solver, 41", "published, 9"})
  void everyRowHoldsOnTheGpu(String table, int rows) {
    Machines.assumeGpu();
    assertRows(rows, Run.of("verify " + table + " -fa -d cuda"));
  }

  @Test
  void theChecksRunUnderBothAssembliesUnlessOneIsNamed() {
    Run both = Run.onRanks(3, "verify checks --simd-lanes 1 --threads 1 --only 'p7-2d.*'");
    assertRows(2, both);
    assertTrue(both.out().contains("p7-2d-pa") && both.out().contains("p7-2d-fa"), both.out());
    assertRows(1, Run.of("verify checks -fa --only 'p7-2d.*'"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " --amg"})
  void hypreAgrees(String flag) {
    Machines.assumeHypre();
    assertRows(
        3,
        Run.of(
            "verify solver -fa --solver hypre --only 'sedov3d-max-steps|rk2avg|tets-smooth'"
                + flag));
  }

  @ParameterizedTest
  @CsvSource({
    "data/square01_tri.mesh -rs 1 -ok 1 -ot 0, 3",
    "data/square01_tri.mesh -rs 0 -ok 6 -ot 5, 2",
    "meshes/cube01_tet.mesh -rs 0 -rp 1 -ok 1 -ot 1, 2",
    "meshes/cube01_tet.mesh -rs 0 -ok 3 -ot 2, 3"
  })
  void simplicesConserveEnergyOnAnyRanks(String mesh, int ranks) throws IOException {
    String line = "-p 1 -s 7 -ms 6 -cfl 0.1 -cgt 1e-14 -cgm 1000 -m " + mesh;
    JsonObject one = results(1, line);
    assertTrue(one.get("step").getAsInt() > 0);
    assertEquals(0, one.get("energy_diff").getAsDouble(), 1e-12);
    assertEquals(
        1,
        results(ranks, line).get("e_norm").getAsDouble() / one.get("e_norm").getAsDouble(),
        1e-10);
  }

  @Test
  void trianglesConvergeAtHighOrder() throws IOException {
    String line = "-p 0 -m data/square01_tri.mesh -tf 0.05 -ok 4 -ot 3 -cgt 1e-12 -rs ";
    double coarse = results(1, line + 1).getAsJsonObject("velocity_error").get("l2").getAsDouble();
    double fine = results(1, line + 2).getAsJsonObject("velocity_error").get("l2").getAsDouble();
    assertTrue(fine < coarse / 12, coarse + " " + fine);
  }

  @Test
  void theProjectedDensityIsThatOfPartialAssembly() throws IOException {
    String line = "-p 1 -dim 2 -rs 2 -tf 0.05 -err -cgt 1e-14 ";
    assertEquals(
        results(1, line + "-pa").getAsJsonObject("density_error").get("l2").getAsDouble(),
        results(1, line + "-fa").getAsJsonObject("density_error").get("l2").getAsDouble(),
        1e-11);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-dim 1",
        "-m data/square01_tri.mesh -rs 1",
        "-m data/square01_tri.mesh -rs 0 -ok 5 -ot 4",
        "-m meshes/cube01_tet.mesh -rs 0",
        "-m meshes/cube01_tet.mesh -rs 0 -ok 3 -ot 2"
      })
  void anyZoneShapeIsMatrixFreeAndAgreesWithItsMatrices(String flags) throws IOException {
    String line = "-p 1 -ms 3 -cgt 1e-14 " + flags;
    assertTrue(Run.of(line + " --threads 1").succeeded().out().contains("--partial-assembly"));
    double assembled = results(1, line + " -fa").get("e_norm").getAsDouble();
    assertEquals(
        assembled, results(2, line + " -pa").get("e_norm").getAsDouble(), 1e-10 * assembled);
  }

  @Test
  void refusesWhatCannotRun() {
    Run.of("--solver hypre").failed(2, "Add -fa");
    Run.of("-fa --amg").failed(2, "--solver hypre");
    Run.of("-fa --solver fast").failed(2, "-pa");
    Run.of("-fa -m meshes/cube01_tet.mesh -rs 9").failed(1, "does not fit", "is missing");
  }
}
