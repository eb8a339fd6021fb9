package rankine.device;

import rankine.support.Ints;

/**
 * A rank's rows of a vector with one or more components. Component c of row i is at {@code c *
 * stride + i}; the padding after the last row stays zero.
 *
 * @param owned the leading rows, which count in inner products; the rest are copies
 */
public record DeviceVector(DoubleArray data, int components, int rows, int owned, int stride) {
  /** Strides are multiples of this, which no SIMD vector exceeds. */
  public static final int PADDING = 32;

  /** An odd multiple of the padding keeps the components out of each other's cache sets. */
  public static int strideFor(int rows) {
    return Ints.roundUp(rows, PADDING) | PADDING;
  }

  public static DeviceVector allocate(Device device, int components, int rows, int owned) {
    int stride = strideFor(rows);
    return new DeviceVector(
        device.doubles((long) components * stride), components, rows, owned, stride);
  }
}
