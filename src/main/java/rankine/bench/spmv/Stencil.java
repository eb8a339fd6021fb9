package rankine.bench.spmv;

import java.util.ArrayList;
import java.util.List;
import rankine.comm.Communicator;
import rankine.io.matrix.MatrixMarket;
import rankine.linalg.Machine;
import rankine.linalg.MatrixRows;
import rankine.linalg.RowPartition;
import rankine.linalg.SparseRow;
import rankine.support.Text;

/**
 * A Laplacian with zero boundary values on a square or cubic grid, numbered x first. The last layer
 * is as short as it must be for the number of rows. The diagonal is points - 1, all else is -1.
 */
public final class Stencil implements MatrixInput {
  private final int points;
  private final long rows;
  private final long nx;
  private final long ny;

  /** For each point: its step in x, in y and in the row number. */
  private final long[][] steps;

  /** A Laplacian of 5 or 9 points in two dimensions, or of 7 or 27 in three. */
  public Stencil(int points, long rows) {
    this.points = points;
    this.rows = rows;
    boolean flat = points == 5 || points == 9;
    boolean star = points == 5 || points == 7;
    nx = Math.round(flat ? Math.sqrt((double) rows) : Math.cbrt((double) rows));
    ny = flat ? Math.ceilDiv(rows, nx) : nx;
    List<long[]> all = new ArrayList<>();
    for (int point = 0; point < 27; point++) {
      int x = point % 3 - 1;
      int y = point / 3 % 3 - 1;
      int z = point / 9 - 1;
      if ((!flat || z == 0) && (!star || x * x + y * y + z * z <= 1)) {
        all.add(new long[] {x, y, x + nx * (y + ny * z)});
      }
    }
    steps = all.toArray(long[][]::new);
  }

  @Override
  public String describe() {
    return Text.format(
        "%d-point stencil on %d x %d%s",
        points, nx, ny, points == 5 || points == 9 ? "" : " x " + Math.ceilDiv(rows, nx * ny));
  }

  @Override
  public long rows() {
    return rows;
  }

  @Override
  public long columns() {
    return rows;
  }

  @Override
  public double entriesPerRank(Communicator comm) {
    return (double) Math.ceilDiv(rows, comm.size()) * points;
  }

  @Override
  public int buildingBytes() {
    return 0;
  }

  private void fill(long row, SparseRow entries) {
    long x = row % nx;
    long y = row / nx % ny;
    for (long[] step : steps) {
      if (isBelow(x + step[0], nx) && isBelow(y + step[1], ny) && isBelow(row + step[2], rows)) {
        entries.add(row + step[2], step[2] == 0 ? points - 1 : -1);
      }
    }
  }

  private static boolean isBelow(long value, long end) {
    return value >= 0 && value < end;
  }

  @Override
  public MatrixRows build(Machine machine, RowPartition own, RowPartition columns) {
    return MatrixRows.of(own, columns, this::fill, machine.team());
  }

  @Override
  public void forEach(RowPartition own, MatrixMarket.Sink sink) {
    SparseRow entries = new SparseRow();
    for (long row = own.first(); own.owns(row); row++) {
      entries.clear();
      fill(row, entries);
      for (int k = 0; k < entries.size(); k++) {
        sink.accept(row, entries.column(k), entries.value(k));
      }
    }
  }
}
