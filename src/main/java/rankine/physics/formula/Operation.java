package rankine.physics.formula;

import rankine.device.expr.Expr;
import rankine.device.expr.Rough;
import rankine.device.expr.Trigonometry;

/** What a formula can do, on numbers, on intervals and in the kernels. */
public enum Operation {
  PLUS("+", 1),
  NEGATE("-", 1),
  ADD("+", 2),
  SUBTRACT("-", 2),
  MULTIPLY("*", 2),
  DIVIDE("/", 2),
  POWER("^", 2),
  LESS("<", 2),
  AT_MOST("<=", 2),
  GREATER(">", 2),
  AT_LEAST(">=", 2),
  IF("if", 3),
  MIN("min", 2),
  MAX("max", 2),
  ATAN2("atan2", 2),
  ABS("abs", 1),
  ACOS("acos", 1),
  ASIN("asin", 1),
  ATAN("atan", 1),
  COS("cos", 1),
  COSH("cosh", 1),
  EXP("exp", 1),
  FLOOR("floor", 1),
  LOG("log", 1),
  SIN("sin", 1),
  SINH("sinh", 1),
  SQRT("sqrt", 1),
  TAN("tan", 1),
  TANH("tanh", 1);

  /** Up to this, a whole exponent is multiplied out. */
  private static final int LARGEST_WHOLE_POWER = 64;

  private final String symbol;
  private final int arguments;

  Operation(String symbol, int arguments) {
    this.symbol = symbol;
    this.arguments = arguments;
  }

  /** As it is typed. */
  public String symbol() {
    return symbol;
  }

  public int arguments() {
    return arguments;
  }

  public boolean isFunction() {
    return Character.isLetter(symbol.charAt(0));
  }

  /** On numbers, with the same bits on every machine. Spare arguments are ignored. */
  double apply(double a, double b, double c) {
    return switch (this) {
      case PLUS -> a;
      case NEGATE -> -a;
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case DIVIDE -> a / b;
      case POWER -> StrictMath.pow(a, b);
      case LESS -> a < b ? 1 : 0;
      case AT_MOST -> a <= b ? 1 : 0;
      case GREATER -> a > b ? 1 : 0;
      case AT_LEAST -> a >= b ? 1 : 0;
      case IF -> a != 0 ? b : c;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case ATAN2 -> StrictMath.atan2(a, b);
      case ABS -> Math.abs(a);
      case ACOS -> StrictMath.acos(a);
      case ASIN -> StrictMath.asin(a);
      case ATAN -> StrictMath.atan(a);
      case COS -> StrictMath.cos(a);
      case COSH -> StrictMath.cosh(a);
      case EXP -> StrictMath.exp(a);
      case FLOOR -> Math.floor(a);
      case LOG -> StrictMath.log(a);
      case SIN -> StrictMath.sin(a);
      case SINH -> StrictMath.sinh(a);
      case SQRT -> Math.sqrt(a);
      case TAN -> StrictMath.tan(a);
      case TANH -> StrictMath.tanh(a);
    };
  }

  /** Bounds on the results for all arguments within these. */
  Interval apply(Interval a, Interval b, Interval c) {

    return switch (this) {
      case PLUS, NEGATE, ATAN, EXP, FLOOR, SINH, TANH -> onEnds(a);
      case ADD -> new Interval(a.low() + b.low(), a.high() + b.high());
      case SUBTRACT -> new Interval(a.low() - b.high(), a.high() - b.low());
      case LESS, AT_MOST, GREATER, AT_LEAST, MIN, MAX -> a.map(b, (x, y) -> apply(x, y, 0));
      case MULTIPLY -> a.times(b);
      case DIVIDE -> a.over(b);
      case POWER -> a.pow(b);
      case IF -> !a.contains(0) ? b : a.width() == 0 ? c : b.hull(c);
      case ATAN2 -> a.atan2(b);
      case ABS, COSH -> onEnds(a.abs());
      case ACOS, ASIN -> onEnds(a.clamped(-1, 1));
      case LOG, SQRT -> onEnds(a.clamped(0, Double.POSITIVE_INFINITY));
      case COS -> a.cos(0);
      case SIN -> a.cos(Math.PI / 2);
      case TAN -> a.cos(0).contains(0) ? Interval.ALL : onEnds(a);
    };
  }

