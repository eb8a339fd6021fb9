package rankine.device.kernel;

import rankine.device.DeviceVector;

/** Operations on whole vectors of one shape. */
public interface VectorKernels {
  int MAX_TERMS = 8;

  /**
   * result_c = Σ weights[c][i] terms[i]_c over the first {@code count}; it may be any term.
   *
   * @param weights by component, or a single row that serves all
   */
  void combine(DeviceVector result, int count, double[][] weights, DeviceVector[] terms);

  void zero(DeviceVector vector);

  /** The inner product over this rank's owned rows and all components. */
  double dot(DeviceVector left, DeviceVector right);

  /**
   * products[c × count + i] = Σ weights × vector_c × others[i]_c over this rank's rows, for vectors
   * of {@link DeviceVector#allocate}.
   *
   * @param weights one component, which serves all
   */
  void products(
      DeviceVector vector,
      DeviceVector weights,
      int count,
      DeviceVector[] others,
      double[] products);
}
