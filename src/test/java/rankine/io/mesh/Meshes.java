package rankine.io.mesh;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.carrotsearch.hppc.DoubleArrayList;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import rankine.io.format.CellShape;
import rankine.mesh.topology.RefinedMesh;
import rankine.support.Notices;

/** Mesh files for the tests, and ways to look at what was read. */
final class Meshes {
  /** Two unit squares side by side, with walls. */
  static final String TWO_SQUARES =
      """
      MFEM mesh v1.0
      dimension
      2
      elements
      2
      1 3 0 1 4 3
      5 3 1 2 5 4
      boundary
      6
      2 1 0 1
      2 1 1 2
      1 1 2 5
      2 1 5 4
      2 1 4 3
      1 1 3 0
      vertices
      6
      2
      0 0
      1 0
      2.0e0 0
      0 1
      1 1
      2 1
      """;

  static final String GMSH =
      """
      $MeshFormat
      2.2 0 8
      $EndMeshFormat
      $PhysicalNames
      2
      1 2 "floor # and <roof>"
      2 5 "gas"
      $EndPhysicalNames
      $Nodes
      7
      10 0 0 7
      20 1 0 7
      35 2.0e0 0 7
      41 0 1 7
      7000000000 1 1 7
      3 2 1 7
      99 9 9 9
      $EndNodes
      $Elements
      10
      1 15 2 1 1 99
      2 1 2 2 1 10 20
      3 1 2 2 1 20 35
      4 1 2 1 1 35 3
      5 1 2 2 1 3 7000000000
      6 1 2 2 1 7000000000 41
      7 1 2 1 1 41 10
      8 1 2 1 1 99 10
      9 3 2 1 1 10 20 7000000000 41
      10 3 2 5 1 20 35 3 7000000000
      $EndElements
      """;

  static final String NETGEN =
      """
      areamesh2
      6
      2 1 2
      2 2 3
      1 3 6
      2 6 5
      2 5 4
      1 4 1
      2
      1 4 1 2 5 4
      5 4 2 3 6 5
      6
      0 0
      1 0
      2.0e0 0
      0 1
      1 1
      2 1
      """;

  static final String VTK =
      """
      # vtk DataFile Version 3.0
      two squares
      ASCII
      DATASET UNSTRUCTURED_GRID
      POINTS 6 double
      0 0 0 1 0 0 2.0e0 0 0
      0 1 0 1 1 0 2 1 0
      CELLS 2 10
      4 0 1 4 3
      4 1 2 5 4
      CELL_TYPES 2
      9 9
      CELL_DATA 2
      SCALARS material int
      LOOKUP_TABLE default
      1 5
      """;

  static final String VTU =
      """
      <?xml version="1.0"?>
      <VTKFile type="UnstructuredGrid" version="0.1">
      <UnstructuredGrid><Piece NumberOfPoints="6" NumberOfCells="2">
      <Points><DataArray type="Float64" NumberOfComponents="3" format="ascii">
      0 0 0 1 0 0 2.0e0 0 0
      0 1 0 1 1 0 2 1 0
      </DataArray></Points><Cells>
      <DataArray type="Int32" Name="connectivity" format="ascii">0 1 4 3 1 2 5 4</DataArray>
      <DataArray type="Int32" Name="offsets" format="ascii">4 8</DataArray>
      <DataArray type="UInt8" Name="types" format="ascii">9 9</DataArray>
      </Cells><CellData>
      <DataArray type="Int32" Name="material" format="ascii">1 5</DataArray>
      </CellData></Piece></UnstructuredGrid></VTKFile>
      """;

  static final String INLINE =
      "MFEM INLINE mesh v1.0\ntype = quad\nnx = 2\nny = 1\nsx = 2.0e0\nsy = 1\n";

  static final List<String> TEXTS = List.of(TWO_SQUARES, GMSH, NETGEN, VTK, VTU, INLINE);

  private Meshes() {}

  /** Those that MFEM, Gmsh and VTK wrote; see the README beside them. */
  static List<Path> foreign() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("src/test/meshes"))) {
      return files.filter(file -> file.toString().endsWith(".gz")).sorted().toList();
    }
  }

  static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  static MeshFile open(String text, Notices notices) {
    return MeshReader.open("test.mesh", bytes(text), MeshUse.walls(false, 0), notices);
  }

  static byte[] gzip(byte[] content) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (var stream = new java.util.zip.GZIPOutputStream(packed)) {
      stream.write(content);
    }
    return packed.toByteArray();
  }

  /** For each zone, its attribute, its faces' tags and the image of a point with no symmetry. */
  static double[] fingerprint(MeshFile file, int levels) {
    RefinedMesh mesh = new RefinedMesh(file.mesh(), levels);
    DoubleArrayList values = new DoubleArrayList();
    double[] image = new double[mesh.dimension()];
    for (int zone = 0; zone < mesh.zoneCount(); zone++) {
      values.add(file.zoneAttribute((int) mesh.baseZone(zone)));
      for (int face = 0; face < mesh.facesPerZone(); face++) {
        values.add(mesh.boundaryAttribute(zone, face));
      }
      mesh.position(zone, Arrays.copyOf(new double[] {0.13, 0.29, 0.41}, image.length), image);
      values.add(image);
    }
    return values.toArray();
  }

  /**
   * Checks each face against the groups named x0, x1, y0 and so on, in the coordinates that a map
   * gives.
   */
  static void assertSidesLieInTheirPlanes(MeshFile file, UnaryOperator<double[]> map) {
    CellShape shape = file.shape();
    for (int zone = 0; zone < file.mesh().zoneCount(); zone++) {
      for (int side = 0; side < shape.faces().length; side++) {
        double[] reference = new double[shape.dimension()];
        int[] face = shape.faces()[side];
        Arrays.setAll(
            reference,
            axis ->
                Arrays.stream(face)
                    .map(v -> shape.vertexPoint(1, v)[axis])
                    .average()
                    .orElseThrow());
        double[] centre = new double[3];
        file.mesh().position(zone, reference, centre);
        double[] x = map.apply(centre);
        List<Integer> groups = file.faceGroups(zone, shape.meshFaces()[side]);
        file.boundarySets()
            .forEach(
                (name, members) -> {
                  if (name.matches("[xyz][01]")) {
                    assertEquals(
                        Math.abs(x[name.charAt(0) - 'x'] - (name.charAt(1) - '0')) < 1e-9,
                        members.stream().anyMatch(groups::contains),
                        name + " at " + Arrays.toString(x));
                  }
                });
      }
    }
  }
}
