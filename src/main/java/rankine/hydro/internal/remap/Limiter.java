package rankine.hydro.internal.remap;

import java.util.function.Function;
import rankine.device.expr.Expr;
import rankine.hydro.internal.remap.pass.PassBuilder;
import rankine.hydro.internal.remap.pass.Tensor;
import rankine.hydro.internal.remap.pass.Trip;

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
  Tensor content(Function<Trip, Expr> field) {
    return pass.sum(pass.map(trip -> trip.get(volumes).times(field.apply(trip))));
  }

  /** Σ V_i Y_i / Σ V_i g_i. */
  Tensor mean(Tensor fields, Function<Trip, Expr> scale) {
    Tensor content = content(trip -> trip.get(fields));
    Tensor capacity = content(scale);
    return pass.map(trip -> trip.get(content).over(trip.get(capacity)));
  }

  /** With g = 1. */
  Tensor limit(Tensor fields, Tensor least, Tensor greatest) {
    return limit(fields, least, greatest, _ -> Expr.ONE);
  }

  Tensor limit(Tensor fields, Tensor least, Tensor greatest, Function<Trip, Expr> scale) {
    Tensor mean = mean(fields, scale);
    Tensor excess =
        pass.map(
            trip -> {
              Expr g = scale.apply(trip);
              return trip.get(fields)
                  .max(trip.get(least).times(g))
                  .min(trip.get(greatest).times(g))
                  .minus(trip.get(mean).times(g));
            });
    Tensor above = content(trip -> trip.get(excess).max(Expr.ZERO));
    Tensor below = content(trip -> trip.get(excess).negate().max(Expr.ZERO));
    return pass.map(
        trip -> {
          Expr up = trip.get(above);
          Expr down = trip.get(below);
          Expr own = Expr.ifLess(Expr.ZERO, trip.get(excess), up, down);
          return trip.get(excess)
              .fma(up.min(down).over(own.max(TINY)), trip.get(mean).times(scale.apply(trip)));
        });
  }
}
