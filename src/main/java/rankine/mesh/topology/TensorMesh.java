package rankine.mesh.topology;

import org.jspecify.annotations.Nullable;
import rankine.mesh.ZoneGeometry;

/** Segments, quadrilaterals or hexahedra. Corner c is at the high end of axis a if bit a is set. */
final class TensorMesh extends StoredMesh {
  /** By dimension, from 1: the corners of a zone's vertices, edges and faces. */
  private static final int[][][][] PARTS = {
    {{{0}, {1}}},
    {{{0}, {1}, {2}, {3}}, {{0, 2}, {1, 3}, {0, 1}, {2, 3}}},
    {
      {{0}, {1}, {2}, {3}, {4}, {5}, {6}, {7}},
      {
        {0, 1}, {2, 3}, {4, 5}, {6, 7}, {0, 2}, {1, 3}, {4, 6}, {5, 7}, {0, 4}, {1, 5}, {2, 6},
        {3, 7}
      },
      {{0, 2, 6, 4}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 1, 3, 2}, {4, 5, 7, 6}}
    }
  };

  TensorMesh(int dimension, double[] vertices, int[] corners, @Nullable ZoneGeometry curved) {
    super(vertices, corners, curved, PARTS[dimension - 1]);
  }

  @Override
  double straightPosition(int zone, double[] reference, int axis) {
    return blend(zone, 0, dimension() - 1, reference, axis);
  }

  /** Interpolates axis by axis, which keeps a coordinate exact where the corners agree on it. */
  private double blend(int zone, int corner, int along, double[] reference, int axis) {
    if (along < 0) {
      return coordinate(zone, corner, axis);
    }
    double low = blend(zone, corner, along - 1, reference, axis);
    double high = blend(zone, corner + (1 << along), along - 1, reference, axis);
    return reference[along] == 1 ? high : Math.fma(reference[along], high - low, low);
  }

  @Override
  boolean isOnFace(double[] reference, int face) {
    return reference[face / 2] == face % 2;
  }

  @Override
  public Lattice lattice(long zone, long intervals, boolean joined) {
    return new InZone(this, (int) zone, intervals, joined);
  }

  private record InZone(TensorMesh mesh, int zone, long intervals, boolean joined)
      implements Lattice {
    @Override
    public long number(long[] point) {
      return mesh.latticeNumber(zone, intervals, point, joined);
    }
  }

  /**
   * Points on vertices come first, then those inside edges, faces and zones. Within a shared entity
   * they count from its lowest vertex, first towards the lower of that vertex's neighbours.
   */
  private long latticeNumber(int zone, long intervals, long[] point, boolean joined) {
    int dimension = dimension();
    // As bits: the axes along which the point's entity runs, and those at whose high end it lies.
    int along = 0;
    int high = 0;
    int set = 1;
    for (int axis = 0; axis < dimension; axis++) {
      if (point[axis] == intervals) {
        high |= 1 << axis;
      } else if (point[axis] != 0) {
        along |= 1 << axis;
        set |= set << (1 << axis);
      }
    }
    int entityDimension = Integer.bitCount(along);
    long first = 0;
    long perEntity = 1;
    for (int lower = 0; lower < entityDimension; lower++, perEntity *= intervals - 1) {
      first += count(lower, joined) * perEntity;
    }
    int origin = entityDimension == dimension ? 0 : lowestCorner(zone, along, high);
    int lowAxis = Integer.lowestOneBit(along);
    boolean swapped =
        entityDimension == 2
            && vertex(zone, origin ^ lowAxis) > vertex(zone, origin ^ along ^ lowAxis);
    long within = 0;
    for (int k = 0; k < dimension; k++) {
      int axis = swapped ? k : dimension - 1 - k;
      if (((along >> axis) & 1) != 0) {
        long steps = ((origin >> axis) & 1) == 0 ? point[axis] : intervals - point[axis];
        within = within * (intervals - 1) + steps - 1;
      }
    }
    return first + entity(zone, entityDimension, set << high, joined) * perEntity + within;
  }

  /** The corner at which an entity has its lowest vertex. */
  private int lowestCorner(int zone, int along, int high) {
    int best = high;
    for (int bits = along; bits != 0; bits = (bits - 1) & along) {
      best = vertex(zone, high | bits) < vertex(zone, best) ? high | bits : best;
    }
    return best;
  }
}
