package rankine.fem.assembly;

import java.util.Arrays;
import rankine.fem.space.Spaces;
import rankine.linalg.Machine;
import rankine.linalg.MatrixBuilder;
import rankine.linalg.MatrixRows;
import rankine.linalg.RowSource;
import rankine.linalg.SparseRow;

/** Sums the zones' mass matrices into the rows of the velocity's, one row at a time. */
final class MassRows implements RowSource {
  private final FreeUnknowns unknowns;
  private final int nodes;
  private final int[] nodeRows;

  /** For each node of each zone: its row of the zone's matrix. */
  private final double[] zoneMatrices;

  /** A node's places in {@link #nodeRows}, as a chain that ends with -1. */
  private final int[] firstPlace;

  private final int[] nextPlace;

  /** What other ranks' zones add to this rank's rows. */
  private final MatrixRows received;

  /** Collective. */
  MassRows(Machine machine, Spaces spaces, FreeUnknowns unknowns, double[] zoneMatrices) {
    this.unknowns = unknowns;
    this.zoneMatrices = zoneMatrices;
    nodes = spaces.shape().nodes();
    nodeRows = spaces.restriction().nodeRows();
    firstPlace = new int[spaces.rows()];
    nextPlace = new int[nodeRows.length];
    Arrays.fill(firstPlace, -1);
    for (int place = nodeRows.length - 1; place >= 0; place--) {
      nextPlace[place] = firstPlace[nodeRows[place]];
      firstPlace[nodeRows[place]] = place;
    }
    MatrixBuilder builder = new MatrixBuilder(machine, unknowns.partition, unknowns.partition);
    SparseRow entries = new SparseRow();
    for (long[] numbers : unknowns.numbers) {
      for (int node = spaces.continuousLayout(machine).owned(); node < numbers.length; node++) {
        entries.clear();
        addZones(numbers, node, entries);
        for (int k = 0; numbers[node] >= 0 && k < entries.size(); k++) {
          builder.add(numbers[node], entries.column(k), entries.value(k));
        }
      }
    }
    received = builder.build();
  }

  private void addZones(long[] numbers, int node, SparseRow entries) {
    for (int place = firstPlace[node]; place >= 0; place = nextPlace[place]) {
      int first = place / nodes * nodes;
      for (int other = 0; other < nodes; other++) {
        long column = numbers[nodeRows[first + other]];
        if (column >= 0) {
          entries.add(column, zoneMatrices[place * nodes + other]);
        }
      }
    }
  }

  @Override
  public void fill(long row, SparseRow entries) {
    int place = unknowns.places[(int) (row - unknowns.partition.first())];
    addZones(unknowns.numbers[place / unknowns.stride], place % unknowns.stride, entries);
    received.fill(row, entries);
  }
}
