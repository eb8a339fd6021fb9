package rankine.io.cases;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.cli.Run;
import rankine.hydro.CaseRun;
import rankine.hydro.Solution;

/** What a case makes of a mesh's groups, seams and simplices. */
class CaseMeshTest {
  /** Two squares that share no vertex, whose touching sides have tag 7. */
  private static final String SEAM =
      """
      MFEM mesh v1.3 dimension 2
      elements 2  1 3 0 1 2 3  2 3 4 5 6 7
      attribute_sets 2  "both" 2 1 2  "right" 1 2
      boundary 2  7 1 1 2  7 1 7 4
      bdr_attribute_sets 1  "baffle" 1 7
      vertices 8 2  0 0  1 0  1 1  0 1  1.0000001 0  2 0  2 1  1 1
      """;

  private static final String TUBE =
      """
      [[region]]
      attribute = 'both'
      material = 'gas'
      density = 1
      pressure = 1
      [[region]]
      attribute = 'right'
      material = 'gas'
      density = 1
      pressure = 0.5
      [[gauge]]
      name = 'g'
      position = [0.9, 0.5]
      moving = true
      """
          + CaseRun.SLIP;

  @TempDir Path folder;

  private String flags(Path mesh, String more, String text) {
    return CaseRun.flag(
            folder,
            "[mesh]\nfile = '"
                + mesh.toAbsolutePath()
                + "'\n"
                + more
                + "\n[run]\nfinal_time = 0.1"
                + CaseRun.GAS
                + text)
        + Solution.QUICK
        + " -k "
        + folder.resolve("k");
  }

  private double lastX() throws IOException {
    return Solution.rows(folder.resolve("k_g.csv")).getLast()[1];
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "as Gmsh 2.2"})
  void aNameSelectsAllItsMembers(String converted) throws IOException {
    Path mesh = Path.of("src/test/inputs/overlapping_groups.msh");
    if (!converted.isEmpty()) {
      Run.of("mesh " + mesh + " -o " + folder.resolve("m.msh")).succeeded();
      mesh = folder.resolve("m.msh");
    }
    String text =
        """
        region = [{ attribute = 'gas', material = 'gas', density = 1, pressure = 0.4 },
                  { attribute = 'hot', material = 'gas', density = 1, pressure = 4 }]
        boundary = [{ attribute = 'walls', type = 'slip' }, { attribute = 'piston', type = 'piston', velocity = [1e-3, 0] }]
        gauge = [{ name = 'g', position = [0, 0.5], moving = true }]
        """;
    Path file =
        Files.writeString(
            folder.resolve("c.toml"),
            "version = 2\n"
                + text
                + "[mesh]\nfile = '"
                + mesh.toAbsolutePath()
                + "'\n[run]\nfinal_time = 0.1"
                + CaseRun.GAS);
    Run.of(
            "--case "
                + file
                + Solution.QUICK
                + "-k "
                + folder.resolve("k")
                + " --history "
                + folder.resolve("h"))
        .succeeded();
    assertEquals(1 + 10 + 10, Solution.rows(folder.resolve("h")).getFirst()[4], 1e-10);
    assertEquals(1e-4, lastX(), 1e-12);
  }

  @Test
  void aSeamIsMergedOnAnyRanksAndThroughARestart() throws IOException {
    String joined = SEAM.replace("2 3 4 5 6 7", "2 3 1 5 6 2").replace("7 1 7 4", "7 1 2 1");
    Run.of(flags(Files.writeString(folder.resolve("joined"), joined), "refine = 1", TUBE))
        .succeeded();
    double expected = lastX();
    assertTrue(expected > 0.901, "the gas moves");
    String flags =
        flags(Files.writeString(folder.resolve("seam"), SEAM), "refine = 1", TUBE)
            + " --checkpoint "
            + folder.resolve("ck");
    String out = Run.of(flags + " -ms 1").succeeded().out();
    assertTrue(out.contains("1 pair of coinciding faces") && !out.contains("not joined"), out);
    Run.onRanks(2, flags + " --restart " + folder.resolve("ck")).succeeded();
    assertEquals(expected, lastX(), 1e-6);
  }

  @ParameterizedTest
  @ValueSource(strings = {"'baffle'", "7"})
  void aSeamThatTheCaseNamesStaysAWall(String name) throws IOException {
    String wall = "[[boundary]]\nattribute = " + name + "\ntype = 'slip'\n";
    Run.of(flags(Files.writeString(folder.resolve("seam"), SEAM), "", TUBE + wall)).succeeded();
    assertEquals(0.9, lastX(), 1e-9);
  }

  @Test
  void splitTrianglesTakeARemap() {
    String text =
        "[remap]\ntarget = 'smooth'\nevery = 2\n[[region]]\nmaterial = 'gas'\ndensity = 1\npressure = '1 + x'"
            + CaseRun.SLIP;
    Path mesh = Path.of("data/square01_tri.mesh");
    Run.of(flags(mesh, "", text)).failed(2, "split = true");
    CaseRun run = CaseRun.of(flags(mesh, "split = true", text));
    assertEquals(24, run.fields().spaces().zoneCount());
    assertEquals(1.5 / 0.4, run.energy(), 1e-3);
    Run.of(flags(mesh, "split = 'yes'", text)).failed(2, "true or false");
  }
}
