package rankine.device.kernel;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;

/** Finds zones near points, and brings the unknowns of single zones to the host. */
public interface ProbeKernels {
  /**
   * A zone's box is that of its nodes, widened on each side by this share of its width, since a
   * curved zone bulges between its nodes.
   */
  double MARGIN = 0.5;

  /** A point in a zone's box. */
  record Pair(int point, int zone) {}

  /** An array with so many numbers for each zone, batched. */
  record Local(DoubleArray array, int perZone) {}

  /**
   * What a search has found, for any threads. A CPU reads the vectors when it is asked. A GPU has
   * copied them in one transfer, and the copy holds until its next search.
   */
  interface CandidateZones {
    /** Those of the wanted points, in any order. */
    List<Pair> pairs(IntPredicate wanted);

    /** True of a listed zone or a pair's, and on a CPU of any. */
    boolean has(int zone);

    /** The length of a zone's unknowns. */
    int width();

    /**
     * Gives the unknowns of a zone that it {@link #has}: the nodes of each component of each
     * continuous vector in turn, and then the zone's part of each local array.
     */
    void read(int zone, double[] unknowns);
  }

  /**
   * Finds the zones near the points, which must be in the order of their x. A GPU is sent the same
   * two arrays only once in a row, so their content must not change.
   *
   * @param zones whose unknowns are wanted too
   * @param continuous the position comes first
   * @return what needs the device no more, so another thread may call it
   */
  Supplier<CandidateZones> around(
      double[][] points, int[] zones, List<DeviceVector> continuous, List<Local> local);

  /** See {@link CandidateZones#width}. */
  static int width(List<DeviceVector> continuous, int nodes, List<Local> local) {
    int width = 0;
    for (DeviceVector vector : continuous) {
      width += vector.components() * nodes;
    }
    for (Local each : local) {
      width += each.perZone();
    }
    return width;
  }
}
