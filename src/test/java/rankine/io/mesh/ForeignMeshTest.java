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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import rankine.io.mesh.export.MeshExport;
import rankine.linalg.Machines;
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
    boolean oneCell = path.getParent().endsWith("vtk");
    int dimension = file.shape().dimension();
    assertEquals(
        oneCell && file.shape().isSimplex() ? 1.0 / (dimension == 2 ? 2 : 6) : 1,
        file.quality().volume(),
        1e-9);
    assertEquals(oneCell || path.toString().contains("two-groups") ? 7 : 1, file.zoneAttribute(0));
    SplittableRandom random = new SplittableRandom(1);
    for (int zone = 0; zone < file.mesh().zoneCount(); zone++) {
      for (int trial = 0; trial < 20; trial++) {
        double[] reference =
            random.doubles(dimension, 0, file.shape().isSimplex() ? 1.0 / dimension : 1).toArray();
        assertArrayEquals(
            affine(file.mesh(), zone, reference), image(file.mesh(), zone, reference), 1e-9);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a.mesh | MeshVersionFormatted 2 | Medit's format | meshio convert",
        "a | *Heading | Abaqus | meshio convert",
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
            () -> MeshReader.open(name, Meshes.bytes(text), Machines.SILENT))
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
        List.of(new BoundaryTag(2, "", 4, 0), new BoundaryTag(9, "", 2, 0)), file.boundaryTags());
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

  /** The affine map through a zone's first corner and its neighbours. */
  private static double[] affine(BaseMesh mesh, int zone, double[] reference) {
    double[] origin = image(mesh, zone, new double[reference.length]);
    double[] point = origin.clone();
    for (int axis = 0; axis < reference.length; axis++) {
      double[] unit = new double[reference.length];
      unit[axis] = 1;
      double[] end = image(mesh, zone, unit);
      for (int c = 0; c < point.length; c++) {
        point[c] += reference[axis] * (end[c] - origin[c]);
      }
    }
    return point;
  }
}
