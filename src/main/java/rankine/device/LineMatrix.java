package rankine.device;

/**
 * A small matrix that acts along one axis of a zone, by rows. Its nodes and points lie
 * symmetrically, so a(i, j) = sign × a(rows - 1 - i, columns - 1 - j), and the even-odd
 * decomposition halves the cost of applying it.
 */
public record LineMatrix(int rows, int columns, int sign, double[] entries) {
  /** The entry of a matrix in row i and column j. */
  @FunctionalInterface
  public interface Entry {
    double at(int i, int j);
  }

  /** Tabulates a matrix, averaging mirror images so that the symmetry holds to the last bit. */
  public static LineMatrix of(int rows, int columns, int sign, Entry entry) {
    double[] entries = new double[rows * columns];
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < columns; j++) {
        entries[i * columns + j] =
            (entry.at(i, j) + sign * entry.at(rows - 1 - i, columns - 1 - j)) / 2;
      }
    }
    return new LineMatrix(rows, columns, sign, entries);
  }

  public double at(int i, int j) {
    return entries[i * columns + j];
  }

  public LineMatrix transposed() {
    return of(columns, rows, sign, (i, j) -> at(j, i));
  }

  /** The matrix of the squared entries. */
  public LineMatrix squared() {
    return of(rows, columns, 1, (i, j) -> at(i, j) * at(i, j));
  }
}
