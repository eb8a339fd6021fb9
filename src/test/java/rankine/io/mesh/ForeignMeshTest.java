package rankine.io.mesh;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import rankine.io.format.CellShape;
import rankine.io.format.ShapeFunctions;
import rankine.io.mesh.export.MeshExport;
import rankine.linalg.Machines;
import rankine.linalg.SmallMatrices;
import rankine.mesh.BaseMesh;
import rankine.support.BadInputException;

/** Node orders, against files that the formats' own programs wrote. */
class ForeignMeshTest {
  @ParameterizedTest
  @MethodSource("rankine.io.mesh.Meshes#foreign")
  void everyNodeLandsWhereItsWriterPutIt(Path path) {
    List<String> said = new ArrayList<>();
    MeshFile file = MeshReader.open(path, said::add);
    String[] name = path.getFileName().toString().split("-", -1);
    assertTrue(file.shape().plural().startsWith(name[0]), file.shape().plural());
    assertEquals(Integer.parseInt(name[1]), file.order());
    assertFalse(
        said.toString().contains("mirrored") || said.toString().contains("not joined"),
        said.toString());
    boolean oneCell = path.getParent().endsWith("vtk") || path.getParent().endsWith("exodus");
    boolean prism = path.toString().matches(".*-prism[-.].*");
    int dimension = file.shape().dimension();
    assertEquals(
        oneCell && file.shape().isSimplex() ? 1.0 / (dimension == 2 ? 2 : 6) : prism ? 0.5 : 1,
        file.quality().volume(),
        1e-9);
    assertEquals(oneCell || path.toString().contains("two-groups") ? 7 : 1, file.zoneAttribute(0));
    SplittableRandom random = new SplittableRandom(1);
    for (int zone = 0; zone < file.mesh().zoneCount(); zone++) {
      for (int trial = 0; trial < 20; trial++) {
        double[] reference =
            random.doubles(dimension, 0, file.shape().isSimplex() ? 1.0 / dimension : 1).toArray();
        assertArrayEquals(
            straight(file.mesh(), zone, reference), image(file.mesh(), zone, reference), 1e-9);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a.mesh | MeshVersionFormatted 2 | Medit's format | meshio convert",
        "a.k | *KEYWORD | LS-DYNA | Abaqus",
        "a.geo | C Binary | EnSight | ParaView",
        "a.inp | '12 6 0 0 0\n1 0 0 0' | AVS UCD | avsucd",
        "a | '#v002 6 2 6 hdr' | Nek5000 | Gmsh",
        "a.cgns | CDF\1 damaged | CGNS | ParaView",
        "a.e | CDF\5 large | CDF-5 | nccopy",
        "a.msh | $NOD 4 | Gmsh's format 1 | gmsh FILE -0",
        "a.BDF | GRID 1 | Nastran | meshio convert",
        "a.geo | Point(1) = {0, 0, 0}; | Gmsh geometry | gmsh -2",
        "a.toml | version = 1 | a case | --case",
        "a.pvtu | <VTKFile type=\"PUnstructuredGrid\"/> | PUnstructuredGrid | (.vtu)"
      })
  void anotherFormatIsNamedWithTheWayOut(String name, String text, String format, String remedy) {
    String message = refusal(name, text);
    assertTrue(message.contains(format) && message.contains(remedy), message);
  }

  private static String refusal(String name, String text) {
    return assertThrows(
            BadInputException.class,
            () ->
                MeshReader.open(name, Meshes.bytes(text), MeshUse.walls(false, 0), Machines.SILENT))
        .getMessage();
  }

  @Test
  void aFewBytesCannotAskForAHugeGrid() {
    String text = "# vtk DataFile\nASCII\nDATASET STRUCTURED_POINTS DIMENSIONS 2001 2001 2001";
    assertTrue(refusal("a.vtk", text).contains("it asks for 8000000000 zones"));
  }

  @Test
  void aCutBetweenPartsIsNoWallAndOnePartIsNoMesh() throws IOException {
    String whole = Files.readString(Path.of("src/test/inputs/partitioned_quad_v41.msh"));
    String cut =
        whole
            .replace("0 0 2 11 -12", "0 1 7 2 11 -12")
            .replace("8 16 1 16\n", "9 17 1 17\n1 11 1 1\n17 11 12\n");
    assertArrayEquals(
        Meshes.fingerprint(Meshes.open(whole, Machines.SILENT), 0),
        Meshes.fingerprint(Meshes.open(cut, Machines.SILENT), 0));
    String onePart = whole.replaceAll("(?m)^(\\d+ \\d \\d 1) 2 (?=.{8})", "$1 1 ");
    assertTrue(refusal("a.msh", onePart).contains("one part of a partitioned mesh"));
  }

  @Test
  void aFaceInTwoGroupsKeepsItsWall() {
    MeshFile file =
        MeshReader.open(
            Path.of("src/test/meshes/gmsh/quad-1-v22-two-groups.msh.gz"), Machines.SILENT);
    assertEquals(
        List.of(new BoundaryTag(2, "", 4, 0, 0), new BoundaryTag(9, "", 6, 0, 4)),
        file.boundaryTags());
  }

  @ParameterizedTest
  @MethodSource("rankine.io.mesh.Meshes#foreign")
  void everyFormatKeepsARefinedMesh(Path path, @TempDir Path folder) {
    MeshFile file = MeshReader.open(path, Machines.SILENT);
    int levels = file.shape().dimension() == 3 && file.order() > 2 ? 0 : 1;
    for (String name : List.of("out.mesh", "out.msh.gz", "out.vtu")) {
      new MeshExport(file, levels, Optional.empty()).write(folder.resolve(name));
      MeshFile again = MeshReader.open(folder.resolve(name), Machines.SILENT);
      assertArrayEquals(
          Meshes.fingerprint(file, levels), Meshes.fingerprint(again, 0), 1e-11, name);
    }
  }

  private static double[] image(BaseMesh mesh, int zone, double[] reference) {
    double[] image = new double[reference.length];
    mesh.position(zone, reference, image);
    return image;
  }

  /** The linear or multilinear map through a zone's corners. */
  private static double[] straight(BaseMesh mesh, int zone, double[] reference) {
    CellShape shape = CellShape.of(reference.length, mesh.isSimplicial());
    double[] weights = new ShapeFunctions(shape, 1, false).values(reference);
    double[][] corners = ShapeFunctions.nodes(shape, 1, false);
    double[] point = new double[reference.length];
    for (int corner = 0; corner < corners.length; corner++) {
      point = SmallMatrices.plus(point, weights[corner], image(mesh, zone, corners[corner]));
    }
    return point;
  }

  static Stream<Path> withSides() throws IOException {
    return Meshes.foreign().stream().filter(path -> path.toString().contains("-sides"));
  }

  @ParameterizedTest
  @MethodSource("withSides")
  void aNamedSideHoldsAllFacesOfItsPlaneAndNoOthers(Path path) {
    MeshFile file = MeshReader.open(path, Machines.SILENT);
    assertTrue(
        file.boundarySets().keySet().containsAll(List.of("x0", "y0")),
        file.boundarySets().toString());
    // SU2 has no groups of zones.
    assertTrue(
        file.format().equals("SU2")
            || file.zoneSets().get("gas").stream().anyMatch(file.zoneGroups(0)::contains));
    Meshes.assertSidesLieInTheirPlanes(
        file, x -> new double[] {x[0] - 0.25 * (x[1] - 0.125 * x[2]), x[1] - 0.125 * x[2], x[2]});
  }
}
