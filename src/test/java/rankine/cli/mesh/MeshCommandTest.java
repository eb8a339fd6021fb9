package rankine.cli.mesh;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.cli.Run;
import rankine.mesh.BoxMesh;
import rankine.mesh.partition.WholePartition;
import rankine.mesh.topology.RefinedMesh;

class MeshCommandTest {
  @TempDir Path folder;

  private static void assertPrints(String line, String... phrases) {
    String out = Run.of(line).succeeded().out();
    for (String phrase : phrases) {
      assertTrue(out.contains(phrase), "'" + phrase + "' is not in: " + out);
    }
  }

  @Test
  void reportsTheExamples() {
    // The exact sizes are 1 - 0.04 pi = 0.87434, 0.9, pi / 4 = 0.78540 and pi / 6 = 0.52360.
    assertPrints(
        "mesh meshes/notch.msh",
        "Zones: 56, quadrilaterals, curved, of order 2",
        "Boundary tag 4 \"arc\": 4 faces, free",
        "Area: 0.87434");
    assertPrints(
        "mesh -m meshes/step.msh",
        "walls: 31 of 31",
        "Bounds: x from 0 to 1.5, y from 0 to 0.75",
        "Area: 0.9 in all");
    assertPrints(
        "mesh meshes/cylinder.msh",
        "Attribute 2 \"shell\": 24 zones",
        "tag 3 \"z walls\": 24 faces, wall across z",
        "Volume: 0.7853");
    assertPrints(
        "mesh meshes/octant.msh -r 20",
        "x from 0 to 1, y from 0 to 1",
        "Volume: 0.5235",
        "148726874094283259904 zones");
  }

  @ParameterizedTest
  @ValueSource(strings = {"new/a.mesh.gz", "a.msh", "a.vtu"})
  void aConvertedMeshRunsAsItsSourceDoes(String name) {
    Run.of("mesh meshes/notch.msh -r 1 --parts 3 -o " + folder.resolve(name)).succeeded();
    String flags = " -p 1 -ms 5 -cgt 1e-14 --threads 1";
    assertEquals(
        Run.of("-m meshes/notch.msh -rs 1" + flags).succeeded().lastStep(),
        Run.of("-m " + folder.resolve(name) + " -rs 0" + flags).succeeded().lastStep());
  }

  @Test
  void aCurvedMeshRunsAlikeOnSeveralRanks() {
    String line = "-m meshes/cylinder.msh -rs 0 -p 1 -ms 3 -cgt 1e-14 --threads 1";
    assertEquals(Run.of(line).succeeded().lastStep(), Run.onRanks(3, line).succeeded().lastStep());
  }

  @Test
  void partsAreBalancedAndListed() throws IOException {
    assertPrints(
        "mesh data/square01_quad.mesh -r 2 --parts 4 -o " + folder.resolve("a.mesh"),
        "4 parts of 16 to 16 zones");
    List<String> lines = Files.readAllLines(folder.resolve("a.mesh.parts"));
    assertEquals(List.of("number_of_elements 64", "number_of_processors 4"), lines.subList(0, 2));
    assertEquals(16, Collections.frequency(lines, "3"));
  }

  @Test
  void withoutMetisACurveCutsASquareIntoQuadrants() {
    RefinedMesh mesh = new RefinedMesh(new BoxMesh(new long[] {4, 4}, new double[] {1, 1}), 1);
    WholePartition partition = WholePartition.of(mesh, 4, Optional.empty());
    assertArrayEquals(new int[] {16, 16, 16, 16}, partition.sizes());
    assertEquals(16, partition.cutFaces());
  }

  @Test
  void theOutputNeverReplacesTheInput() throws IOException {
    Path source = Path.of("meshes/step.msh");
    Path mesh = Files.copy(source, folder.resolve("m.msh"));
    Files.createSymbolicLink(folder.resolve("soft.vtu"), mesh);
    Files.createLink(folder.resolve("hard.msh"), mesh);
    Files.createSymbolicLink(folder.resolve("p.mesh.parts"), mesh);
    for (String name : List.of("./m.msh", "soft.vtu", "hard.msh", "p.mesh")) {
      Run.of("mesh " + mesh + " --parts 2 -o " + folder.resolve(name))
          .failed(2, "name the same file");
    }
    assertEquals(-1, Files.mismatch(source, mesh));
  }

  @Test
  void mistakesGetOneLine() throws IOException {
    Run.of("mesh").failed(2, "needs a file");
    Run.of("mesh meshes/step.msh a.vtu").failed(2, "put -o before");
    Run.of("mesh -r 1 meshes/step.geo").failed(2, "gmsh -2");
    Run.of("mesh absent.msh").failed(2, "does not exist");
    Run.of("mesh meshes/step.msh -o a.stl").failed(2, ".mesh, .msh or .vtu");
    Run.of("mesh meshes/step.msh --parts 110").failed(2, "more than the 109 zones");
    Run.of("mesh meshes/step.msh -r 30 -o " + folder.resolve("a.msh")).failed(2, "too many");
    Run.of("mesh meshes/step.msh -o " + Files.createFile(folder.resolve("file")).resolve("a.msh"))
        .failed(2, "cannot write");
  }
}
