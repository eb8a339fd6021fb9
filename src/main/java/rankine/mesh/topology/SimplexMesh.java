package rankine.mesh.topology;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import rankine.mesh.ZoneGeometry;

/** Triangles or tetrahedra, with the corners and faces of the {@link Simplex}. */
final class SimplexMesh extends StoredMesh {
  /** By dimension, from 2: the corners of a zone's vertices, edges and faces. */
  private static final int[][][][] PARTS = {
    {{{0}, {1}, {2}}, {{1, 2}, {0, 2}, {0, 1}}},
    {
      {{0}, {1}, {2}, {3}},
      {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}},
      {{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}}
    }
  };

  SimplexMesh(int dimension, double[] vertices, int[] corners, @Nullable ZoneGeometry curved) {
    super(vertices, corners, curved, PARTS[dimension - 2]);
  }

  @Override
  public boolean isSimplicial() {
    return true;
  }

  @Override
  double straightPosition(int zone, double[] reference, int axis) {
    double origin = coordinate(zone, 0, axis);
    double position = origin;
    for (int edge = 0; edge < dimension(); edge++) {
      position = Math.fma(reference[edge], coordinate(zone, edge + 1, axis) - origin, position);
    }
    return position;
  }

  @Override
  boolean isOnFace(double[] reference, int face) {
    double rest = 1 - Arrays.stream(reference).sum();
    return rest >= 0 && (face == 0 ? rest : reference[face - 1]) == 0;
  }

  /** A zone's corners, by ascending vertex. */
  private int[] ascendingCorners(int zone) {
    int[] ascending = new int[dimension() + 1];
    for (int corner = 0; corner < ascending.length; corner++) {
      int place = 0;
      for (int other = 0; other < ascending.length; other++) {
        place += vertex(zone, other) < vertex(zone, corner) ? 1 : 0;
      }
      ascending[place] = corner;
    }
    return ascending;
  }

  /**
   * Points on vertices come first, then those inside edges, faces and zones. Within an entity they
   * count by the combinatorial number system, over its vertices in ascending order.
   */
  @Override
  public Lattice lattice(long number, long intervals, boolean joined) {
    int zone = (int) number;
    int[] ascending = ascendingCorners(zone);
    return point -> {
      long atOrigin = intervals;
      for (long coordinate : point) {
        atOrigin -= coordinate;
      }
      int set = 0;
      long passed = 0;
      long within = 0;
      long first = 0;
      for (int corner : ascending) {
        long weight = corner == 0 ? atOrigin : point[corner - 1];
        if (weight > 0) {
          int lower = Integer.bitCount(set);
          set |= 1 << corner;
          passed += weight;
          if (passed < intervals) {
            within += choose(passed - 1, lower + 1);
            first += count(lower, joined) * choose(intervals - 1, lower);
          }
        }
      }
      int entityDimension = Integer.bitCount(set) - 1;
      return first
          + entity(zone, entityDimension, set, joined) * choose(intervals - 1, entityDimension)
          + within;
    };
  }

  private static long choose(long n, int k) {
    long result = 1;
    for (int i = 1; i <= k; i++) {
      result = result * (n + 1 - i) / i;
    }
    return result;
  }
}
