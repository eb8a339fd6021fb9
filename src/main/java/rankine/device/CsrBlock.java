package rankine.device;

/** One rank's sparse matrix in a device's memory. The pattern is fixed; the values are not. */
public interface CsrBlock extends AutoCloseable {
  /** A product with the block's current values. */
  @FunctionalInterface
  interface Product {
    /** Overwrites y from {@code yAt} on, reading x from {@code xAt} on. Both places are even. */
    void apply(DoubleArray x, long xAt, DoubleArray y, long yAt);
  }

  /**
   * The values, in the order of the pattern's entries. They are zero at first, and kernels may
   * overwrite them.
   */
  DoubleArray values();

  /** y = A x. */
  Product product();

  /** y = Aᵀ x. Each call allocates work space, so keep the result. */
  Product transposeProduct();

  @Override
  void close();
}
