package rankine.device.cpu.kernels.sparse;

import java.util.Arrays;
import java.util.IntSummaryStatistics;
import rankine.device.CsrBlock;
import rankine.device.CsrPattern;
import rankine.device.DoubleArray;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.dense.Product;
import rankine.support.Ints;
import rankine.support.threads.Team;

/** Compressed rows, dealt to the threads by their entries. */
final class CpuCsrBlock implements CsrBlock {
  /** The least entries for which another thread pays. */
  private static final int GRAIN = 8192;

  private final int[] starts;
  private final int[] indices;
  private final int columns;
  private final Team team;
  private final CpuArray array;
  private final double[] values;

  private final int[] partStarts;

  CpuCsrBlock(CsrPattern pattern, Team team) {
    this.team = team;
    starts = pattern.starts();
    indices = pattern.indices();
    columns = pattern.columns();
    array = new CpuArray(pattern.entries());
    values = CpuArray.of(array);
    partStarts = deal(pattern, team);
  }

  /** Each part's first row, and the last one's end. A row costs its entries, and about one more. */
  static int[] deal(CsrPattern pattern, Team team) {
    long cost = (long) pattern.entries() + pattern.rows();
    int parts = team.partsFor(cost, GRAIN);
    int[] bounds = new int[parts + 1];
    for (int part = 1, row = 0; part <= parts; part++) {
      long share = Ints.shareStart(cost, parts, part);
      while ((long) pattern.starts()[row] + row < share) {
        row++;
      }
      bounds[part] = row;
    }
    return bounds;
  }

  @Override
  public DoubleArray values() {
    return array;
  }

  @Override
  public Product product() {
    return (x, xAt, y, yAt) ->
        team.run(
            partStarts.length - 1,
            part ->
                multiply(
                    partStarts[part],
                    partStarts[part + 1],
                    CpuArray.of(x),
                    CpuArray.ORIGIN + (int) xAt,
                    CpuArray.of(y),
                    CpuArray.ORIGIN + (int) yAt));
  }

  private void multiply(int from, int to, double[] x, int xAt, double[] y, int yAt) {
    for (int row = from; row < to; row++) {
      double sum = 0;
      for (int k = starts[row], end = starts[row + 1]; k < end; k++) {
        sum += values[CpuArray.ORIGIN + k] * x[xAt + indices[k]];
      }
      y[yAt + row] = sum;
    }
  }

  /** A part's share of Aᵀ x, over the columns that its rows touch. */
  private record Window(int first, double[] sums) {}

  @Override
  public Product transposeProduct() {
    Window[] windows = new Window[partStarts.length - 1];
    Arrays.setAll(windows, this::window);
    return (x, xAt, y, yAt) -> {
      team.run(
          windows.length,
          part -> scatter(part, CpuArray.of(x), CpuArray.ORIGIN + (int) xAt, windows[part]));
      team.run(
          windows.length,
          part ->
              gather(
                  windows,
                  Ints.shareStart(columns, windows.length, part),
                  Ints.shareStart(columns, windows.length, part + 1),
                  CpuArray.of(y),
                  CpuArray.ORIGIN + (int) yAt));
    };
  }

  private Window window(int part) {
    IntSummaryStatistics touched =
        Arrays.stream(indices, starts[partStarts[part]], starts[partStarts[part + 1]])
            .summaryStatistics();
    return touched.getCount() == 0
        ? new Window(0, new double[0])
        : new Window(touched.getMin(), new double[touched.getMax() - touched.getMin() + 1]);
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
