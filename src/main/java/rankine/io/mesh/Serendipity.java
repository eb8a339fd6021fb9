package rankine.io.mesh;

import com.carrotsearch.hppc.DoubleArrayList;

/** Completes quadrilaterals of 8 nodes and hexahedra of 20 to 9 and 27, keeping their shapes. */
final class Serendipity {
  private Serendipity() {}

  /** The points, followed by those that the zones lacked. */
  static double[] complete(Cells zones, double[] points) {
    if (zones.order() != 2 || zones.shape().isSimplex()) {
      return points;
    }
    int dimension = zones.shape().dimension();
    int[][] lattice = zones.shape().lattice(2);
    DoubleArrayList all = DoubleArrayList.from(points);
    for (int zone = 0; zone < zones.count(); zone++) {
      for (int node = 0; node < lattice.length; node++) {
        if (zones.point(zone, node) == Cells.MISSING) {
          double[] position = new double[dimension];
          for (int known = 0; known < lattice.length; known++) {
            double weight = weight(lattice[node], lattice[known]);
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

  /**
   * At the centre of a face or a cell its corners weigh -1/4, and its edges' midpoints 1/2 or 1/4.
   */
  private static double weight(int[] centre, int[] known) {
    int spanned = 0;
    int midway = 0;
    for (int axis = 0; axis < 3; axis++) {
      if (centre[axis] != 1 && known[axis] != centre[axis]) {
        return 0;
      }
      spanned += centre[axis] & 1;
      midway += known[axis] & 1;
    }
    return switch (midway) {
      case 0 -> -0.25;
      case 1 -> spanned == 2 ? 0.5 : 0.25;
      default -> 0;
    };
  }
}
