package rankine.device.kernel;

import rankine.device.expr.Expr;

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

  /** sums += this × in; by the even-odd decomposition from the size at which that saves work. */
  public void addProduct(Expr[] in, Expr[] sums) {
    if (rows * columns <= 9) {
      for (int i = 0; i < rows; i++) {
        for (int j = 0; j < columns; j++) {
          sums[i] = in[j].fma(at(i, j), sums[i]);
        }
      }
      return;
    }
    for (int i = 0; 2 * i < rows; i++) {
      Expr even = Expr.ZERO;
      Expr odd = Expr.ZERO;
      for (int j = 0; 2 * j < columns; j++) {
        int twin = columns - 1 - j;
        if (j == twin) {
          even = in[j].fma(at(i, j), even);
        } else {
          even = in[j].plus(in[twin]).fma((at(i, j) + at(i, twin)) / 2, even);
          odd = in[j].minus(in[twin]).fma((at(i, j) - at(i, twin)) / 2, odd);
        }
      }
      int mirror = rows - 1 - i;
      if (columns / 2 == 1 && i != mirror && sign > 0) {
        // A single odd term rides on the last additions.
        Expr difference = in[0].minus(in[columns - 1]);
        double factor = (at(i, 0) - at(i, columns - 1)) / 2;
        sums[i] = sums[i].plus(difference.fma(factor, even));
        sums[mirror] = sums[mirror].plus(difference.fma(-factor, even));
      } else {
        sums[i] = sums[i].plus(even.plus(odd));
        if (i != mirror) {
          sums[mirror] = sums[mirror].plus(sign > 0 ? even.minus(odd) : odd.minus(even));
        }
      }
    }
  }
}
