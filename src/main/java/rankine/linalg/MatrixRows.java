package rankine.linalg;

import java.util.Arrays;
import rankine.device.CsrPattern;
import rankine.support.threads.Team;

/**
 * A rank's rows of a distributed matrix on the host, split by who owns the column.
 *
 * @param local all rows, with the columns that this rank owns, numbered from its first
 * @param border the rows with other ranks' columns, ascending and numbered from this rank's first
 * @param nonLocal one row for each of the border, whose columns are places in {@code ghosts}
 * @param ghosts the global columns that other ranks own, ascending
 */
public record MatrixRows(
    RowPartition rows, RowPartition columns, Csr local, int[] border, Csr nonLocal, long[] ghosts)
    implements RowSource {
  /** Takes this rank's rows from a source, in two threaded passes and without communication. */
  public static MatrixRows of(
      RowPartition rows, RowPartition columns, RowSource source, Team team) {
    return new RowSplitter(rows, columns, source).split(team);
  }

  /** This rank's nonzeros. */
  public long entries() {
    return (long) local.values().length + nonLocal.values().length;
  }

  /** Gives the local entries first. */
  @Override
  public void fill(long row, SparseRow entries) {
    int own = (int) (row - rows.first());
    CsrPattern near = local.pattern();
    for (int k = near.starts()[own]; k < near.starts()[own + 1]; k++) {
      entries.add(columns.first() + near.indices()[k], local.values()[k]);
    }
    int place = Arrays.binarySearch(border, own);
    if (place >= 0) {
      CsrPattern far = nonLocal.pattern();
      for (int k = far.starts()[place]; k < far.starts()[place + 1]; k++) {
        entries.add(ghosts[far.indices()[k]], nonLocal.values()[k]);
      }
    }
  }

  /** This rank's diagonal entries, when rows and columns have the same partition. */
  public double[] diagonal() {
    double[] diagonal = new double[rows.count()];
    CsrPattern near = local.pattern();
    for (int row = 0; row < diagonal.length; row++) {
      int k = Arrays.binarySearch(near.indices(), near.starts()[row], near.starts()[row + 1], row);
      diagonal[row] = k >= 0 ? local.values()[k] : 0;
    }
    return diagonal;
  }
}
