package rankine.linalg;

import com.carrotsearch.hppc.LongHashSet;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import rankine.device.CsrPattern;
import rankine.device.cpu.loop.CpuArray;
import rankine.support.RunFailedException;
import rankine.support.threads.Team;

/** Makes {@link MatrixRows}: one pass counts, so that the next fills arrays of the final size. */
final class RowSplitter {
  private final RowPartition rows;
  private final RowPartition columns;
  private final RowSource source;
  private final int[] nearStarts;
  private final int[] farStarts;

  RowSplitter(RowPartition rows, RowPartition columns, RowSource source) {
    this.rows = rows;
    this.columns = columns;
    this.source = source;
    nearStarts = new int[rows.count() + 1];
    farStarts = new int[rows.count() + 1];
  }

  MatrixRows split(Team team) {
    team.forRanges(rows.count(), (_, from, to) -> count(from, to));
    int[] border = IntStream.range(0, rows.count()).filter(row -> farStarts[row + 1] > 0).toArray();
    int nearCount = accumulate(nearStarts);
    Csr near =
        new Csr(
            new CsrPattern(columns.count(), nearStarts, new int[nearCount]), new double[nearCount]);
    long[] farColumns = new long[accumulate(farStarts)];
    double[] farValues = new double[farColumns.length];
    team.forRanges(rows.count(), (_, from, to) -> fill(from, to, near, farColumns, farValues));

    long[] ghosts = LongHashSet.from(farColumns).toArray();
    Arrays.sort(ghosts);
    int[] starts = new int[border.length + 1];
    Arrays.setAll(starts, i -> i < border.length ? farStarts[border[i]] : farColumns.length);
    int[] places = new int[farColumns.length];
    Arrays.setAll(places, k -> Arrays.binarySearch(ghosts, farColumns[k]));
    return new MatrixRows(
        rows,
        columns,
        near,
        border,
        new Csr(new CsrPattern(ghosts.length, starts, places), farValues),
        ghosts);
  }

  private void fetch(int row, SparseRow entries) {
    entries.clear();
    source.fill(rows.first() + row, entries);
    entries.merge();
  }

  private void count(int from, int to) {
    SparseRow entries = new SparseRow();
    for (int row = from; row < to; row++) {
      fetch(row, entries);
      int near = 0;
      for (int k = 0; k < entries.size(); k++) {
        near += columns.owns(Objects.checkIndex(entries.column(k), columns.total())) ? 1 : 0;
      }
      nearStarts[row + 1] = near;
      farStarts[row + 1] = entries.size() - near;
    }
  }

  /** Turns counts into starts, and returns the total. */
  private static int accumulate(int[] starts) {
    long total = 0;
    for (int i = 0; i < starts.length; i++) {
      total += starts[i];
      starts[i] = (int) total;
    }
    if (total > CpuArray.MAX_LENGTH) {
      throw new RunFailedException(
          "a rank has " + total + " nonzeros, too many for 32-bit indices. Use more ranks.");
    }
    return (int) total;
  }

  private void fill(int from, int to, Csr near, long[] farColumns, double[] farValues) {
    SparseRow entries = new SparseRow();
    int[] nearColumns = near.pattern().indices();
    for (int row = from, nearAt = nearStarts[from], farAt = farStarts[from]; row < to; row++) {
      fetch(row, entries);
      for (int k = 0; k < entries.size(); k++) {
        long column = entries.column(k);
        if (columns.owns(column)) {
          nearColumns[nearAt] = (int) (column - columns.first());
          near.values()[nearAt++] = entries.value(k);
        } else {
          farColumns[farAt] = column;
          farValues[farAt++] = entries.value(k);
        }
      }
    }
  }
}
