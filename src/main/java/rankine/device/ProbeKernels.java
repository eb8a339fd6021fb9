package rankine.device;

import java.util.List;

/** Finds zones near points, and brings the unknowns of single zones to the host. */
public interface ProbeKernels {
  /**
   * A zone's box is that of its nodes, widened on each side by this share of its width, since a
   * curved zone bulges between its nodes.
   */
  double MARGIN = 0.5;

  /** A point in a zone's box. */
  record Pair(int point, int zone) {}

  /** All pairs for these points, in any order. The points must be in the order of their x. */
  List<Pair> near(DeviceVector position, double[][] points);

  /**
   * Copies the unknowns of one or more zones in one transfer. The table has a row for each zone,
   * with the nodes of each component of each continuous vector in turn, and then the unknowns of
   * each discontinuous one.
   */
  void fetch(
      int[] zones, List<DeviceVector> continuous, List<DeviceVector> local, double[][] table);
}
