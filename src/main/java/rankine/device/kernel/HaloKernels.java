package rankine.device.kernel;

import rankine.device.DeviceVector;
import rankine.device.DoubleArray;

/** Carries out a {@link HaloPlan}. */
public interface HaloKernels {
  void pack(DeviceVector vector, DoubleArray outgoing);

  /**
   * Sets each shared row to the sum of its terms, or to zero if it has none. The fixed order gives
   * all ranks the same bits.
   */
  void sum(DoubleArray incoming, DeviceVector vector);
}
