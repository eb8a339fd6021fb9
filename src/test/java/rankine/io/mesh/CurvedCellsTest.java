package rankine.io.mesh;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.io.format.CellKind;
import rankine.io.format.CellShape;
import rankine.io.format.GmshTypes;
import rankine.io.format.ShapeFunctions;
import rankine.io.format.VtkTypes;
import rankine.linalg.Machines;
import rankine.support.BadInputException;
import rankine.support.Text;

/** A cell that the reader must complete keeps any shape that its own nodes can hold. */
class CurvedCellsTest {
  /** Quadratic, with every mixed term; cubic too along x, if asked. */
  private static double[] bent(double[] r, double cubic) {
    double x = r[0];
    double y = r[1];
    double z = r.length > 2 ? r[2] : 0;
    return new double[] {
      x + 0.1 * y * y + 0.07 * x * y + 0.05 * z * z,
      y + 0.08 * x * x + 0.04 * y * z + cubic * x * x * x * y,
      r.length > 2 ? z + 0.06 * x * z + 0.09 * y * y : 0
    };
  }

  private static String words(double[] values) {
    return Arrays.stream(values).mapToObj(Double::toString).collect(Collectors.joining(" "));
  }

  private static String numbers(int first, int count) {
    return words(IntStream.range(first, first + count).asDoubleStream().toArray());
  }

  private static void assertShape(String text, int order, UnaryOperator<double[]> exact) {
    MeshFile file = Meshes.open(text, Machines.SILENT);
    assertEquals(order, file.order());
    int dimension = file.shape().dimension();
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 20; trial++) {
      double[] reference =
          random.doubles(dimension, 0, file.shape().isSimplex() ? 1.0 / dimension : 1).toArray();
      double[] image = new double[dimension];
      file.mesh().position(0, reference, image);
      assertArrayEquals(Arrays.copyOf(exact.apply(reference), dimension), image, 1e-11);
    }
  }

  /** The types and their numbers of nodes are those of Gmsh's GmshDefines.h. */
  @ParameterizedTest
  @CsvSource({
    "TRIANGLE, 3, 20 22 24 52 53 54 55 56",
    "QUADRILATERAL, 2, 16 39 40 41 57 58 59 60 61",
    "TETRAHEDRON, 3, 137 32 33 79 80 81 82 83",
    "HEXAHEDRON, 2, 17 99 100 101 102 103 104 105"
  })
  void nodesOnTheEdgesAreEnough(CellShape shape, int lowest, String types) {
    int order = lowest;
    for (String type : Text.words(types)) {
      CellKind kind = GmshTypes.kind(Integer.parseInt(type), BadInputException::new);
      int size = shape.vertexCount() + shape.edges().length * (order - 1);
      double cubic = order > 2 && !shape.isSimplex() ? 0.05 : 0;
      double[][] references = ShapeFunctions.nodes(shape, order, false);
      StringBuilder text = new StringBuilder("$MeshFormat 2.2 0 8 $EndMeshFormat $Nodes " + size);
      for (int k = 0; k < size; k++) {
        text.append(Text.format(" %d %s", k + 1, words(bent(references[kind.layout()[k]], cubic))));
      }
      text.append(" $EndNodes $Elements 1 1 " + type + " 0 " + numbers(1, size) + " $EndElements");
      assertShape(text.toString(), order++, reference -> bent(reference, cubic));
    }
  }

  @ParameterizedTest
  @CsvSource({"3, 3, 3", "2, 2, 2", "3, 2, 4", "4, 3, 2"})
  void aLagrangeHexahedronMayHaveAnyOrdersAndEitherSequenceOfEdges(int p, int q, int r) {
    int[] orders = {p, q, r};
    int top = Math.max(p, Math.max(q, r));
    int[][] lattice = CellShape.HEXAHEDRON.lattice(top);
    List<String> points = new ArrayList<>();
    for (int node : VtkTypes.kind(CellShape.HEXAHEDRON, top).layout()) {
      int[] at = lattice[node];
      if (IntStream.range(0, 3).allMatch(a -> at[a] == top || at[a] < orders[a])) {
        double[] reference = new double[3];
        Arrays.setAll(reference, a -> Math.min(1, (double) at[a] / orders[a]));
        points.add(words(bent(reference, 0)));
      }
    }
    int size = points.size();
    for (int pass = 0; pass < 2; pass++) {
      assertShape(
          Text.format(
              """
              # vtk DataFile Version 4.2

              ASCII
              DATASET UNSTRUCTURED_GRID POINTS %d double %s CELLS 1 %d %d %s CELL_TYPES 1 72
              CELL_DATA 1 FIELD f 1 HigherOrderDegrees 3 1 int %d %d %d""",
              size, String.join(" ", points), size + 1, size, numbers(0, size), p, q, r),
          top,
          reference -> bent(reference, 0));
      int edgesEnd = 8 + 4 * (p + q + r - 3);
      Collections.rotate(points.subList(edgesEnd - 2 * (r - 1), edgesEnd), r - 1);
    }
  }
}
