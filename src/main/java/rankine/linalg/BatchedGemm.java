package rankine.linalg;

import rankine.device.BatchShape;
import rankine.device.Device;
import rankine.device.StridedMatrices;
import rankine.device.kernel.BatchKernels;
import rankine.device.kernel.BatchProduct;
import rankine.support.Text;

/**
 * Many small products on one rank, in the device's memory and in the order of its kernels. The
 * result has the same bits from run to run. Make one for a device and keep it.
 */
public final class BatchedGemm {
  private final BatchKernels kernels;

  public BatchedGemm(Device device) {
    kernels = device.batchKernels();
  }

  /**
   * C ← α A B + β C for each member of the batch, where A, B and C, after their transposes, are m ×
   * k, k × n and m × n. With β = 0, C is not read; with α = 0, A and B are not. The matrices of C
   * must overlap neither each other nor A and B.
   */
  public void multiply(
      BatchShape shape,
      double alpha,
      StridedMatrices a,
      StridedMatrices b,
      double beta,
      StridedMatrices c) {
    if (shape.m() < 0 || shape.n() < 0 || shape.k() < 0 || shape.count() < 0) {
      throw new IllegalArgumentException("negative size in " + shape);
    }
    if (shape.m() == 0 || shape.n() == 0 || shape.count() == 0) {
      return;
    }
    if (c.transposed()) {
      multiply(
          new BatchShape(shape.n(), shape.m(), shape.k(), shape.count()),
          alpha,
          b.transpose(),
          a.transpose(),
          beta,
          c.transpose());
      return;
    }
    if (shape.count() > 1 && c.stride() == 0) {
      throw new IllegalArgumentException("the products cannot share one C");
    }
    check("A", a, shape.m(), shape.k(), shape.count());
    check("B", b, shape.k(), shape.n(), shape.count());
    check("C", c, shape.m(), shape.n(), shape.count());
    // With one A, and B and C that continue from member to member, the batch is one wide product.
    boolean wide =
        a.stride() == 0
            && (long) shape.n() * shape.count() <= Integer.MAX_VALUE
            && b.stride() == shape.n() * b.columnStep()
            && c.stride() == shape.n() * c.leading();
    int k = alpha == 0 ? 0 : shape.k();
    BatchShape merged =
        wide
            ? new BatchShape(shape.m(), shape.n() * shape.count(), k, 1)
            : new BatchShape(shape.m(), shape.n(), k, shape.count());
    kernels.multiply(new BatchProduct(merged, alpha, a, b, beta, c));
  }

  private static void check(
      String name, StridedMatrices matrices, int rows, int columns, int count) {
    long last =
        matrices.offset()
            + (count - 1) * matrices.stride()
            + (rows - 1) * matrices.rowStep()
            + (columns - 1) * matrices.columnStep();
    if (rows > 0
        && columns > 0
        && (matrices.offset() < 0
            || matrices.stride() < 0
            || last >= matrices.array().length()
            || matrices.leading() < (matrices.transposed() ? columns : rows))) {
      throw new IllegalArgumentException(
          Text.format(
              "%s: %d matrices of %d x %d do not lie in %d values at offset %d, leading dimension %d, stride %d",
              name,
              count,
              rows,
              columns,
              matrices.array().length(),
              matrices.offset(),
              matrices.leading(),
              matrices.stride()));
    }
  }
}
