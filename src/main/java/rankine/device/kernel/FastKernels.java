package rankine.device.kernel;

import rankine.device.DeviceVector;

/**
 * The kernels of the fast solver: line solves, and the vector work of its first guess. Vectors are
 * those of {@link DeviceVector#allocate}, and a count is at most {@link VectorKernels#MAX_TERMS}.
 */
public interface FastKernels {
  /** This rank's share of a {@link LinePlan}'s operator, for a y that is zero on entry. */
  interface LineSolves {
    void apply(DeviceVector x, DeviceVector y, Tally tally);

    /**
     * Fits S to the matrix with this inverse diagonal. It must precede the first {@link #apply}.
     */
    void scale(DeviceVector inverseDiagonal);
  }

  LineSolves lineSolves(LinePlan plan);

  /** The mean size of lattices, in zones with that many rows each, from which line solves pay. */
  int leastLatticeZones(int rowsPerZone);

  /** What an iteration with them costs on a large mesh, in iterations of the default solver. */
  double iterationCost(LinePlan plan);

  /**
   * products[c × count + i] = Σ weights × vector_c × others[i]_c over this rank's rows.
   *
   * @param weights one component, which serves all
   */
  void products(
      DeviceVector vector,
      DeviceVector weights,
      int count,
      DeviceVector[] others,
      double[] products);

  /** result_c = Σ weights[c][i] terms[i]_c over the first {@code count}; it may be any term. */
  void combine(DeviceVector result, int count, double[][] weights, DeviceVector[] terms);
}
