package rankine.io.cases;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.BinaryOperator;
import rankine.device.expr.Expr;

/** A formula in rho and e as an expression, which the kernels compute and differentiate. */
record KernelFormula(Formula formula) implements BinaryOperator<Expr> {
  static final List<String> VARIABLES = List.of("rho", "e");

  /** Up to this, a whole exponent is multiplied out. */
  private static final int LARGEST_WHOLE_POWER = 64;

  /** A part of the formula, with its value if no variable is in it. */
  private record Term(Expr expr, OptionalDouble constant) {}

  /**
   * The pressure.
   *
   * @throws IllegalArgumentException if it needs a function that the kernels lack
   */
  @Override
  public Expr apply(Expr density, Expr energy) {
    List<Term> stack = new ArrayList<>();
    for (Formula.Operation step : formula.steps()) {
      List<Term> arguments = stack.subList(stack.size() - step.arguments(), stack.size());
      Term term;
      if (VARIABLES.contains(step.name())) {
        term = new Term(step.name().equals("rho") ? density : energy, OptionalDouble.empty());
      } else if (arguments.stream().allMatch(argument -> argument.constant().isPresent())) {
        double[] values =
            arguments.stream().mapToDouble(argument -> argument.constant().orElseThrow()).toArray();
        double value = step.rule().apply(new double[0], values, 0);
        term = new Term(Expr.of(value), OptionalDouble.of(value));
      } else {
        Expr expr =
            arguments.size() == 1
                ? ofOne(step.name(), arguments.getFirst().expr())
                : ofSeveral(step.name(), arguments);
        term = new Term(expr, OptionalDouble.empty());
      }
      arguments.clear();
      stack.add(term);
    }
    return stack.getFirst().expr();
  }

  private static Expr ofOne(String name, Expr a) {
    return switch (name) {
      case "+" -> a;
      case "-" -> a.negate();
      case "abs" -> a.abs();
      case "sqrt" -> a.sqrt();
      case "exp" -> a.exp();
      case "log" -> a.log();
      case "sinh" -> a.exp().minus(a.negate().exp()).times(0.5);
      case "cosh" -> a.exp().plus(a.negate().exp()).times(0.5);
      // Beyond 40 it is 1 to all digits, and the cut keeps its slope finite.
      case "tanh" -> Expr.ONE.minus(Expr.of(2).over(a.min(Expr.of(40)).times(2).exp().plus(1)));
      default -> throw lacking(name);
    };
  }

  private static Expr ofSeveral(String name, List<Term> arguments) {
    Expr a = arguments.get(0).expr();
    Expr b = arguments.get(1).expr();
    double known = arguments.get(1).constant().orElse(Double.NaN);
    return switch (name) {
      case "+" -> a.plus(b);
      case "-" -> a.minus(b);
      case "*" -> a.times(b);
      case "/" -> Double.isFinite(1 / known) ? a.times(1 / known) : a.over(b);
      case "^" ->
          known == Math.rint(known) && Math.abs(known) <= LARGEST_WHOLE_POWER
              ? wholePower(a, (int) known)
              : a.pow(b);
      case "<" -> Expr.ifLess(a, b, Expr.ONE, Expr.ZERO);
      case ">" -> Expr.ifLess(b, a, Expr.ONE, Expr.ZERO);
      case "<=" -> Expr.ifLess(b, a, Expr.ZERO, Expr.ONE);
      case ">=" -> Expr.ifLess(a, b, Expr.ZERO, Expr.ONE);
      case "min" -> unlessUndefined(b, a.min(b));
      case "max" -> unlessUndefined(b, a.max(b));
      case "if" -> Expr.ifLess(Expr.ZERO, a.abs(), b, arguments.get(2).expr());
      default -> throw lacking(name);
    };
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

  private static IllegalArgumentException lacking(String name) {
    return new IllegalArgumentException(
        "the kernels cannot take "
            + name
            + " of rho or e; they have arithmetic, comparisons, if, min, max, abs, sqrt, exp, log, sinh, cosh and tanh");
  }
}
