package rankine.hydro.mass;

import java.util.Arrays;
import rankine.fem.space.Spaces;
import rankine.support.Ints;

/**
 * Which of a rank's zones meet, and how they are turned. Face 2 a + s of a zone lies at end s of
 * its axis a. An orientation says, in three bits for each axis of a lattice, which of the zone's
 * faces lies at that axis's low end.
 */
final class ZoneFaces {
  static final int NONE = -1;

  /** The orientation of a zone whose axes are the lattice's. */
  static final int UPRIGHT = (2 << 3) | (4 << 6);

  final int dimension;
  private final int faces;

  /** By zone and corner. Corner c is at the high end of axis a if bit a is set. */
  private final int[] cornerRows;

  /** By zone and face: the face across it, counted likewise. */
  private final int[] across;

  ZoneFaces(Spaces spaces) {
    dimension = spaces.dimension();
    faces = 2 * dimension;
    int degree = spaces.orders().kinematic();
    int nodes = spaces.shape().nodes();
    int[] nodeRows = spaces.restriction().nodeRows();
    cornerRows = new int[spaces.zoneCount() << dimension];
    int[] offsets = new int[1 << dimension];
    for (int corner = 0; corner < offsets.length; corner++) {
      for (int axis = 0; axis < dimension; axis++) {
        int node = ((corner >> axis) & 1) * degree * Ints.power(degree + 1, axis);
        offsets[corner] += node * spaces.batching().lanes();
      }
    }
    for (int zone = 0; zone < spaces.zoneCount(); zone++) {
      int first = spaces.batching().at(zone, nodes, 0);
      for (int corner = 0; corner < offsets.length; corner++) {
        cornerRows[(zone << dimension) + corner] = nodeRows[first + offsets[corner]];
      }
    }
    across = new int[spaces.zoneCount() * faces];
    match(spaces.rows());
  }

  private int row(int zone, int corner) {
    return cornerRows[(zone << dimension) + corner];
  }

  /** A face waits in a list at its least row, and is known by the row opposite. */
  private void match(int rows) {
    int[] heads = new int[rows];
    int[] next = new int[across.length];
    int[] opposites = new int[across.length];
    Arrays.fill(heads, NONE);
    Arrays.fill(across, NONE);
    for (int face = 0; face < across.length; face++) {
      match(face, heads, next, opposites);
    }
  }

  private void match(int face, int[] heads, int[] next, int[] opposites) {
    int zone = face / faces;
    int own = face - zone * faces;
    int along = ((1 << dimension) - 1) ^ (1 << (own >> 1));
    int first = (own & 1) << (own >> 1);
    int least = first;
    for (int bits = along; bits != 0; bits = (bits - 1) & along) {
      least = row(zone, first | bits) < row(zone, least) ? first | bits : least;
    }
    opposites[face] = row(zone, least ^ along);
    for (int other = heads[row(zone, least)]; other != NONE; other = next[other]) {
      if (opposites[other] == opposites[face] && across[other] == NONE) {
        across[face] = other;
        across[other] = face;
        return;
      }
    }
    next[face] = heads[row(zone, least)];
    heads[row(zone, least)] = face;
  }

  /** The zone's own number for the face that lies in that direction, 2 a + s, of the lattice. */
  static int face(int orientation, int direction) {
    return ((orientation >> (3 * (direction >> 1))) & 7) ^ (direction & 1);
  }

  /** The zone in that direction, or {@link #NONE}. */
  int neighbour(int zone, int orientation, int direction) {
    int other = across[zone * faces + face(orientation, direction)];
    return other == NONE ? NONE : other / faces;
  }

  /** That neighbour's orientation; {@link #NONE} if a corner is repeated, so that it has none. */
  int orientationAcross(int zone, int orientation, int direction) {
    int other = across[zone * faces + face(orientation, direction)];
    int origin = 0;
    for (int axis = 0; axis < dimension; axis++) {
      int low = face(orientation, axis == direction >> 1 ? direction : 2 * axis);
      origin |= (low & 1) << (low >> 1);
    }
    int start = cornerAt(other, row(zone, origin));
    int turned = 0;
    int used = 0;
    for (int axis = 0; axis < dimension; axis++) {
      int low = (other % faces) ^ (direction & 1) ^ 1;
      if (axis != direction >> 1) {
        int end = cornerAt(other, row(zone, origin ^ (1 << (face(orientation, 2 * axis) >> 1))));
        if (start == NONE || end == NONE || Integer.bitCount(start ^ end) != 1) {
          return NONE;
        }
        low = 2 * Integer.numberOfTrailingZeros(start ^ end) + (start > end ? 1 : 0);
      }
      turned |= low << (3 * axis);
      used |= 1 << (low >> 1);
    }
    return Integer.bitCount(used) == dimension ? turned : NONE;
  }

  private int cornerAt(int face, int row) {
    int zone = face / faces;
    int own = face - zone * faces;
    for (int corner = 0; corner < 1 << dimension; corner++) {
      if (((corner >> (own >> 1)) & 1) == (own & 1) && row(zone, corner) == row) {
        return corner;
      }
    }
    return NONE;
  }
}
