package rankine.io.probe;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Sums over rows, by which a restart knows its own file. Unlike a checksum they survive round-off,
 * and a spreadsheet's 15 digits. Velocities are left out, as a gas at rest has only noise there.
 */
final class Tally {
  private static final int SUMS = 5;
  static final int BYTES = SUMS * Double.BYTES;
  private static final double TOLERANCE = 1e-9;

  /** The count of rows; then the sizes of the times, positions, densities and energies. */
  private final double[] sums = new double[SUMS];

  static Tally read(ByteBuffer bytes) {
    Tally tally = new Tally();
    for (int k = 0; k < SUMS; k++) {
      tally.sums[k] = bytes.getDouble();
    }
    return tally;
  }

  void write(ByteBuffer bytes) {
    for (double sum : sums) {
      bytes.putDouble(sum);
    }
  }

  void add(Columns columns, double[] row) {
    sums[0]++;
    sums[1] += row[Columns.TIME];
    for (int axis = 0; axis < columns.dimension(); axis++) {
      sums[2] += Math.abs(row[Columns.POSITION + axis]);
    }
    sums[3] += Math.abs(row[columns.density()]);
    sums[4] += Math.abs(row[columns.energy()]);
  }

  void add(Tally other) {
    for (int k = 0; k < SUMS; k++) {
      sums[k] += other.sums[k];
    }
  }

  void clear() {
    Arrays.fill(sums, 0);
  }

  long rows() {
    return (long) sums[0];
  }

  boolean agrees(Tally other) {
    for (int k = 1; k < SUMS; k++) {
      if (Math.abs(sums[k] - other.sums[k]) > TOLERANCE * sums[k]) {
        return false;
      }
    }
    return rows() == other.rows();
  }
}
