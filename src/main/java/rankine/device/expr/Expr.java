package rankine.device.expr;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A real number that is computed later, at many points at once. Zeros and ones fold as it is built.
 */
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

  /** Set on the last step of a function whose steps do not show its derivative. */
  final @Nullable Composite function;

  /** A function of some arguments, and the way from its value to its partial derivatives. */
  record Composite(List<Expr> arguments, Function<Expr, List<Expr>> slopes) {}

  private Expr(Op op, double value, List<Expr> operands) {
    this(op, value, operands, null);
  }

  private Expr(Op op, double value, List<Expr> operands, @Nullable Composite function) {
    this.function = function;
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

  Expr withSlopes(List<Expr> arguments, Function<Expr, List<Expr>> slopes) {
    return new Expr(op, value, operands, new Composite(arguments, slopes));
  }

  /** All that the results depend on, each once, and after its own parts. */
  static List<Expr> inOrderOfBirth(List<Expr> results, Function<Expr, List<Expr>> parts) {
    Set<Expr> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Expr> reached = new ArrayList<>();
    Deque<Expr> pending = new ArrayDeque<>(results);
    while (!pending.isEmpty()) {
      Expr next = pending.pop();
      if (seen.add(next)) {
        reached.add(next);
        pending.addAll(parts.apply(next));
      }
    }
    reached.sort(Comparator.comparingLong(expr -> expr.birth));
    return reached;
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
    return op == Op.CONSTANT ? of(Math.abs(value)) : apply(Op.ABS, this);
  }

  public Expr sqrt() {
    return apply(Op.SQRT, this);
  }

  /** The nearest whole number, for a size below 2^51. */
  public Expr rounded() {
    return plus(0x1.8p52).plus(-0x1.8p52).withSlopes(List.of(this), _ -> List.of(ZERO));
  }

  public Expr floor() {
    Expr nearest = ifLess(abs(), of(0x1p51), rounded(), this);
    return ifLess(this, nearest, nearest.plus(-1), nearest)
        .withSlopes(List.of(this), _ -> List.of(ZERO));
  }

  public Expr squared() {
    return times(this);
  }

  /** e to this power, within 1 ulp. It costs about 30 operations. */
  public Expr exp() {
    return op == Op.CONSTANT ? of(StrictMath.exp(value)) : Transcendental.exp(this);
  }

  /** The natural logarithm, within 1 ulp. It costs about 60 operations. */
  public Expr log() {
    return op == Op.CONSTANT ? of(StrictMath.log(value)) : Transcendental.log(this);
  }

  /**
   * This to a power, within 2 ulps. A negative base needs a whole exponent. It costs about 100
   * operations, but the constant exponents -1, 0, ½, 1, 2 and 3 cost at most two.
   */
  public Expr pow(Expr exponent) {
    if (exponent.is(0) || exponent.is(1)) {
      return exponent.is(0) ? ONE : this;
    } else if (exponent.is(2) || exponent.is(3)) {
      return exponent.is(2) ? squared() : squared().times(this);
    } else if (exponent.is(0.5) || exponent.is(-1)) {
      return exponent.is(0.5) ? sqrt() : ONE.over(this);
    }
    return Transcendental.pow(this, exponent);
  }

  public Expr pow(double exponent) {
    return pow(of(exponent));
  }

  /**
   * The partial derivative. Where a choice is made, it is that of the branch that is taken.
   *
   * @param variable an input, or any very expression from which this one was built, but no constant
   */
  public Expr derivative(Expr variable) {
    if (variable.op == Op.CONSTANT) {
      throw new IllegalArgumentException("there is no derivative by a constant");
    }
    return Derivative.of(this, variable);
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
    if (left.op == Op.CONSTANT && right.op == Op.CONSTANT) {
      return left.value < right.value ? then : otherwise;
    }
    return apply(Op.IF_LESS, left, right, then, otherwise);
  }

  public static Expr[] vector(int size, IntFunction<Expr> entry) {
    Expr[] vector = new Expr[size];
    Arrays.setAll(vector, entry);
    return vector;
  }

  /** scale × x + y. */
  public static Expr[] axpy(Expr scale, Expr[] x, Expr[] y) {
    return vector(x.length, i -> x[i].fma(scale, y[i]));
  }

  public static Expr sum(Expr... terms) {
    return Arrays.stream(terms).reduce(ZERO, Expr::plus);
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
