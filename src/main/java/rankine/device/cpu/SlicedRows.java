package rankine.device.cpu;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import rankine.device.CsrPattern;

/**
 * One thread's rows of a matrix with fixed values, arranged for the product. Eight rows that each
 * have the columns of the one before plus 1, as in a band, form a slice: it keeps one row's indices
 * and interleaves its values, so it moves 8.5 bytes an entry and not 12. Other rows stay as they
 * are.
 */
final class SlicedRows {
  private static final int HEIGHT = SliceKernel.HEIGHT;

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

  /** How many entries lie in slices. */
  long slicedEntries() {
    return Arrays.stream(lengths)
        .filter(length -> length < 0)
        .mapToLong(length -> (long) HEIGHT * ~length)
        .sum();
  }

  /** Overwrites these rows of y; both places are those of the whole matrix's first row. */
  void multiply(SliceKernel kernel, double[] x, int xAt, double[] y, int yAt) {
    int out = yAt + firstRow;
    int index = 0;
    int at = 0;
    for (int length : lengths) {
      if (length < 0) {
        kernel.run(columns, index, index + ~length, values, at, x, xAt, y, out);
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
}
