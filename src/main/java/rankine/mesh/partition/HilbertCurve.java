package rankine.mesh.partition;

import java.util.Arrays;
import java.util.stream.LongStream;
import rankine.mesh.BaseMesh;
import rankine.mesh.Bounds;
import rankine.mesh.topology.RefinedMesh;

/** Orders zones along a Hilbert curve through their centres, so that near zones are stored near. */
final class HilbertCurve {
  private HilbertCurve() {}

  /** All of a mesh's zones. */
  static long[] sort(BaseMesh mesh) {
    return sort(mesh, LongStream.range(0, mesh.zoneCount()).toArray());
  }

  static long[] sort(BaseMesh mesh, long[] zones) {
    int dimension = mesh.dimension();
    // A key and an index share one long, which sorts fastest.
    int bits =
        (Long.SIZE - 1 - (Integer.SIZE - Integer.numberOfLeadingZeros(zones.length))) / dimension;
    int indexBits = Long.SIZE - 1 - bits * dimension;
    Bounds bounds = mesh.bounds();
    double widest = bounds.longestSide();
    RefinedMesh unrefined = new RefinedMesh(mesh, 0);
    long[] keys = new long[zones.length];
    long[] cell = new long[dimension];
    for (int i = 0; i < zones.length; i++) {
      double[] centre = unrefined.centre(zones[i]);
      for (int axis = 0; axis < dimension; axis++) {
        long scaled = (long) Math.scalb((centre[axis] - bounds.low()[axis]) / widest, bits);
        cell[axis] = Math.clamp(scaled, 0, (1L << bits) - 1);
      }
      keys[i] = (key(cell, bits) << indexBits) | i;
    }
    Arrays.sort(keys);
    Arrays.setAll(keys, i -> zones[(int) (keys[i] & ((1L << indexBits) - 1))]);
    return keys;
  }

  /** The place of a cell on the curve, by Skilling's method (2004). Overwrites the cell. */
  static long key(long[] cell, int bits) {
    for (int bit = bits - 1; bit > 0; bit--) {
      long below = (1L << bit) - 1;
      for (int axis = 0; axis < cell.length; axis++) {
        long set = -((cell[axis] >> bit) & 1);
        long exchange = (cell[0] ^ cell[axis]) & below & ~set;
        cell[0] ^= (below & set) | exchange;
        cell[axis] ^= exchange;
      }
    }
    long gray = 0;
    for (int bit = bits - 1; bit >= 0; bit--) {
      for (long coordinate : cell) {
        gray = (gray << 1) | ((coordinate >> bit) & 1);
      }
    }
    for (int shift = 1; shift < Long.SIZE; shift *= 2) {
      gray ^= gray >>> shift;
    }
    return gray;
  }
}
