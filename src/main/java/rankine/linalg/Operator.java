package rankine.linalg;

import rankine.device.kernel.Tally;

/** A linear operator that acts on each component of a vector by itself. */
@FunctionalInterface
public interface Operator {
  /** y = A x, for a y that is zero on entry; adds this rank's share of x · A x to the tally. */
  void apply(Vector x, Vector y, Tally tally);
}
