package rankine.linalg;

import java.util.Arrays;
import java.util.Collections;
import java.util.stream.IntStream;
import rankine.device.kernel.LineMatrix;

/**
 * A small matrix on the host, by rows: the plain products of set-up and of the tests' references.
 */
public record DenseMatrix(int rows, int columns, double[] entries) {
  public static DenseMatrix of(int rows, int columns, LineMatrix.Entry entry) {
    double[] entries = new double[Math.multiplyExact(rows, columns)];
    Arrays.setAll(entries, k -> entry.at(k / columns, k % columns));
    return new DenseMatrix(rows, columns, entries);
  }

  public static DenseMatrix of(double[][] rows) {
    return of(rows.length, rows[0].length, (i, j) -> rows[i][j]);
  }

  public static DenseMatrix of(LineMatrix line) {
    return new DenseMatrix(line.rows(), line.columns(), line.entries());
  }

  public double at(int i, int j) {
    return entries[i * columns + j];
  }

  public DenseMatrix transposed() {
    return of(columns, rows, (i, j) -> at(j, i));
  }

  /** xᵀ A. */
  public double[] premultiplied(double[] x) {
    double[] product = new double[columns];
    for (int i = 0; i < rows; i++) {
      addScaled(product, x[i], Arrays.copyOfRange(entries, i * columns, (i + 1) * columns), 0);
    }
    return product;
  }

  /**
   * Applies the matrix along one axis of a tensor whose items are ordered [outer][that
   * axis][inner]. Each item is an array of values that are treated alike.
   */
  public void applyAlong(double[][] in, double[][] out, int inner) {
    for (int item = 0; item < out.length; item++) {
      int row = item / inner % rows;
      int from = item / inner / rows * columns * inner + item % inner;
      double[] sum = out[item];
      int j = columns < 3 ? 0 : 3;
      if (j == 0) {
        Arrays.fill(sum, 0);
      } else {
        setThree(sum, row * columns, in, from, inner);
      }
      for (; j + 2 <= columns; j += 2) {
        addTwo(sum, row * columns + j, in[from + j * inner], in[from + (j + 1) * inner]);
      }
      if (j < columns) {
        addScaled(sum, at(row, j), in[from + j * inner], 0);
      }
    }
  }

  /** A sum's first three terms in one loop, with the entries from that one on. */
  private void setThree(double[] sum, int entry, double[][] in, int first, int step) {
    double a = entries[entry];
    double b = entries[entry + 1];
    double c = entries[entry + 2];
    double[] x = in[first];
    double[] y = in[first + step];
    double[] z = in[first + 2 * step];
    for (int k = 0; k < sum.length; k++) {
      sum[k] = Math.fma(c, z[k], Math.fma(b, y[k], a * x[k]));
    }
  }

  private void addTwo(double[] sum, int entry, double[] x, double[] y) {
    double a = entries[entry];
    double b = entries[entry + 1];
    for (int k = 0; k < sum.length; k++) {
      sum[k] = Math.fma(b, y[k], Math.fma(a, x[k], sum[k]));
    }
  }

  /** The matrix of the squared entries. */
  public DenseMatrix squared() {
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
          addScaled(a[i], -a[i][k], a[k], k);
        }
      }
    }
    return of(rows, rows, (i, j) -> a[i][rows + j]);
  }

  private static void addScaled(double[] sum, double factor, double[] term, int from) {
    for (int j = from; j < sum.length; j++) {
      sum[j] = Math.fma(factor, term[j], sum[j]);
    }
  }

  public boolean isIdentity() {
    return rows == columns
        && IntStream.range(0, entries.length)
            .allMatch(k -> entries[k] == (k % (rows + 1) == 0 ? 1 : 0));
  }

  public DenseMatrix times(DenseMatrix right) {
    double[][] product = new double[rows][];
    Arrays.setAll(
        product,
        i -> right.premultiplied(Arrays.copyOfRange(entries, i * columns, (i + 1) * columns)));
    return of(product);
  }
}
