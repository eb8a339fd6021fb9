package rankine.linalg;

/**
 * Gives a rank's rows of a matrix. Several threads may ask at once, and each row more than once.
 */
@FunctionalInterface
public interface RowSource {
  /** Adds the entries of a global row to an empty buffer. */
  void fill(long row, SparseRow entries);
}
