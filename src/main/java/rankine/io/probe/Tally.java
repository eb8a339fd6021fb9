package rankine.io.probe;

import java.util.stream.IntStream;

/**
 * Sums over rows, by which a restart knows its own file. Unlike a checksum they survive round-off,
 * and a spreadsheet's 15 digits. Velocities are left out, as a gas at rest has only noise there.
 *
 * @param sums the count of rows; then the sizes of the times, positions, densities and energies
 */
record Tally(double[] sums) {
  static final int SUMS = 5;
  static final Tally NONE = new Tally(new double[SUMS]);
  private static final double TOLERANCE = 1e-9;

  Tally plus(Columns columns, double[] row) {
    double[] more = sums.clone();
    more[0]++;
    more[1] += row[Columns.TIME];
    for (int axis = 0; axis < columns.dimension(); axis++) {
      more[2] += Math.abs(row[Columns.POSITION + axis]);
    }
    more[3] += Math.abs(row[columns.density()]);
    more[4] += Math.abs(row[columns.energy()]);
    return new Tally(more);
  }

  long rows() {
    return (long) sums[0];
  }

  boolean agrees(Tally other) {
    return rows() == other.rows()
        && IntStream.range(1, SUMS)
            .noneMatch(k -> Math.abs(sums[k] - other.sums[k]) > TOLERANCE * sums[k]);
  }
}
