package rankine.io.probe;

/** The {@link Tally} of a file's rows before its last time, and that of its rows at that time. */
final class Ledger {
  /** A time that was saved with 15 digits is still the same time. */
  private static final double SAME_TIME = 1e-14;

  private final Tally earlier = new Tally();
  private final Tally latest = new Tally();
  private double lastTime = -1;

  static boolean isBefore(double time, double now) {
    return time < (1 - SAME_TIME) * now;
  }

  void add(Columns columns, double[] row) {
    if (row[Columns.TIME] != lastTime) {
      earlier.add(latest);
      latest.clear();
      lastTime = row[Columns.TIME];
    }
    latest.add(columns, row);
  }

  boolean endsBefore(double time) {
    return isBefore(lastTime, time);
  }

  Ledger copy() {
    Ledger copy = new Ledger();
    copy.earlier.add(earlier);
    copy.latest.add(latest);
    copy.lastTime = lastTime;
    return copy;
  }

  /** The sums of the rows from before a time, which is not before the last. */
  Tally before(double now) {
    Tally tally = new Tally();
    tally.add(earlier);
    if (isBefore(lastTime, now)) {
      tally.add(latest);
    }
    return tally;
  }
}
