package rankine.device.dense;

import java.util.function.BooleanSupplier;

/** Local products, and the memory that their operands lie in. Calls take effect in their order. */
public interface DenseKernels extends AutoCloseable {
  /** Which library or kernel multiplies, for the user. */
  String describe();

  /** Memory for operands, filled with zeros. */
  Allocation allocate(long bytes);

  /**
   * Runs a product none of whose sizes is 0.
   *
   * @param messages called on this thread while the host is busy, until it says that all have
   *     arrived
   */
  void multiply(Product product, BooleanSupplier messages);

  /** Y ← α X + β Y, where a zero factor's matrix is not read. */
  void combine(double alpha, Block x, double beta, Block y);

  /** Waits for all calls so far. */
  void synchronize();

  /** Frees the buffers that are kept between calls. */
  void release();

  @Override
  void close();
}
