package rankine.device;

import java.util.List;
import java.util.function.IntFunction;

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
   * Gives the unknowns of any of these zones, which ascend: the nodes of each component of each
   * continuous vector in turn, and then the unknowns of each discontinuous one. A CPU reads the
   * vectors when it is asked. A GPU copies them in one transfer, for any thread until the next.
   */
  IntFunction<double[]> fetch(int[] zones, List<DeviceVector> continuous, List<DeviceVector> local);

  /** The length of a zone's unknowns. */
  static int width(List<DeviceVector> continuous, int nodes, List<DeviceVector> local, int locals) {
    int width = local.size() * locals;
    for (DeviceVector vector : continuous) {
      width += vector.components() * nodes;
    }
    return width;
  }
}
