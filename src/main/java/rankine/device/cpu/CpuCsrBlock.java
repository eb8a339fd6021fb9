package rankine.device.cpu;

import java.util.Arrays;
import rankine.device.CsrBlock;
import rankine.device.CsrPattern;
import rankine.device.DoubleArray;
import rankine.device.dense.Product;
import rankine.support.Ints;
import rankine.support.Team;

/**
 * Compressed rows, dealt to the threads by their entries. Rows go four at a time, which gives the
 * processor four independent sums and spreads the cost of starting a short loop.
 */
final class CpuCsrBlock implements CsrBlock {
  private static final int GROUP = 4;

  /** The least entries for which another thread pays. */
  private static final int GRAIN = 8192;

  /** The shift of a group whose rows each need their own indices. */
  private static final byte IRREGULAR = -1;

  private final int[] starts;
  private final int[] indices;
  private final int columns;
  private final Team team;
  private final CpuArray array;
  private final double[] values;

  /** Each part's first row, and the last one's end. */
  private final int[] partStarts;

  /**
   * For each group: s if every row has the columns of the one before plus s, as in a band (1) or a
   * dense block (0). Such a group reads the indices of its first row only.
   */
  private final byte[] shifts;

  CpuCsrBlock(CsrPattern pattern, Team team) {
    this.team = team;
    starts = pattern.starts();
    indices = pattern.indices();
    columns = pattern.columns();
    array = new CpuArray(pattern.entries());
    values = CpuArray.of(array);
    partStarts = deal(team.partsFor((long) pattern.entries() + pattern.rows(), GRAIN));
    shifts = new byte[pattern.rows() / GROUP];
    team.forRanges(shifts.length, (_, from, to) -> {
      for (int group = from; group < to; group++) {
        int row = GROUP * group;
        shifts[group] = isShifted(row, 1) ? 1 : isShifted(row, 0) ? 0 : IRREGULAR;
      }
    });
  }

  /** A row costs its entries, and about one more. */
  private int[] deal(int parts) {
    int rows = starts.length - 1;
    int[] bounds = new int[parts + 1];
    for (int part = 1, row = 0; part < parts; part++) {
      long share = Ints.shareStart((long) indices.length + rows, parts, part);
      while (row + GROUP <= rows && (long) starts[row] + row < share) { row += GROUP; }
      bounds[part] = row;
    }
    bounds[parts] = rows;
    return bounds;
  }

  private boolean isShifted(int first, int shift) {
    int length = starts[first + 1] - starts[first];
    for (int row = first + 1; row < first + GROUP; row++) {
      if (starts[row + 1] - starts[row] != length) { return false; }
    }
    for (int k = starts[first + 1]; k < starts[first + GROUP]; k++) {
      if (indices[k] != indices[k - length] + shift) { return false; }
    }
    return true;
  }

  @Override
  public DoubleArray values() { return array; }

  @Override
  public Product product() {
    return (x, xAt, y, yAt) -> team.run(partStarts.length - 1,
        part -> multiply(partStarts[part], partStarts[part + 1], CpuArray.of(x), CpuArray.ORIGIN + (int) xAt, CpuArray.of(y), CpuArray.ORIGIN + (int) yAt));
  }

  private void multiply(int from, int to, double[] x, int xAt, double[] y, int yAt) {
    int row = from;
    for (; row + GROUP <= to; row += GROUP) {
      int shift = shifts[row / GROUP];
      if (shift == IRREGULAR) { irregularGroup(row, x, xAt, y, yAt + row); }
      else { shiftedGroup(row, shift, x, xAt, y, yAt + row); }
    }
    for (; row < to; row++) { y[yAt + row] = addEntries(0, starts[row], starts[row + 1], x, xAt); }
  }

  private void shiftedGroup(int row, int shift, double[] x, int xAt, double[] y, int out) {
    int end = starts[row + 1];
    int length = end - starts[row];
    double sum0 = 0;
    double sum1 = 0;
    double sum2 = 0;
    double sum3 = 0;
    for (int k = starts[row]; k < end; k++) {
      int column = xAt + indices[k];
      int at = CpuArray.ORIGIN + k;
      sum0 += values[at] * x[column];
      sum1 += values[at + length] * x[column + shift];
      sum2 += values[at + 2 * length] * x[column + 2 * shift];
      sum3 += values[at + 3 * length] * x[column + 3 * shift];
    }
    y[out] = sum0;
    y[out + 1] = sum1;
    y[out + 2] = sum2;
    y[out + 3] = sum3;
  }

  private void irregularGroup(int row, double[] x, int xAt, double[] y, int out) {
    for (int i = 0; i < GROUP; i += 2) {
      int first = starts[row + i];
      int second = starts[row + i + 1];
      int end = starts[row + i + 2];
      int common = Math.min(second - first, end - second);
      double sum0 = 0;
      double sum1 = 0;
      for (int k = 0; k < common; k++) {
        sum0 += values[CpuArray.ORIGIN + first + k] * x[xAt + indices[first + k]];
        sum1 += values[CpuArray.ORIGIN + second + k] * x[xAt + indices[second + k]];
      }
      y[out + i] = addEntries(sum0, first + common, second, x, xAt);
      y[out + i + 1] = addEntries(sum1, second + common, end, x, xAt);
    }
  }

  private double addEntries(double initial, int from, int to, double[] x, int xAt) {
    double sum = initial;
    for (int k = from; k < to; k++) { sum += values[CpuArray.ORIGIN + k] * x[xAt + indices[k]]; }
    return sum;
  }

  /** A part's share of Aᵀ x, over the columns that its rows touch. */
  private record Window(int first, double[] sums) {}

  @Override
  public Product transposeProduct() {
    Window[] windows = new Window[partStarts.length - 1];
    Arrays.setAll(windows, this::window);
    return (x, xAt, y, yAt) -> {
      team.run(windows.length, part -> scatter(part, CpuArray.of(x), CpuArray.ORIGIN + (int) xAt, windows[part]));
      team.run(windows.length, part -> gather(windows, Ints.shareStart(columns, windows.length, part),
          Ints.shareStart(columns, windows.length, part + 1), CpuArray.of(y), CpuArray.ORIGIN + (int) yAt));
    };
  }

  private Window window(int part) {
    java.util.IntSummaryStatistics touched = Arrays.stream(indices, starts[partStarts[part]], starts[partStarts[part + 1]]).summaryStatistics();
    return touched.getCount() == 0 ? new Window(0, new double[0]) : new Window(touched.getMin(), new double[touched.getMax() - touched.getMin() + 1]);
  }

  private void scatter(int part, double[] x, int xAt, Window window) {
    double[] sums = window.sums();
    int first = window.first();
    Arrays.fill(sums, 0);
    for (int row = partStarts[part]; row < partStarts[part + 1]; row++) {
      double factor = x[xAt + row];
      for (int k = starts[row], end = starts[row + 1]; k < end; k++) {
        sums[indices[k] - first] += values[CpuArray.ORIGIN + k] * factor;
      }
    }
  }

  private static void gather(Window[] windows, int from, int to, double[] y, int yAt) {
    Arrays.fill(y, yAt + from, yAt + to, 0);
    for (Window window : windows) {
      int end = Math.min(to, window.first() + window.sums().length);
      for (int column = Math.max(from, window.first()); column < end; column++) {
        y[yAt + column] += window.sums()[column - window.first()];
      }
    }
  }

  @Override
  public void close() {
    // The collector frees the arrays.
  }
}
