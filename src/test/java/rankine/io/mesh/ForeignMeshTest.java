package rankine.io.mesh;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import rankine.io.export.MeshExport;
import rankine.linalg.Machines;
import rankine.mesh.BaseMesh;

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
