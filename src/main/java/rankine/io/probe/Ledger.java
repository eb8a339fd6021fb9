package rankine.io.probe;

/** The {@link Tally} of all a file's rows, and that of those before its last time. */
record Ledger(Tally all, Tally earlier, double lastTime) {
  static final Ledger EMPTY = new Ledger(Tally.NONE, Tally.NONE, -1);

  /** A time that was saved with 15 digits is still the same time. */
  private static final double SAME_TIME = 1e-14;

  static boolean isBefore(double time, double now) {
    return time < (1 - SAME_TIME) * now;
  }

  Ledger plus(Columns columns, double[] row) {
    double time = row[Columns.TIME];
    return new Ledger(all.plus(columns, row), time == lastTime ? earlier : all, time);
  }

  /** The sums of the rows from before a time, which is not before the last. */
  Tally before(double now) {
    return isBefore(lastTime, now) ? all : earlier;
  }
}
