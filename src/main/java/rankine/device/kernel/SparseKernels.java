package rankine.device.kernel;

import rankine.device.CsrBlock;
import rankine.device.CsrPattern;
import rankine.device.DeviceVector;

/** What a device does for assembled matrices. */
public interface SparseKernels {
  /** The product of a matrix whose values never change, and what frees it. */
  record Fixed(CsrBlock.Product product, Runnable release) {}

  /** Copies a matrix, in whatever arrangement multiplies fastest here. */
  Fixed fixed(CsrPattern pattern, double[] values);

  /** The block keeps the pattern's arrays, which must not change. */
  CsrBlock block(CsrPattern pattern);

  /** Whether the tally's reader still wants a component; true where asking costs a round trip. */
  boolean isWanted(Tally tally, int component);

  /** Adds each component's inner product over the owned rows to the tally. */
  void addProducts(DeviceVector x, DeviceVector y, Tally tally);
}
