package rankine.physics.formula;

import java.util.function.ToDoubleFunction;

/**
 * A quantity as a function of the position, and on a boundary then of the time. Several threads may
 * call it at once.
 *
 * @param where its place in the case file, for messages
 */
public record Profile(String where, ToDoubleFunction<double[]> function) {
  public static Profile of(String where, double constant) {
    return new Profile(where, Formula.of(constant));
  }

  public double at(double[] x) {
    return function.applyAsDouble(x);
  }

  /** For one that is a {@link Formula}, as all of a case file are, and no Java code. */
  public Formula formula() {
    return (Formula) function;
  }

  /** Whether a {@link #formula} depends on the place or the time. */
  public boolean varies() {
    return formula().uses() != 0;
  }

  public boolean isZero() {
    return !varies() && at(new double[0]) == 0;
  }
}
