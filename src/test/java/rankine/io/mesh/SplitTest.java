package rankine.io.mesh;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.linalg.Machines;
import rankine.support.BadInputException;

/** Splitting changes the zones, and neither the domain nor its names. */
class SplitTest {
  @ParameterizedTest
  @CsvSource({
    "meshes/octant.msh, 4",
    "meshes/step.msh, 3",
    "src/test/meshes/mfem/tet-5-lobatto.mesh.gz, 4"
  })
  void simplicesKeepTheirShapeAndTheirTags(Path path, int pieces) {
    MeshFile whole = MeshReader.open(path, Machines.SILENT);
    List<String> said = new ArrayList<>();
    MeshFile split =
        MeshReader.open("m", MeshReader.content(path), MeshUse.walls(true, 0), said::add);
    assertTrue(
        said.getFirst().contains("now split into " + pieces * whole.mesh().zoneCount()),
        said.toString());
    assertEquals(whole.order(), split.order());
    assertEquals(whole.quality().volume(), split.quality().volume(), 1e-12);
    assertEquals(
        whole.boundaryTags().stream()
            .map(tag -> List.of(tag.tag(), tag.faces() * (pieces - 1)))
            .toList(),
        split.boundaryTags().stream().map(tag -> List.of(tag.tag(), tag.faces())).toList());
  }

  /** A cube with a prism on its side, and more cells on those points. */
  private static MeshFile open(String cells) {
    return Meshes.open(
        "NDIME= 3\nNELEM= "
            + (2 + cells.lines().count())
            + "\n12 0 1 2 3 4 5 6 7\n13 1 8 2 5 9 6\n"
            + cells
            + "\nNPOIN= 11\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n0 0 1\n1 0 1\n1 1 1\n0 1 1\n2 0 0\n2 0 1\n1 0 2\n",
        Machines.SILENT);
  }

  @Test
  void aTetrahedronJoinsAHexahedronThroughAPrismButNotDirectly() {
    MeshFile file = open("10 5 9 6 10");
    assertEquals(8 + 6 + 4, file.mesh().zoneCount());
    assertEquals(1 + 0.5 + 1.0 / 6, file.quality().volume(), 1e-14);
    // Five sides of the cube, two quadrilaterals and a triangle of the prism, and three triangles.
    assertEquals(7 * 4 + 4 * 3, file.boundaryTags().stream().mapToInt(BoundaryTag::faces).sum());
    String message =
        assertThrows(BadInputException.class, () -> open("10 4 5 6 10\n10 4 6 7 10")).getMessage();
    assertTrue(message.contains("line 3: a face with four vertices meets triangles"), message);
  }

  @Test
  void zonesOfTwoOrdersAreRefused() {
    String text =
        Meshes.GMSH.replace("10 3 2 5 1 20 35 3 7000000000", "10 9 2 5 1 20 35 3 99 99 99");
    String message =
        assertThrows(BadInputException.class, () -> Meshes.open(text, Machines.SILENT))
            .getMessage();
    assertTrue(message.contains("mixed orders"), message);
  }
}
