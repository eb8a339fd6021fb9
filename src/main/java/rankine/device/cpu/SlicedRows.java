package rankine.device.cpu;

import com.carrotsearch.hppc.IntArrayList;
import rankine.device.CsrPattern;

/**
 * One thread's rows of a matrix with fixed values, arranged for the product. Eight rows that each
 * have the columns of the one before plus 1, as in a band, form a slice: it keeps one row's indices
 * and interleaves its values, so it moves 8.5 bytes an entry and not 12. Other rows stay as they
 * are.
 */
final class SlicedRows {
  private static final int HEIGHT = 8;

  private final int firstRow;

  /** The entries of each single row; for a slice, the complement of those of one of its rows. */
  private final int[] lengths;

  private final int[] columns;
  private final double[] values;

  SlicedRows(CsrPattern pattern, double[] source, int from, int to) {
    int[] starts = pattern.starts();
    IntArrayList found = new IntArrayList();
    int indexCount = 0;
    for (int row = from; row < to; ) {
      int length = starts[row + 1] - starts[row];
      boolean slice = row + HEIGHT <= to && isSlice(pattern, row);
      found.add(slice ? ~length : length);
      indexCount += length;
      row += slice ? HEIGHT : 1;
    }
    firstRow = from;
    lengths = found.toArray();
    columns = new int[indexCount];
    values = new double[starts[to] - starts[from]];
    for (int item = 0, index = 0, at = 0; item < lengths.length; item++) {
      int height = lengths[item] < 0 ? HEIGHT : 1;
      int length = Math.max(lengths[item], ~lengths[item]);
      int first = starts[from] + at;
      for (int k = first; k < first + length; k++) {
        columns[index++] = pattern.indices()[k];
        for (int i = 0; i < height; i++) {
          values[at++] = source[k + i * length];
        }
      }
    }
  }

  private static boolean isSlice(CsrPattern pattern, int first) {
    int[] starts = pattern.starts();
    int[] indices = pattern.indices();
    int length = starts[first + 1] - starts[first];
    for (int row = first + 1; row < first + HEIGHT; row++) {
      if (starts[row + 1] - starts[row] != length) {
        return false;
      }
    }
    for (int k = starts[first + 1]; k < starts[first + HEIGHT]; k++) {
      if (indices[k] != indices[k - length] + 1) {
        return false;
      }
    }
    return true;
  }

  /** Overwrites these rows of y; both places are those of the whole matrix's first row. */
  void multiply(double[] x, int xAt, double[] y, int yAt) {
    int out = yAt + firstRow;
    int index = 0;
    int at = 0;
    for (int length : lengths) {
      if (length < 0) {
        slice(index, index + ~length, at, x, xAt, y, out);
        index += ~length;
        at += HEIGHT * ~length;
        out += HEIGHT;
      } else {
        y[out++] = row(index, index + length, at - index, x, xAt);
        index += length;
        at += length;
      }
    }
  }

  private double row(int from, int to, int valueShift, double[] x, int xAt) {
    double sum = 0;
    for (int k = from; k < to; k++) {
      sum += values[k + valueShift] * x[xAt + columns[k]];
    }
    return sum;
  }

  /** The last row goes first, so that its bounds checks serve the rows in between. */
  private void slice(int from, int to, int first, double[] x, int xAt, double[] y, int out) {
    double sum0 = 0;
    double sum1 = 0;
    double sum2 = 0;
    double sum3 = 0;
    double sum4 = 0;
    double sum5 = 0;
    double sum6 = 0;
    double sum7 = 0;
    for (int k = from, at = first; k < to; k++, at += HEIGHT) {
      int column = xAt + columns[k];
      sum7 = Math.fma(values[at + 7], x[column + 7], sum7);
      sum0 = Math.fma(values[at], x[column], sum0);
      sum1 = Math.fma(values[at + 1], x[column + 1], sum1);
      sum2 = Math.fma(values[at + 2], x[column + 2], sum2);
      sum3 = Math.fma(values[at + 3], x[column + 3], sum3);
      sum4 = Math.fma(values[at + 4], x[column + 4], sum4);
      sum5 = Math.fma(values[at + 5], x[column + 5], sum5);
      sum6 = Math.fma(values[at + 6], x[column + 6], sum6);
    }
    y[out] = sum0;
    y[out + 1] = sum1;
    y[out + 2] = sum2;
    y[out + 3] = sum3;
    y[out + 4] = sum4;
    y[out + 5] = sum5;
    y[out + 6] = sum6;
    y[out + 7] = sum7;
  }
}
