package rankine.device.kernel;

import rankine.device.DeviceVector;

/** Operations on whole vectors of one shape. */
public interface VectorKernels {
  int MAX_TERMS = 8;

  /** result = Σ weights[i] terms[i] over the first {@code count}; it may be the first term. */
  void combine(DeviceVector result, int count, double[] weights, DeviceVector[] terms);

  void zero(DeviceVector vector);

  /** The inner product over this rank's owned rows and all components. */
  double dot(DeviceVector left, DeviceVector right);
}
