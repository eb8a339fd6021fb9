package rankine.bench.spmv;

import rankine.comm.Communicator;
import rankine.io.matrix.MatrixMarket;
import rankine.linalg.Machine;
import rankine.linalg.MatrixBuilder;
import rankine.linalg.MatrixRows;
import rankine.linalg.RowPartition;
import rankine.support.Ints;

/** A Matrix Market file. Every rank reads all of it, and keeps its own rows. */
public record MatrixFile(MatrixMarket matrix) implements MatrixInput {
  @Override
  public String describe() {
    return matrix.file().toString();
  }

  @Override
  public long rows() {
    return matrix.rows();
  }

  @Override
  public long columns() {
    return matrix.columns();
  }

  /** Rows may differ much in length, so several ranks count theirs. */
  @Override
  public double entriesPerRank(Communicator comm) {
    if (comm.size() == 1) {
      return (double) matrix.mostEntries();
    }
    long first = Ints.shareStart(rows(), comm.size(), comm.rank());
    long end = Ints.shareStart(rows(), comm.size(), comm.rank() + 1);
    double[] count = {0};
    matrix.read((row, _, _) -> count[0] += row >= first && row < end ? 1 : 0);
    return comm.max(count[0]);
  }

  @Override
  public int buildingBytes() {
    return MatrixBuilder.BYTES_PER_ENTRY;
  }

  @Override
  public MatrixRows build(Machine machine, RowPartition rows, RowPartition columns) {
    MatrixBuilder builder = new MatrixBuilder(machine, rows, columns);
    forEach(rows, builder::add);
    return builder.build();
  }

  @Override
  public void forEach(RowPartition rows, MatrixMarket.Sink sink) {
    matrix.read(
        (row, column, value) -> {
          if (rows.owns(row)) {
            sink.accept(row, column, value);
          }
        });
  }
}
