package rankine.device.cpu.kernels.sparse;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import rankine.device.CsrPattern;
import rankine.device.DeviceVector;
import rankine.device.cpu.loop.CpuArray;
import rankine.support.Ints;

/**
 * One thread's rows of a matrix that two to four components share. The columns that it reads are
 * copied with their components side by side, so an entry takes one SIMD multiply-add for all.
 */
final class InterleavedRows {
  /** The lanes for a column's components. */
  static final int WIDTH = 4;

  /** A row has so many sums, as one would wait for each addition, and is padded to a multiple. */
  static final int SUMS = 4;

  private final int firstRow;
  private final int[] starts;
  private final double[] values;

  /** By entry: where its column lies in {@link #copies}. The padding reads zeros at the origin. */
  private final int[] places;

  private final int[] columns;
  private final double[] copies;

  /** Of one row, by lane. */
  private final double[] sums;

  InterleavedRows(CsrPattern pattern, double[] source, int from, int to) {
    firstRow = from;
    starts = new int[to - from + 1];
    for (int row = from; row < to; row++) {
      int length = pattern.starts()[row + 1] - pattern.starts()[row];
      starts[row - from + 1] = Math.addExact(starts[row - from], Ints.roundUp(length, SUMS));
    }
    values = new double[starts[to - from]];
    places = new int[values.length];
    IntIntHashMap known = new IntIntHashMap();
    IntArrayList read = new IntArrayList();
    for (int row = from; row < to; row++) {
      int at = starts[row - from];
      for (int k = pattern.starts()[row]; k < pattern.starts()[row + 1]; k++, at++) {
        int column = pattern.indices()[k];
        if (known.putIfAbsent(column, WIDTH * (read.size() + 1))) {
          read.add(column);
        }
        places[at] = known.get(column);
        values[at] = source[k];
      }
    }
    columns = read.toArray();
    copies = new double[CpuArray.ORIGIN + WIDTH * (columns.length + 1)];
    sums = new double[WIDTH];
  }

  /** Overwrites these rows of y, with the kernel of {@link SliceKernel#interleaved}. */
  void multiply(SliceKernel kernel, DeviceVector in, DeviceVector result) {
    double[] x = CpuArray.of(in.data());
    double[] y = CpuArray.of(result.data());
    int components = in.components();
    for (int c = 0; c < components; c++) {
      int origin = CpuArray.ORIGIN + c * in.stride();
      for (int k = 0; k < columns.length; k++) {
        copies[CpuArray.ORIGIN + WIDTH * (k + 1) + c] = x[origin + columns[k]];
      }
    }
    for (int row = 0; row + 1 < starts.length; row++) {
      kernel.run(places, values, starts[row], starts[row + 1], copies, CpuArray.ORIGIN, sums, 0);
      for (int c = 0; c < components; c++) {
        y[CpuArray.ORIGIN + c * result.stride() + firstRow + row] = sums[c];
      }
    }
  }
}