  private Interval onEnds(Interval a) {
    return Interval.between(apply(a.low(), 0, 0), apply(a.high(), 0, 0));
  }

  /**
   * For the kernels.
   *
   * @param known the value of b if that is a constant, and else no number
   */
  Expr apply(Expr a, Expr b, Expr c, double known) {
    return switch (this) {
      case PLUS -> a;
      case NEGATE -> a.negate();
      case ADD -> a.plus(b);
      case SUBTRACT -> a.minus(b);
      case MULTIPLY -> a.times(b);
      case DIVIDE -> a.over(b);
      case POWER ->
          known == Math.rint(known) && Math.abs(known) <= LARGEST_WHOLE_POWER
              ? wholePower(a, (int) known)
              : a.pow(b);
      case LESS -> Expr.ifLess(a, b, Expr.ONE, Expr.ZERO);
      case AT_MOST -> Expr.ifLess(b, a, Expr.ZERO, Expr.ONE);
      case GREATER -> Expr.ifLess(b, a, Expr.ONE, Expr.ZERO);
      case AT_LEAST -> Expr.ifLess(a, b, Expr.ZERO, Expr.ONE);
      case IF -> Expr.ifLess(a.abs(), Expr.of(Double.MIN_VALUE), c, b);
      case MIN -> unlessUndefined(b, a.min(b));
      case MAX -> unlessUndefined(b, a.max(b));
      case ATAN2 -> Trigonometry.atan2(a, b);
      case ABS -> a.abs();
      case ACOS -> Trigonometry.atan2(otherLeg(a), a);
      case ASIN -> Trigonometry.atan2(a, otherLeg(a));
      case ATAN -> Trigonometry.atan2(a, Expr.ONE);
      case COS -> Trigonometry.cos(a);
      case COSH -> cosh(a);
      case EXP -> a.exp();
      case FLOOR -> a.floor();
      case LOG -> a.log();
      case SIN -> Trigonometry.sin(a);
      case SINH -> sinh(a);
      case SQRT -> a.sqrt();
      case TAN -> Trigonometry.sin(a).over(Trigonometry.cos(a));
      case TANH -> tanh(a);
    };
  }

  /** The same to about 13 digits, with cheaper powers, logarithms and divisions. */
  Expr applyRoughly(Expr a, Expr b, Expr c, double known) {
    if (this == LOG) {
      return Rough.log(a);
    } else if (this == POWER
        && Double.isFinite(known)
        && known != Math.rint(known)
        && known != 0.5) {
      return Rough.pow(a, known);
    } else if (this == DIVIDE && Math.abs(Math.getExponent(known)) < Double.MAX_EXPONENT) {
      return a.times(1 / known);
    }
    return apply(a, b, c, known);
  }

  /** An expression's min and max would hide a second argument that is no number. */
  private static Expr unlessUndefined(Expr second, Expr result) {
    return Expr.ifLess(Expr.of(-1), second.abs(), result, second);
  }

  private static Expr wholePower(Expr base, int exponent) {
    if (exponent <= 0) {
      return exponent == 0 ? Expr.ONE : Expr.ONE.over(wholePower(base, -exponent));
    }
    Expr even = wholePower(base, exponent / 2).squared();
    return exponent % 2 == 0 ? even : even.times(base);
  }

  /** √(1 - a²). */
  private static Expr otherLeg(Expr a) {
    return Expr.ONE.minus(a).times(a.plus(1)).sqrt();
  }

  private static Expr cosh(Expr a) {
    Expr grown = a.abs().exp();
    return grown.plus(Expr.ONE.over(grown)).times(0.5);
  }

  /** Near zero the exponentials cancel, so a series stands in. */
  private static Expr sinh(Expr a) {
    Expr grown = a.abs().exp();
    Expr size = grown.minus(Expr.ONE.over(grown)).times(0.5);
    Expr series =
        a.times(
            a.squared().polynomial(new double[] {1, 1.0 / 6, 1.0 / 120, 1.0 / 5040, 1.0 / 362880}));
    return Expr.ifLess(
        a.abs(), Expr.of(0.1), series, Expr.ifLess(a, Expr.ZERO, size.negate(), size));
  }

  /** Beyond 40 it is 1 to all digits, and the cut keeps its slope finite. */
  private static Expr tanh(Expr a) {
    Expr cut = a.min(Expr.of(40)).max(Expr.of(-40));
    return sinh(cut).over(cosh(cut));
  }
}
