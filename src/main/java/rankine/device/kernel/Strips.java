package rankine.device.kernel;

import rankine.device.DoubleArray;

/** Runs of numbers in one array: item i of strip k is at {@code offset + k stride + i}. */
public record Strips(DoubleArray array, long offset, long stride) {
  /** The same strips, from that one on. */
  public Strips from(int strip) {
    return new Strips(array, offset + strip * stride, stride);
  }
}
