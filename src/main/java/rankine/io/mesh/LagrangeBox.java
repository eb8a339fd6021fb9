package rankine.io.mesh;

import com.carrotsearch.hppc.DoubleArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import rankine.io.format.CellKind;
import rankine.io.format.CellShape;
import rankine.io.format.ShapeFunctions;
import rankine.io.format.VtkTypes;

/**
 * VTK's Lagrange quadrilateral or hexahedron, with an order of its own along each axis.
 *
 * <p>VTK 9 exchanged a hexahedron's last two edges. Programs write either order under any version
 * number, so the positions of the nodes must tell.
 */
final class LagrangeBox {
  private final CellShape shape;
  private final int[] orders;

  /** The lattice point of each node, as VTK 9 lists them. */
  private final int[][] lattice;

  private final Map<Integer, CellKind> kinds = new HashMap<>();

  /** By order: the weights that give a cell of that one order the same shape. */
  private final Map<Integer, double[][]> weights = new HashMap<>();

  /** The third of the orders is 0 for a quadrilateral. */
  LagrangeBox(int[] orders) {
    this.orders = orders;
    shape = orders[2] == 0 ? CellShape.QUADRILATERAL : CellShape.HEXAHEDRON;
    // The nodes keep the sequence that they have in a cell of one order.
    int top = highestOrder();
    lattice =
        Arrays.stream(listed(top))
            .filter(p -> axes().allMatch(axis -> p[axis] == top || p[axis] < orders[axis]))
            .map(p -> axes().map(axis -> Math.min(p[axis], orders[axis])).toArray())
            .toArray(int[][]::new);
  }

  private IntStream axes() {
    return IntStream.range(0, shape.dimension());
  }

  int highestOrder() {
    return Math.max(orders[0], Math.max(orders[1], orders[2]));
  }

  /** The cell with one order along all axes. */
  CellKind kind(int order) {
    return kinds.computeIfAbsent(order, _ -> VtkTypes.kind(shape, order));
  }

  private int[][] listed(int order) {
    int[][] all = shape.lattice(order);
    return Arrays.stream(kind(order).layout()).mapToObj(node -> all[node]).toArray(int[][]::new);
  }

  /** The nodes inside each of the two edges in question. */
  private int edgeSize() {
    return Math.max(0, orders[2] - 1);
  }

  /** Where the first of them begins, after 8 vertices and 10 edges. */
  private int edgeStart() {
    return 8 + 4 * (orders[0] - 1) + 4 * (orders[1] - 1) + 2 * edgeSize();
  }

  /**
   * Above 0 if the last two edges lie as VTK 9 has them, from vertex 2 to 6 and from 3 to 7; below
   * 0 if the other way round; 0 if there are no nodes on them. A bulge that both share cancels.
   */
  double newness(int[] nodes, double[] points) {
    double sum = 0;
    for (int k = edgeStart(); k < edgeStart() + edgeSize(); k++) {
      double t = (k - edgeStart() + 1.0) / orders[2];
      for (int axis = 0; axis < 3; axis++) {
        double below = points[3 * nodes[2] + axis] - points[3 * nodes[3] + axis];
        double above = points[3 * nodes[6] + axis] - points[3 * nodes[7] + axis];
        double between = points[3 * nodes[k] + axis] - points[3 * nodes[k + edgeSize()] + axis];
        sum += between * ((1 - t) * below + t * above);
      }
    }
    return sum;
  }

  /**
   * The nodes of the same shape as a cell of {@link #kind}. The vertices keep their points; other
   * points are added as needed.
   *
   * @param old whether the nodes are in the sequence from before VTK 9
   */
  int[] raise(int[] given, boolean old, int order, DoubleArrayList points) {
    int[] nodes = given.clone();
    if (old && edgeSize() > 0) {
      System.arraycopy(given, edgeStart(), nodes, edgeStart() + edgeSize(), edgeSize());
      System.arraycopy(given, edgeStart() + edgeSize(), nodes, edgeStart(), edgeSize());
    }
    if (nodes.length == shape.nodeCount(order)) {
      return nodes;
    }
    double[][] rows = weights.computeIfAbsent(order, this::weightsFor);
    int[] raised = Arrays.copyOf(nodes, rows.length);
    for (int node = shape.vertexCount(); node < raised.length; node++) {
      raised[node] = points.size() / 3;
      for (int axis = 0; axis < 3; axis++) {
        // Offsets from a vertex keep a constant coordinate exactly constant.
        double origin = points.get(3 * nodes[0] + axis);
        double offset = 0;
        for (int k = 1; k < nodes.length; k++) {
          offset += rows[node][k] * (points.get(3 * nodes[k] + axis) - origin);
        }
        points.add(origin + offset);
      }
    }
    return raised;
  }

  private double[][] weightsFor(int order) {
    int[][] targets = listed(order);
    double[][] rows = new double[targets.length][lattice.length];
    Arrays.stream(rows).forEach(row -> Arrays.fill(row, 1));
    for (int axis = 0; axis < shape.dimension(); axis++) {
      ShapeFunctions line = new ShapeFunctions(CellShape.SEGMENT, orders[axis], false);
      for (int node = 0; node < targets.length; node++) {
        double[] factors = line.values(new double[] {(double) targets[node][axis] / order});
        for (int k = 0; k < lattice.length; k++) {
          rows[node][k] *= factors[lattice[k][axis]];
        }
      }
    }
    return rows;
  }
}
