package rankine.linalg;

import java.util.Arrays;
import java.util.Objects;
import rankine.comm.Communicator;
import rankine.support.Ints;

/** Global rows numbered from 0, of which each rank owns a contiguous, possibly empty, range. */
public final class RowPartition {
  private final long[] starts;
  private final long first;
  private final int count;

  private RowPartition(long[] starts, int rank) {
    this.starts = starts;
    first = starts[rank];
    count = Math.toIntExact(starts[rank + 1] - first);
  }

  /** A partition whose shares differ by one row at most. */
  public static RowPartition even(Communicator comm, long total) {
    long[] starts = new long[comm.size() + 1];
    Arrays.setAll(starts, rank -> Ints.shareStart(total, comm.size(), rank));
    return new RowPartition(starts, comm.rank());
  }

  /** The partition in which each rank owns the count of rows that it gives. Collective. */
  public static RowPartition ofCounts(Communicator comm, int count) {
    long[] counts = comm.allGather(count);
    long[] starts = new long[counts.length + 1];
    for (int rank = 0; rank < counts.length; rank++) {
      starts[rank + 1] = starts[rank] + counts[rank];
    }
    return new RowPartition(starts, comm.rank());
  }

  public long total() {
    return starts[starts.length - 1];
  }

  /** This rank's first row. */
  public long first() {
    return first;
  }

  /** How many rows this rank owns. */
  public int count() {
    return count;
  }

  public boolean owns(long row) {
    return row >= first && row < first + count;
  }

  public int owner(long row) {
    Objects.checkIndex(row, total());
    int low = 0;
    int high = starts.length - 1;
    while (high - low > 1) {
      int middle = (low + high) >>> 1;
      if (starts[middle] <= row) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Vectors over these rows, which hold no copies of other ranks' rows. */
  public Layout layout(Machine machine, int components) {
    return new Layout(machine, components, count, count);
  }
}
