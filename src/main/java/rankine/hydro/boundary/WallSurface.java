package rankine.hydro.boundary;

import com.carrotsearch.hppc.DoubleArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import rankine.comm.Communicator;
import rankine.linalg.SmallMatrices;

/**
 * The curved walls of all ranks as they lie at t = 0: segments or triangles between the nodes, with
 * the nodes' normals interpolated over them. Each side of an edge has its own vertices.
 */
final class WallSurface {
  private final int dimension;

  /** By vertex: its position and then its normal. */
  private final List<double[]> vertices = new ArrayList<>();

  private final Map<DoubleArrayList, Integer> numbers = new HashMap<>();
  private final List<List<int[]>> facetsAt = new ArrayList<>();

  /** Takes this rank's facets, each as d vertices. Collective. */
  WallSurface(Communicator comm, int dimension, List<double[]> own) {
    this.dimension = dimension;
    long[] bits =
        own.stream().flatMapToDouble(Arrays::stream).mapToLong(Double::doubleToLongBits).toArray();
    for (long[] part : comm.allGather(bits)) {
      for (int at = 0; at < part.length; ) {
        int[] facet = new int[dimension];
        for (int corner = 0; corner < dimension; corner++, at += 2 * dimension) {
          facet[corner] =
              number(
                  Arrays.stream(part, at, at + 2 * dimension)
                      .mapToDouble(Double::longBitsToDouble)
                      .toArray());
          facetsAt.get(facet[corner]).add(facet);
        }
      }
    }
  }

  static double[] vertex(double[] position, double[] normal) {
    return SmallMatrices.flat(new double[][] {position, normal});
  }

  /** A node's copies on several faces and ranks have the same bits, and so are one vertex. */
  int number(double[] vertex) {
    return numbers.computeIfAbsent(
        DoubleArrayList.from(vertex),
        _ -> {
          vertices.add(vertex);
          facetsAt.add(new ArrayList<>());
          return vertices.size() - 1;
        });
  }

  /** The unit normal at the point nearest to x, found by walking from a vertex towards it. */
  double[] normal(int start, double[] x) {
    Search search = new Search(x);
    search.consider(start, start, start, 0, 0);
    for (double before = Double.POSITIVE_INFINITY;
        search.distance < before && search.distance > 0; ) {
      before = search.distance;
      for (int vertex : search.corners.clone()) {
        facetsAt.get(vertex).forEach(search::visit);
      }
    }
    double[] normal = new double[dimension];
    Arrays.setAll(normal, c -> blend(search.corners, search.second, search.third, dimension + c));
    return SmallMatrices.unit(normal);
  }

  private double blend(int[] corners, double second, double third, int entry) {
    double first = vertices.get(corners[0])[entry];
    return first
        + second * (vertices.get(corners[1])[entry] - first)
        + third * (vertices.get(corners[2])[entry] - first);
  }

  /** The nearest point so far, as three vertices and the weights of the last two. */
  private final class Search {
    final int[] corners = new int[3];
    double second;
    double third;

    /** Squared. */
    double distance = Double.POSITIVE_INFINITY;

    private final double[] x;
    private final int[] trial = new int[3];

    Search(double[] x) {
      this.x = x;
    }

    void visit(int[] facet) {
      double[] a = vertices.get(facet[0]);
      double[] b = vertices.get(facet[1]);
      if (dimension == 2) {
        visitSegment(facet[0], facet[1]);
        return;
      }
      double[] c = vertices.get(facet[2]);
      double bb = dot(a, b, b);
      double bc = dot(a, b, c);
      double cc = dot(a, c, c);
      double u = (cc * dot(a, b, x) - bc * dot(a, c, x)) / (bb * cc - bc * bc);
      double v = (bb * dot(a, c, x) - bc * dot(a, b, x)) / (bb * cc - bc * bc);
      if (u >= 0 && v >= 0 && u + v <= 1) {
        consider(facet[0], facet[1], facet[2], u, v);
      } else {
        for (int side = 0; side < 3; side++) {
          visitSegment(facet[side], facet[(side + 1) % 3]);
        }
      }
    }

    private void visitSegment(int from, int to) {
      double[] a = vertices.get(from);
      double[] b = vertices.get(to);
      consider(from, to, to, Math.clamp(dot(a, b, x) / dot(a, b, b), 0, 1), 0);
    }

    /** (p - origin) · (q - origin). */
    private double dot(double[] origin, double[] p, double[] q) {
      double sum = 0;
      for (int c = 0; c < dimension; c++) {
        sum += (p[c] - origin[c]) * (q[c] - origin[c]);
      }
      return sum;
    }

    void consider(int a, int b, int c, double u, double v) {
      trial[0] = a;
      trial[1] = b;
      trial[2] = c;
      double squared = 0;
      for (int axis = 0; axis < dimension; axis++) {
        double offset = blend(trial, u, v, axis) - x[axis];
        squared += offset * offset;
      }
      if (squared < distance) {
        System.arraycopy(trial, 0, corners, 0, 3);
        distance = squared;
        second = u;
        third = v;
      }
    }
  }
}
