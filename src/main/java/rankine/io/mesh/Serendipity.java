package rankine.io.mesh;

import com.carrotsearch.hppc.DoubleArrayList;
import java.util.Arrays;
import rankine.io.format.CellShape;
import rankine.io.format.ShapeFunctions;

/**
 * Completes zones that have nodes only at their vertices and on their edges.
 *
 * <p>Such a zone is its straight form plus a share of each edge's departure from its chord. With
 * the straight form's functions a and b of an edge's ends, the departure is taken at t = b / (a +
 * b) with the share a + b on a quadrilateral or a hexahedron, which is the serendipity element. On
 * a simplex it is taken at t = (1 + b - a) / 2 with the share a b / (t (1 - t)), after Szabo and
 * Babuska, which keeps quadratic shapes. Either way a face depends on its own edges alone.
 */
final class Serendipity {
  private Serendipity() {}

  /** The points, followed by those that the zones lacked. */
  static double[] complete(Cells zones, double[] points) {
    if (!zones.lacksNodes()) {
      return points;
    }
    int dimension = zones.shape.dimension();
    double[][] references = ShapeFunctions.nodes(zones.shape, zones.order, false);
    double[][] weights = new double[references.length][];
    DoubleArrayList all = DoubleArrayList.from(points);
    for (int zone = 0; zone < zones.count(); zone++) {
      for (int node = 0; node < references.length; node++) {
        if (zones.point(zone, node) == Cells.MISSING) {
          if (weights[node] == null) {
            weights[node] = weights(zones.shape, zones.order, references[node]);
          }
          double[] position = new double[dimension];
          for (int known = 0; known < references.length; known++) {
            double weight = weights[node][known];
            for (int axis = 0; weight != 0 && axis < dimension; axis++) {
              position[axis] += weight * points[zones.point(zone, known) * dimension + axis];
            }
          }
          zones.setPoint(zone, node, all.size() / dimension);
          all.add(position, 0, dimension);
        }
      }
    }
    return all.toArray();
  }

  /** Each node's weight at a place that is on no edge; 0 for the nodes that are on none. */
  private static double[] weights(CellShape shape, int order, double[] reference) {
    double[] corners = new ShapeFunctions(shape, 1, false).values(reference);
    ShapeFunctions alongEdge = new ShapeFunctions(CellShape.SEGMENT, order, false);
    double[] weights = new double[shape.nodeCount(order)];
    int[] vertices = shape.vertexNodes(order);
    Arrays.stream(shape.allVertices())
        .forEach(v -> weights[vertices[v]] = corners[shape.corner(v)]);
    for (int[] edge : shape.edges()) {
      double a = corners[shape.corner(edge[0])];
      double b = corners[shape.corner(edge[1])];
      if (a > 0 && b > 0) {
        double t = shape.isSimplex() ? (1 + b - a) / 2 : b / (a + b);
        double share = shape.isSimplex() ? a * b / (t * (1 - t)) : a + b;
        double[] curve = alongEdge.values(new double[] {t});
        curve[0] -= 1 - t;
        curve[order] -= t;
        int[] nodes = shape.nodesOn(order, 1, edge);
        for (int k = 0; k <= order; k++) {
          weights[nodes[k]] += share * curve[k];
        }
      }
    }
    return weights;
  }
}
