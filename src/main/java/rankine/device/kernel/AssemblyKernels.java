package rankine.device.kernel;

import rankine.device.DoubleArray;

/** What full assembly needs beside dense and sparse products. Nothing here knows a zone's shape. */
public interface AssemblyKernels {
  /** A list of places in a device's memory. */
  @FunctionalInterface
  interface Gather {
    /** In each of the strips, target[i] = source[places[first + i]], or 0 for a negative place. */
    void apply(int first, int count, int strips, Strips source, Strips target);
  }

  /**
   * The sizes of {@link #spread}.
   *
   * @param functions the basis functions in the table
   * @param terms the coefficients that each point has
   */
  record Spread(int zones, int points, int functions, int terms) {}

  Gather gather(int[] places);

  /** Evaluates the point function; its outputs' strips begin at {@code outputsAt}. */
  void evaluate(int points, DoubleArray inputs, DoubleArray outputs, long outputsAt);

  /** The largest rate that was evaluated since the last call, or 0. Waits for the kernels. */
  double takeLargestRate();

  /**
   * target[i × step] = the largest of 0 and the i-th run of {@code length} numbers of the source.
   */
  void largestOfRuns(int runs, int length, Strips source, Strips target, int step);

  /**
   * target[zone][function][term][point] = table[function][point] × coefficients[term][zone][point].
   */
  void spread(Spread sizes, DoubleArray table, Strips coefficients, DoubleArray target);
}
