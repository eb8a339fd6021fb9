package rankine.device.expr;

import java.util.IdentityHashMap;
import java.util.List;

/** The chain rule, from the variable forward. */
final class Derivative {
  private Derivative() {}

  static Expr of(Expr result, Expr variable) {
    IdentityHashMap<Expr, Expr> slopes = new IdentityHashMap<>();
    for (Expr expr : Expr.inOrderOfBirth(List.of(result), Derivative::arguments)) {
      Expr[] inner = arguments(expr).stream().map(slopes::get).toArray(Expr[]::new);
      boolean isVariable =
          expr == variable
              || (expr.op == Op.INPUT && variable.op == Op.INPUT && expr.value == variable.value);
      boolean isConstant = List.of(inner).stream().allMatch(slope -> slope.is(0));
      slopes.put(expr, isVariable ? Expr.ONE : isConstant ? Expr.ZERO : slope(expr, inner));
    }
    return slopes.getOrDefault(result, Expr.ZERO);
  }

  private static List<Expr> arguments(Expr expr) {
    return expr.function == null ? expr.operands : expr.function.arguments();
  }

  private static Expr slope(Expr expr, Expr[] inner) {
    if (expr.function != null) {
      return Expr.dot(expr.function.slopes().apply(expr).toArray(Expr[]::new), inner);
    }
    List<Expr> x = expr.operands;
    return switch (expr.op) {
      case CONSTANT, INPUT -> Expr.ZERO;
      case ADD -> inner[0].plus(inner[1]);
      case SUBTRACT -> inner[0].minus(inner[1]);
      case MULTIPLY -> inner[0].fma(x.get(1), x.get(0).times(inner[1]));
      case DIVIDE -> inner[0].minus(expr.times(inner[1])).over(x.get(1));
      case FMA -> inner[0].fma(x.get(1), x.get(0).fma(inner[1], inner[2]));
      case NEGATE -> inner[0].negate();
      case ABS -> Expr.ifLess(x.get(0), Expr.ZERO, inner[0].negate(), inner[0]);
      case SQRT -> inner[0].over(expr.times(2));
      case IF_LESS ->
          inner[2].is(0) && inner[3].is(0)
              ? Expr.ZERO
              : Expr.ifLess(x.get(0), x.get(1), inner[2], inner[3]);
    };
  }
}
