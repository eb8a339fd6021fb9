package rankine.bench.spmv;

import rankine.comm.Communicator;
import rankine.io.matrix.MatrixMarket;
import rankine.linalg.Machine;
import rankine.linalg.MatrixRows;
import rankine.linalg.RowPartition;

/** A matrix for the SpMV study, whose size is known before it is built. */
public interface MatrixInput {
  String describe();

  long rows();

  long columns();

  /** About the most nonzeros that a rank gets from an even split. Collective. */
  double entriesPerRank(Communicator comm);

  /** The bytes that building holds for each entry, beside the result. */
  int buildingBytes();

  /** Builds this rank's rows of the matrix. Collective. */
  MatrixRows build(Machine machine, RowPartition rows, RowPartition columns);

  /** Gives the entries of this rank's rows straight from their source. */
  void forEach(RowPartition rows, MatrixMarket.Sink sink);
}
