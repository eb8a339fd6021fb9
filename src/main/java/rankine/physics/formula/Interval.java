package rankine.physics.formula;

import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/**
 * The numbers from {@code low} to {@code high}. Arithmetic on intervals bounds a formula over a
 * whole zone or step, where samples could miss a thin layer or a short pulse. It ignores round-off.
 */
public record Interval(double low, double high) {
  static final Interval ALL = new Interval(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

  /** An end that is no number becomes infinite. */
  public Interval {
    low = Double.isNaN(low) ? Double.NEGATIVE_INFINITY : low;
    high = Double.isNaN(high) ? Double.POSITIVE_INFINITY : high;
  }

  public static Interval of(double value) {
    return new Interval(value, value);
  }

  public static Interval between(double one, double other) {
    return new Interval(Math.min(one, other), Math.max(one, other));
  }

  public double width() {
    return high - low;
  }

  public Interval hull(Interval other) {
    return new Interval(Math.min(low, other.low), Math.max(high, other.high));
  }

  /** How far it reaches beyond the other at either end, or 0. */
  public double excess(Interval other) {
    return Math.max(0, Math.max(other.low - low, high - other.high));
  }

  boolean contains(double value) {
    return low <= value && value <= high;
  }

  /** Its part within a function's domain. */
  Interval clamped(double least, double most) {
    return new Interval(Math.clamp(low, least, most), Math.clamp(high, least, most));
  }

  /** Its image under a monotonic function. */
  Interval map(DoubleUnaryOperator function) {
    return between(function.applyAsDouble(low), function.applyAsDouble(high));
  }

  /** The image of a function that is monotonic in each argument. */
  Interval map(Interval other, DoubleBinaryOperator function) {
    return other
        .map(b -> function.applyAsDouble(low, b))
        .hull(other.map(b -> function.applyAsDouble(high, b)));
  }

  Interval abs() {
    Interval ends = between(Math.abs(low), Math.abs(high));
    return contains(0) ? new Interval(0, ends.high) : ends;
  }

  Interval times(Interval other) {
    double a = product(low, other.low);
    double b = product(low, other.high);
    double c = product(high, other.low);
    double d = product(high, other.high);
    return new Interval(
        Math.min(Math.min(a, b), Math.min(c, d)), Math.max(Math.max(a, b), Math.max(c, d)));
  }

  /** Zero times an infinite end is zero. */
  private static double product(double a, double b) {
    return a == 0 || b == 0 ? 0 : a * b;
  }

  Interval over(Interval other) {
    if (other.low < 0 && other.high >= 0) {
      return ALL;
    }
    return times(other.map(b -> 1 / (b + 0.0)));
  }

  Interval pow(Interval exponent) {
    double n = exponent.low;
    if (exponent.width() > 0 || n != Math.rint(n)) {
      return clamped(0, Double.POSITIVE_INFINITY).map(exponent, Math::pow);
    }
    Interval base = Math.rint(n / 2) == n / 2 ? abs() : this;
    Interval power = between(Math.pow(base.low, Math.abs(n)), Math.pow(base.high, Math.abs(n)));
    return n < 0 ? of(1).over(power) : power;
  }

  /** The image under the cosine of the angle less a phase. */
  Interval cos(double phase) {
    double from = (low - phase) / Math.PI;
    double to = (high - phase) / Math.PI;
    if (!(to - from < 2)) {
      return new Interval(-1, 1);
    }
    Interval ends = map(angle -> Math.cos(angle - phase));
    return new Interval(
        2 * Math.floor((to - 1) / 2) + 1 >= from ? -1 : ends.low,
        2 * Math.floor(to / 2) >= from ? 1 : ends.high);
  }

  /** The angles of a box of points (x, this). */
  Interval atan2(Interval x) {
    return x.low <= 0 && contains(0) ? new Interval(-Math.PI, Math.PI) : map(x, Math::atan2);
  }
}
