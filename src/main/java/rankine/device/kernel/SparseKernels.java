package rankine.device.kernel;

import java.util.function.BiConsumer;
import rankine.device.CsrBlock;
import rankine.device.CsrPattern;
import rankine.device.DeviceVector;

/** What a device does for assembled matrices. */
public interface SparseKernels {
  /**
   * The product of a matrix whose values never change with each component of a vector, and what
   * frees it.
   */
  record Fixed(BiConsumer<DeviceVector, DeviceVector> product, Runnable release) {}

  /** Copies a matrix, in whatever arrangement multiplies fastest here. */
  Fixed fixed(CsrPattern pattern, double[] values, int components);

  /** The block keeps the pattern's arrays, which must not change. */
  CsrBlock block(CsrPattern pattern);

  /** Adds each component's inner product over the owned rows to the tally. */
  void addProducts(DeviceVector x, DeviceVector y, Tally tally);
}
