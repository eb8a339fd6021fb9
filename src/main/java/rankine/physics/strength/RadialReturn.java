package rankine.physics.strength;

import java.util.function.BinaryOperator;
import rankine.device.expr.Expr;

/**
 * Finds the plastic strain Δ that brings a trial stress q back to the yield surface: q - 3 G Δ =
 * Y(ε + Δ, Δ / τ), where τ is the time since the last accepted state.
 *
 * @param yieldStress Y, of the plastic strain and its rate
 * @param compliance 1 / 3G
 * @param strain ε
 * @param rate that of the last step
 */
record RadialReturn(
    BinaryOperator<Expr> yieldStress, Expr compliance, Expr strain, Expr rate, Expr elapsed) {
  /** The places of these two among the {@link Strength#VARIABLES}. */
  static final int STRAIN = 0;

  static final int RATE = 1;

  /**
   * The relief 3 G Δ, from 0 to q; no number if Y is none. A kernel has no loop, so the iterations
   * are few. They start from the last step's rate, which in steady flow is the answer.
   */
  Expr relief(Expr trial, int iterations) {
    Expr atRest = yieldStress.apply(strain, Expr.ZERO).max(Expr.ZERO);
    Expr excess = trial.minus(atRest);
    Expr relief = excess.max(Expr.ZERO);
    if (!rate.is(0)) {
      relief =
          Expr.ifLess(Expr.ZERO, rate, relief.min(rate.times(elapsed).over(compliance)), relief);
    }
    for (int iteration = 0; iteration < iterations; iteration++) {
      relief = improved(relief, atRest, excess).max(Expr.ZERO).min(trial);
    }
    return Expr.ifLess(excess, Expr.of(Double.MIN_NORMAL), Expr.ZERO, relief);
  }

  /**
   * Newton's method fails at ε = 0 and under a logarithm of the rate, where Y's slope has no bound.
   * So Y - Y(ε, 0) is taken as H x / (θ + (1 - θ) x) at x times the guess, with the guess's own
   * hardening H and slope θ H. That is exact for a linear Y, and leaves a quadratic equation.
   */
  private Expr improved(Expr guess, Expr atRest, Expr excess) {
    Expr gain = guess.times(compliance);
    Expr stress =
        yieldStress.apply(strain.plus(gain), gain.times(Expr.ONE.over(elapsed))).max(Expr.ZERO);
    Expr hardening = stress.minus(atRest);
    Expr share =
        stress.derivative(guess).times(guess).over(hardening).max(Expr.of(1e-6)).min(Expr.ONE);
    Expr rest = Expr.ONE.minus(share);
    Expr square = guess.times(rest);
    Expr linear = guess.fma(share, hardening).minus(excess.times(rest));
    Expr constant = excess.times(share);
    Expr root = square.times(constant).fma(4, linear.squared()).sqrt();
    Expr factor =
        Expr.ifLess(Expr.ZERO, linear, constant.times(2), root.minus(linear))
            .over(Expr.ifLess(Expr.ZERO, linear, linear.plus(root), square.times(2)));
    return Expr.ifLess(Expr.ZERO, hardening, guess.times(factor), excess.minus(hardening));
  }
}
