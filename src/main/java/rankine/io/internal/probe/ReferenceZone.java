package rankine.io.internal.probe;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import rankine.fem.Element;
import rankine.fem.Spaces;
import rankine.linalg.Small;

/**
 * The bases at any point of the reference zone, and the way back to it from a curved zone. A zone's
 * nodes are the start of an array, one component after another.
 */
final class ReferenceZone {
  /** What {@link #faces} gives for a point beyond any face. */
  static final int OUTSIDE = -1;

  /** A point this near to a face, in reference coordinates, lies on it. */
  private static final double NEAR = 1e-9;

  /** Newton's iterates stay this near to the zone, as the map may fold further out. */
  private static final double REACH = 0.05;

  /** The step of the differences that give the Jacobian. */
  private static final double DELTA = 1e-7;

  private static final int MOST_ITERATIONS = 30;
  private static final int MOST_ESCAPES = 3;

  private final int dimension;
  private final int nodes;
  private final boolean simplex;
  private final double[][] nodePoints;

  /** The bases' values at a point, which may hold only until the next call. */
  final UnaryOperator<double[]> continuousBasis;

  final UnaryOperator<double[]> localBasis;

  ReferenceZone(Spaces spaces) {
    dimension = spaces.dimension();
    nodes = spaces.shape().nodes();
    simplex = spaces.isSimplicial();
    Element element = spaces.element();
    nodePoints = element.nodePoints();
    continuousBasis =
        simplex
            ? element::continuousBasis
            : new TensorBasis(spaces.orders().kinematicBasis(), dimension)::at;
    localBasis =
        simplex
            ? element::localBasis
            : new TensorBasis(spaces.orders().thermoBasis(), dimension)::at;
  }

  /** Bit f is set if the point lies on face f; or {@link #OUTSIDE}. */
  int faces(double[] point) {
    int faces = 0;
    double rest = 1;
    for (int axis = 0; axis < dimension; axis++) {
      rest -= point[axis];
      faces |= touches(point[axis], axis) | (simplex ? 0 : touches(1 - point[axis], 3 + axis));
    }
    return faces | (simplex ? touches(rest, 3) : 0);
  }

  private static int touches(double depth, int face) {
    return depth > NEAR ? 0 : depth >= -NEAR ? 1 << face : OUTSIDE;
  }

  /** Finds the reference point of a place, from the nearest node and then from the centre. */
  boolean find(double[] zone, double[] place, double[] point, boolean roughly) {
    double centre = simplex ? 1.0 / (dimension + 1) : 0.5;
    double[] nearest = nodePoints[nearestNode(zone, place)];
    Arrays.setAll(point, axis -> 0.9 * nearest[axis] + 0.1 * centre);
    if (follow(zone, place, point, roughly)) {
      return true;
    }
    Arrays.fill(point, centre);
    return follow(zone, place, point, roughly);
  }

  /** Whether the nodes lie on both sides of a place along each axis: a cheap hint, and no proof. */
  boolean surrounds(double[] zone, double[] place) {
    for (int c = 0; c < dimension; c++) {
      int sides = 0;
      for (int node = 0; node < nodes; node++) {
        double x = zone[c * nodes + node];
        sides |= (x <= place[c] ? 1 : 0) | (x >= place[c] ? 2 : 0);
      }
      if (sides != 3) {
        return false;
      }
    }
    return true;
  }

  private int nearestNode(double[] zone, double[] place) {
    int nearest = 0;
    double least = Double.POSITIVE_INFINITY;
    for (int node = 0; node < nodes; node++) {
      double square = 0;
      for (int c = 0; c < dimension; c++) {
        double distance = zone[c * nodes + node] - place[c];
        square += distance * distance;
      }
      if (square < least) {
        least = square;
        nearest = node;
      }
    }
    return nearest;
  }

  /**
   * Moves a reference point to that of a place by Newton's method; false if it is not inside.
   *
   * @param roughly whether to stop early, once the point is well inside
   */
  boolean follow(double[] zone, double[] place, double[] point, boolean roughly) {
    double[][] jacobian = new double[dimension][dimension];
    double last = 1;
    for (int k = 0, escapes = 0; k < MOST_ITERATIONS && escapes < MOST_ESCAPES; k++) {
      double[] miss = miss(zone, place, point);
      // After a short step the Jacobian still serves.
      for (int axis = 0; axis < dimension && last > 1e-4; axis++) {
        double kept = point[axis];
        point[axis] += DELTA;
        double[] there = miss(zone, place, point);
        point[axis] = kept;
        for (int c = 0; c < dimension; c++) {
          jacobian[c][axis] = (there[c] - miss[c]) / DELTA;
        }
      }
      double[] step = solve(jacobian, miss);
      for (int axis = 0; axis < dimension; axis++) {
        point[axis] -= step[axis];
      }
      last = Small.norm(step);
      if (!(last > 1e-11)) {
        return faces(point) != OUTSIDE;
      }
      // What a short step leaves of the error is far less than the step.
      if (roughly && last < REACH && depth(point) > last + NEAR) {
        return true;
      }
      escapes += pullBack(point) ? 1 : 0;
    }
    return false;
  }

  /** The least of the coordinates that vanish on a face. */
  private double depth(double[] point) {
    double depth = 1;
    double rest = 1;
    for (double along : point) {
      rest -= along;
      depth = Math.min(depth, Math.min(along, simplex ? rest : 1 - along));
    }
    return depth;
  }

  /** Cramer's rule; {@link Small#solve} costs more than all the rest of an iteration. */
  private static double[] solve(double[][] m, double[] b) {
    if (b.length == 1) {
      return new double[] {b[0] / m[0][0]};
    }
    if (b.length == 2) {
      double area = m[0][0] * m[1][1] - m[0][1] * m[1][0];
      return new double[] {
        (b[0] * m[1][1] - b[1] * m[0][1]) / area, (b[1] * m[0][0] - b[0] * m[1][0]) / area
      };
    }
    double[] solution = new double[3];
    double volume = Small.dot(m[0], Small.cross(m[1], m[2]));
    for (int row = 0; row < 3; row++) {
      double[] normal = Small.cross(m[(row + 1) % 3], m[(row + 2) % 3]);
      for (int axis = 0; axis < 3; axis++) {
        solution[axis] += b[row] * normal[axis] / volume;
      }
    }
    return solution;
  }

  /** The image less the place. Subtracting first keeps the digits of a zone far from the origin. */
  private double[] miss(double[] zone, double[] place, double[] point) {
    double[] basis = continuousBasis.apply(point);
    double[] miss = new double[dimension];
    for (int c = 0; c < dimension; c++) {
      double sum = 0;
      for (int node = 0; node < nodes; node++) {
        sum += basis[node] * (zone[c * nodes + node] - place[c]);
      }
      miss[c] = sum;
    }
    return miss;
  }

  /** Whether the point had gone too far. */
  private boolean pullBack(double[] point) {
    boolean escaped = false;
    double sum = 0;
    for (int axis = 0; axis < dimension; axis++) {
      escaped |= point[axis] < -REACH || point[axis] > 1 + REACH;
      point[axis] = Math.clamp(point[axis], -REACH, 1 + REACH);
      sum += point[axis];
    }
    for (int axis = 0; simplex && sum > 1 + REACH && axis < dimension; axis++) {
      escaped = true;
      point[axis] *= (1 + REACH) / sum;
    }
    return escaped;
  }
}
