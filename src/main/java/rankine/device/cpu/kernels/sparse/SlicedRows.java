package rankine.device.cpu.kernels.sparse;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import rankine.device.CsrPattern;
import rankine.device.DeviceVector;
import rankine.device.cpu.loop.CpuArray;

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

  private final int[] rowColumns;
  private final double[] rowValues;
  private final int[] sliceColumns;

  /** From {@link CpuArray#ORIGIN} on, so that the values of one index fill a cache line. */
  private final double[] sliceValues;

  SlicedRows(CsrPattern pattern, double[] source, int from, int to) {
    firstRow = from;
    lengths = findSlices(pattern, from, to);
    rowColumns = new int[Arrays.stream(lengths).filter(length -> length >= 0).sum()];
    rowValues = new double[rowColumns.length];
    sliceColumns =
        new int[(pattern.starts()[to] - pattern.starts()[from] - rowColumns.length) / HEIGHT];
    sliceValues = new double[CpuArray.ORIGIN + HEIGHT * sliceColumns.length];
    fill(pattern.indices(), source, pattern.starts()[from]);
  }

  private static int[] findSlices(CsrPattern pattern, int from, int to) {
    IntArrayList lengths = new IntArrayList();
    for (int row = from; row < to; ) {
      int length = pattern.starts()[row + 1] - pattern.starts()[row];
      boolean slice = row + HEIGHT <= to && isSlice(pattern, row);
      lengths.add(slice ? ~length : length);
      row += slice ? HEIGHT : 1;
    }
    return lengths.toArray();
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

  private void fill(int[] indices, double[] source, int firstEntry) {
    int inRows = 0;
    int inSlices = 0;
    for (int length : lengths) {
      int first = firstEntry + inRows + HEIGHT * inSlices;
      if (length >= 0) {
        System.arraycopy(indices, first, rowColumns, inRows, length);
        System.arraycopy(source, first, rowValues, inRows, length);
        inRows += length;
        continue;
      }
      for (int k = first; k < first + ~length; k++, inSlices++) {
        sliceColumns[inSlices] = indices[k];
        for (int i = 0; i < HEIGHT; i++) {
          sliceValues[CpuArray.ORIGIN + HEIGHT * inSlices + i] = source[k + i * ~length];
        }
      }
    }
  }

  /** How many entries lie in slices. */
  long slicedEntries() {
    return (long) HEIGHT * sliceColumns.length;
  }

  /** Overwrites these rows of y. Each entry is fetched from memory once for all components. */
  void multiply(SliceKernel kernel, DeviceVector in, DeviceVector result) {
    double[] x = CpuArray.of(in.data());
    double[] y = CpuArray.of(result.data());
    int components = in.components();
    int xStride = in.stride();
    int yStride = result.stride();
    int out = CpuArray.ORIGIN + firstRow;
    int inRows = 0;
    int inSlices = 0;
    for (int length : lengths) {
      if (length < 0) {
        for (int c = 0; c < components; c++) {
          kernel.run(
              sliceColumns,
              sliceValues,
              inSlices,
              inSlices + ~length,
              x,
              CpuArray.ORIGIN + c * xStride,
              y,
              out + c * yStride);
        }
        inSlices += ~length;
        out += HEIGHT;
        continue;
      }
      for (int c = 0; c < components; c++) {
        y[out + c * yStride] = row(inRows, inRows + length, x, CpuArray.ORIGIN + c * xStride);
      }
      out++;
      inRows += length;
    }
  }

  /** Four sums, as one would wait for each addition. */
  private double row(int from, int to, double[] x, int xAt) {
    double first = 0;
    double second = 0;
    double third = 0;
    double fourth = 0;
    int k = from;
    for (; k < to - 3; k += 4) {
      first = Math.fma(rowValues[k], x[xAt + rowColumns[k]], first);
      second = Math.fma(rowValues[k + 1], x[xAt + rowColumns[k + 1]], second);
      third = Math.fma(rowValues[k + 2], x[xAt + rowColumns[k + 2]], third);
      fourth = Math.fma(rowValues[k + 3], x[xAt + rowColumns[k + 3]], fourth);
    }
    for (; k < to; k++) {
      first = Math.fma(rowValues[k], x[xAt + rowColumns[k]], first);
    }
    return first + second + (third + fourth);
  }
}
