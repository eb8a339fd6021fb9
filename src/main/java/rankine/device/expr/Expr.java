package rankine.device.expr;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A real number that is computed later, at many points at once. Constants fold as it is built. */
public final class Expr {
  private static final AtomicLong CREATED = new AtomicLong();

  public static final Expr ZERO = of(0);
  public static final Expr ONE = of(1);

  final Op op;

  /** A constant's value, or an input's number. */
  final double value;

  final List<Expr> operands;

  /** Code is printed in the order in which it was written, which keeps few values alive. */
  final long birth = CREATED.getAndIncrement();

  private Expr(Op op, double value, List<Expr> operands) {
    this.op = op;
    this.value = value;
    this.operands = operands;
  }

  public static Expr of(double constant) {
    return new Expr(Op.CONSTANT, constant, List.of());
  }

  public static Expr input(int number) {
    return new Expr(Op.INPUT, number, List.of());
  }

  static Expr apply(Op op, Expr... operands) {
    return new Expr(op, 0, List.of(operands));
  }

  /** Whether this is that very constant. */
  public boolean is(double constant) {
    return op == Op.CONSTANT && value == constant;
  }

  public Expr plus(Expr other) {
    return is(0) ? other : other.is(0) ? this : apply(Op.ADD, this, other);
  }

  public Expr plus(double constant) {
    return plus(of(constant));
  }

  public Expr minus(Expr other) {
    return is(0) ? other.negate() : other.is(0) ? this : apply(Op.SUBTRACT, this, other);
  }

  public Expr times(Expr other) {
    if (is(0) || other.is(0)) {
      return ZERO;
    }
    return is(1) ? other : other.is(1) ? this : apply(Op.MULTIPLY, this, other);
  }

  public Expr times(double constant) {
    return times(of(constant));
  }

  public Expr over(Expr divisor) {
    return divisor.is(1) ? this : apply(Op.DIVIDE, this, divisor);
  }

  /** this × factor + addend. */
  public Expr fma(Expr factor, Expr addend) {
    if (is(0) || is(1) || factor.is(0) || factor.is(1) || addend.is(0)) {
      return times(factor).plus(addend);
    }
    return apply(Op.FMA, this, factor, addend);
  }

  public Expr fma(double factor, Expr addend) {
    return fma(of(factor), addend);
  }

  public Expr negate() {
    return op == Op.CONSTANT ? of(0 - value) : apply(Op.NEGATE, this);
  }

  public Expr abs() {
    return apply(Op.ABS, this);
  }

  public Expr sqrt() {
    return apply(Op.SQRT, this);
  }

  public Expr squared() {
    return times(this);
  }

  /** The larger of the two; this one if either is not a number. */
  public Expr max(Expr other) {
    return ifLess(this, other, other, this);
  }

  /** The smaller of the two; this one if either is not a number. */
  public Expr min(Expr other) {
    return ifLess(other, this, other, this);
  }

  public static Expr ifLess(Expr left, Expr right, Expr then, Expr otherwise) {
    return apply(Op.IF_LESS, left, right, then, otherwise);
  }

  public static Expr dot(Expr[] left, Expr[] right) {
    Expr sum = ZERO;
    for (int i = 0; i < left.length; i++) {
      sum = left[i].fma(right[i], sum);
    }
    return sum;
  }

  /** Σ c_i this^i, as two interleaved Horner chains, which halves the latency. */
  public Expr polynomial(double[] coefficients) {
    Expr square = squared();
    Expr[] chains = {ZERO, ZERO};
    for (int i = coefficients.length - 1; i >= 0; i--) {
      chains[i % 2] = chains[i % 2].fma(square, of(coefficients[i]));
    }
    return chains[1].fma(this, chains[0]);
  }
}
