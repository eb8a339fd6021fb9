package rankine.io.probe;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import rankine.io.format.CsvTable;
import rankine.support.Text;

/** One probe's table, with the sums by which a restart knows it. Only rank 0 touches the file. */
final class ProbeFile {
  final CsvTable table;
  private final Columns columns;

  /** The sums of all rows, and of those that no longer wait. */
  private Ledger added = Ledger.EMPTY;

  private Ledger written = Ledger.EMPTY;

  /** What {@link #check} found: the latest time, and whether there are rows at the restart's. */
  private double foundUntil = -1;

  private boolean foundNow;

  ProbeFile(Path path, Columns columns) {
    this.columns = columns;
    table = new CsvTable(path, columns.names(), Set.of(columns.material()));
  }

  /**
   * Throws the reason why the file is not that of a run which has been restarted now. Changes
   * nothing.
   *
   * @param expected of the rows before now, from the checkpoint
   * @param present the rows that the restored state gives
   */
  void check(double now, Tally expected, List<double[]> present) throws IOException {
    // The rows before now, and those at that time.
    Tally[] found = {Tally.NONE, Tally.NONE};
    table.read(
        row -> {
          foundUntil = row[Columns.TIME];
          if (!Ledger.isBefore(now, foundUntil)) {
            int which = Ledger.isBefore(foundUntil, now) ? 0 : 1;
            found[which] = found[which].plus(columns, row);
          }
        });
    Tally before = found[0];
    foundNow = found[1].rows() > 0;
    Tally own = Tally.NONE;
    for (double[] row : present) {
      own = own.plus(columns, row);
    }
    if (foundNow && !found[1].agrees(own)) {
      throw new IOException(
          Text.format("another run wrote it, with other values at t = %.8g", now));
    }
    // An earlier restart from the same checkpoint may have begun the file.
    boolean beginsNow = before.rows() == 0 && (foundNow || foundUntil < 0);
    if (!beginsNow && !before.agrees(expected)) {
      throw new IOException(
          before.rows() == expected.rows()
              ? Text.format("another run wrote it, with other values before t = %.8g", now)
              : Text.format(
                  "it has %s before t = %.8g, where this run wrote %d",
                  Text.count(before.rows(), "row"), now, expected.rows()));
    }
  }

  /** Whether {@link #check} found rows after a time. */
  boolean goesBeyond(double time) {
    return Ledger.isBefore(time, foundUntil);
  }

  /**
   * Starts the file. A restarted run keeps its rows from before now.
   *
   * @return whether the file begins now, so that the present rows are due
   */
  boolean begin(double now, boolean resumed) throws IOException {
    table.begin(resumed ? Optional.of(row -> keep(row, now)) : Optional.empty());
    written = added;
    return written.before(now).rows() == 0 && (foundUntil < 0 || foundNow);
  }

  private boolean keep(double[] row, double now) {
    boolean earlier = Ledger.isBefore(row[Columns.TIME], now);
    if (earlier) {
      added = added.plus(columns, row);
    }
    return earlier;
  }

  void add(double[] row) {
    added = added.plus(columns, row);
    table.add(row);
  }

  /** Writes the rows of a time, unless the file has them already. */
  void write(double time, List<double[]> rows) throws IOException {
    if (Ledger.isBefore(added.lastTime(), time)) {
      rows.forEach(this::add);
    }
    flush();
  }

  void flush() throws IOException {
    table.flush();
    written = added;
  }

  /** The sums of the rows that the file has from before a time, which is not before its last. */
  Tally before(double now) {
    return written.before(now);
  }

  Path path() {
    return table.file();
  }
}
