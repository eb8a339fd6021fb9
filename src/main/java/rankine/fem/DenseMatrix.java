package rankine.fem;

import java.util.Arrays;
import java.util.Collections;
import rankine.device.LineMatrix;

/** A small matrix on the host, by rows. */
public record DenseMatrix(int rows, int columns, double[] entries) {
  static DenseMatrix of(int rows, int columns, LineMatrix.Entry entry) {
    double[] entries = new double[Math.multiplyExact(rows, columns)];
    Arrays.setAll(entries, k -> entry.at(k / columns, k % columns));
    return new DenseMatrix(rows, columns, entries);
  }

  public static DenseMatrix of(double[][] rows) {
    return of(rows.length, rows[0].length, (i, j) -> rows[i][j]);
  }

  static DenseMatrix of(LineMatrix line) {
    return new DenseMatrix(line.rows(), line.columns(), line.entries());
  }

  public double at(int i, int j) {
    return entries[i * columns + j];
  }

  DenseMatrix transposed() {
    return of(columns, rows, (i, j) -> at(j, i));
  }

  /** The matrix of the squared entries. */
  DenseMatrix squared() {
    return of(rows, columns, (i, j) -> at(i, j) * at(i, j));
  }

  /** By Gauss-Jordan elimination with partial pivoting. */
  public DenseMatrix inverse() {
    double[][] a = new double[rows][2 * rows];
    for (int i = 0; i < rows; i++) {
      System.arraycopy(entries, i * rows, a[i], 0, rows);
      a[i][rows + i] = 1;
    }
    for (int k = 0; k < rows; k++) {
      int best = k;
      for (int i = k + 1; i < rows; i++) {
        best = Math.abs(a[i][k]) > Math.abs(a[best][k]) ? i : best;
      }
      Collections.swap(Arrays.asList(a), k, best);
      double pivot = a[k][k];
      for (int j = k; j < 2 * rows; j++) {
        a[k][j] /= pivot;
      }
      for (int i = 0; i < rows; i++) {
        if (i != k) {
          subtract(a[i], a[i][k], a[k], k);
        }
      }
    }
    return of(rows, rows, (i, j) -> a[i][rows + j]);
  }

  private static void subtract(double[] row, double factor, double[] pivotRow, int from) {
    for (int j = from; j < row.length; j++) {
      row[j] = Math.fma(-factor, pivotRow[j], row[j]);
    }
  }
}
