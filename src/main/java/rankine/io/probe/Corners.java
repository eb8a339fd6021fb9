package rankine.io.probe;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;
import rankine.device.kernel.Restriction;
import rankine.fem.space.Spaces;

/** The rank's tensor-product zones that meet at each corner. A corner is named by its row. */
final class Corners {
  private static final int NONE = -1;

  private final Restriction restriction;
  private final int dimension;
  private final int degree;
  private final int nodes;

  /** A chain of entries for each row. An entry is a zone times 2^dimension, plus its corner. */
  private final int[] first;

  private final int[] next;

  private final BitSet sharedRows;

  Corners(Spaces spaces) {
    restriction = spaces.restriction();
    dimension = spaces.dimension();
    degree = spaces.orders().kinematic();
    nodes = spaces.shape().nodes();
    first = new int[spaces.rows()];
    next = new int[restriction.zones() << dimension];
    Arrays.fill(first, NONE);
    for (int entry = 0; entry < next.length; entry++) {
      int row = row(entry >> dimension, entry);
      next[entry] = first[row];
      first[row] = entry;
    }
    sharedRows = spaces.shared().rows();
  }

  /** Bit a of {@code ends} says at which end of axis a the corner lies. */
  private int row(int zone, int ends) {
    int node = 0;
    for (int axis = dimension - 1; axis >= 0; axis--) {
      node = node * (degree + 1) + (ends >> axis & 1) * degree;
    }
    return restriction.nodeRows()[restriction.batching().at(zone, nodes, node)];
  }

  /**
   * The corner nearest to a reference point, which belongs to every face that the point lies on.
   */
  int nearest(int zone, double[] point) {
    int ends = 0;
    for (int axis = 0; axis < dimension; axis++) {
      ends |= point[axis] > 0.5 ? 1 << axis : 0;
    }
    return row(zone, ends);
  }

  /** Whether another rank has zones there too. */
  boolean isShared(int corner) {
    return sharedRows.get(corner);
  }

  IntArrayList zones(int corner) {
    IntArrayList zones = new IntArrayList();
    for (int entry = first[corner]; entry != NONE; entry = next[entry]) {
      zones.add(entry >> dimension);
    }
    return zones;
  }
}
