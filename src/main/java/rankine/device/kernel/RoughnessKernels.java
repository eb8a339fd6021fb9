package rankine.device.kernel;

import rankine.device.DeviceVector;
import rankine.device.DoubleArray;

/**
 * Measures how much a velocity's divergence d jumps between zones. The two calls belong together,
 * and the means are summed over the ranks between them.
 */
public interface RoughnessKernels {
  /** For each zone: max |d - mean d| and max |d| over its nodes, and 1 / volume^(1 / dimension). */
  PointField ROUGHNESS = PointField.perZone("roughness", 3);

  /**
   * A mesh, with the way from its rows back to the zones' nodes.
   *
   * @param starts where each row's places begin, and where the last one's end
   * @param places in the restriction's table, but for its padding
   * @param shares by row: 1 / the number of zones at it, on all ranks
   */
  record Mesh(
      NodeGradients gradients,
      Restriction restriction,
      int[] starts,
      int[] places,
      double[] shares) {}

  /** Keeps d at each zone's nodes, and sets each row to this rank's part of their mean. */
  void average(DeviceVector position, DeviceVector velocity, DeviceVector means);

  /** Completes {@link #result}. */
  void compare(DeviceVector means);

  /** The {@link #ROUGHNESS}, batched. */
  DoubleArray result();
}
