package rankine.hydro.remap;

import java.util.function.Function;
import rankine.device.expr.Expr;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;

/**
 * Brings Y_i / g_i within bounds, or to its mean r if that lies outside them, and keeps Σ V_i Y_i.
 * The mean is the low-order solution, and the rest is clipped and then scaled.
 *
 * @param volumes V_i
 */
record Limiter(PassBuilder pass, Tensor volumes) {
  /** Keeps 0 / 0 at 0. */
  static final Expr TINY = Expr.of(Double.MIN_NORMAL);

  /** Σ V_i Y_i, for each field. */
  Tensor content(Function<Iteration, Expr> field) {
    return pass.sum(pass.map(at -> at.get(volumes).times(field.apply(at))));
  }

  /** Σ V_i Y_i / Σ V_i g_i. */
  Tensor mean(Tensor fields, Function<Iteration, Expr> scale) {
    Tensor content = content(at -> at.get(fields));
    Tensor capacity = content(scale);
    return pass.map(at -> at.get(content).over(at.get(capacity)));
  }

  /** With g = 1. */
  Tensor limit(Tensor fields, Tensor least, Tensor greatest) {
    return limit(fields, least, greatest, _ -> Expr.ONE);
  }

  Tensor limit(Tensor fields, Tensor least, Tensor greatest, Function<Iteration, Expr> scale) {
    Tensor mean = mean(fields, scale);
    Tensor excess =
        pass.map(
            at -> {
              Expr g = scale.apply(at);
              return at.get(fields)
                  .max(at.get(least).times(g))
                  .min(at.get(greatest).times(g))
                  .minus(at.get(mean).times(g));
            });
    Tensor above = content(at -> at.get(excess).max(Expr.ZERO));
    Tensor below = content(at -> at.get(excess).negate().max(Expr.ZERO));
    return pass.map(
        at -> {
          Expr up = at.get(above);
          Expr down = at.get(below);
          Expr own = Expr.ifLess(Expr.ZERO, at.get(excess), up, down);
          return at.get(excess)
              .fma(up.min(down).over(own.max(TINY)), at.get(mean).times(scale.apply(at)));
        });
  }

  /** α_li ← (α_li + r_l (T - T_i)) / T, with T_i = Σ_l α_li, its maximum T and the means r_l. */
  Tensor summingToOne(Tensor fractions) {
    Tensor sums = pass.map(at -> Expr.sum(at.fields(fractions)));
    Tensor most = pass.fold(sums, Expr::max);
    Tensor means = mean(fractions, _ -> Expr.ONE);
    return pass.map(
        at ->
            at.get(means)
                .fma(at.get(most).minus(at.get(sums)), at.get(fractions))
                .over(at.get(most)));
  }
}
