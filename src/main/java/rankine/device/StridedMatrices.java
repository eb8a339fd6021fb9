package rankine.device;

/**
 * A batch of column-major matrices in one array: entry (i, j) of matrix z, as stored, lies at
 * {@code offset + z stride + i + j leading}.
 *
 * @param stride 0 lets the whole batch share one matrix
 * @param transposed whether a product uses the transpose of what is stored
 */
public record StridedMatrices(
    DoubleArray array, long offset, long leading, long stride, boolean transposed) {
  /** One matrix at the array's start, shared by the whole batch. */
  public static StridedMatrices of(DoubleArray array, long leading) {
    return new StridedMatrices(array, 0, leading, 0, false);
  }

  public StridedMatrices at(long newOffset) {
    return new StridedMatrices(array, newOffset, leading, stride, transposed);
  }

  public StridedMatrices every(long newStride) {
    return new StridedMatrices(array, offset, leading, newStride, transposed);
  }

  public StridedMatrices transpose() {
    return new StridedMatrices(array, offset, leading, stride, !transposed);
  }

  /** The distance between rows of the matrix as used. */
  public long rowStep() {
    return transposed ? leading : 1;
  }

  /** The distance between columns of the matrix as used. */
  public long columnStep() {
    return transposed ? 1 : leading;
  }
}
