package rankine.io.mesh;

import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import rankine.fem.basis.Gauss;
import rankine.io.format.CellShape;
import rankine.io.format.ShapeFunctions;
import rankine.support.Text;

/**
 * Joins the zones of an MFEM mesh whose nodes are stored by zone, in a discontinuous (L2) space.
 */
final class ZonalNodes {
  /**
   * Zones agree on a vertex if they put it within this share of their size. Files have 8 digits.
   */
  private static final double AGREE = 1e-3;

  private final ParsedMesh mesh;
  private final String collection;
  private final int order;
  private final int each;
  private final double[] given;
  private final Map<CellShape, double[][]> conversions = new EnumMap<>(CellShape.class);

  /** Takes a mesh whose points are the nodes of each zone in turn. */
  ZonalNodes(ParsedMesh mesh, String collection, int order) {
    this.mesh = mesh;
    this.collection = collection;
    this.order = order;
    each = mesh.components();
    given = mesh.points();
    if (collection.startsWith("L2_T1")) {
      mesh.useLobattoNodes();
    }
  }

  /**
   * Gives the mesh its vertices as its first points, and returns the points of each zone's nodes.
   */
  int[] join(List<CellShape> shapes, int[] vertices, int vertexCount) {
    double[] points =
        new double[Math.addExact(Math.multiplyExact(vertexCount, each), given.length)];
    int[] numbers = IntStream.range(vertexCount, vertexCount + given.length / each).toArray();
    BitSet placed = new BitSet();
    Map<CellShape, int[]> vertexNodes = new EnumMap<>(CellShape.class);
    int first = 0;
    int mention = 0;
    for (CellShape shape : shapes) {
      double[] nodes = nodes(shape, first);
      System.arraycopy(nodes, 0, points, (vertexCount + first) * each, nodes.length);
      double size = 0;
      for (int k = 0; k < nodes.length; k++) {
        size = Math.max(size, Math.abs(nodes[k] - nodes[k % each]));
      }
      for (int node : vertexNodes.computeIfAbsent(shape, _ -> shape.vertexNodes(order))) {
        int vertex = vertices[mention++];
        for (int axis = 0; axis < each; axis++) {
          if (placed.get(vertex)
              && Math.abs(points[vertex * each + axis] - nodes[node * each + axis])
                  > AGREE * size) {
            throw mesh.error(
                Text.format(
                    "periodic or torn meshes are not supported, and the zones at vertex %d give it different positions. Save the mesh before MakePeriodic.",
                    vertex));
          }
          points[vertex * each + axis] = nodes[node * each + axis];
        }
        placed.set(vertex);
        numbers[first + node] = vertex;
      }
      first += shape.nodeCount(order);
    }
    mesh.setPoints(points, each);
    return numbers;
  }

  /** A zone's nodes, moved to even spacing if the file has them at Gauss-Legendre points. */
  private double[] nodes(CellShape shape, int first) {
    int count = shape.nodeCount(order);
    if (collection.startsWith("L2_T1") || collection.startsWith("L2_T4")) {
      return Arrays.copyOfRange(given, first * each, (first + count) * each);
    }
    double[][] weights =
        conversions.computeIfAbsent(
            shape,
            _ ->
                Arrays.stream(ShapeFunctions.nodes(shape, order, false))
                    .map(new ShapeFunctions(shape, Gauss.points(order + 1))::values)
                    .toArray(double[][]::new));
    double[] nodes = new double[count * each];
    for (int k = 0; k < nodes.length; k++) {
      for (int from = 0; from < count; from++) {
        nodes[k] += weights[k / each][from] * given[(first + from) * each + k % each];
      }
    }
    return nodes;
  }
}
