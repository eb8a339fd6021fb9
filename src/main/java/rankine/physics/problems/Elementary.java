package rankine.physics.problems;

import rankine.device.expr.Expr;

/** Elementary functions from plain arithmetic, so that every back end gives the same bits. */
public final class Elementary {
  /** Adding and subtracting this rounds to a whole number. */
  private static final double ROUNDER = 0x1.8p52;

  private Elementary() {}

  /** cos πx = sin π(1/2 - |r|), with r = x less the nearest even number. */
  public static Expr cosPi(Expr x) {
    Expr nearestHalf = x.fma(0.5, Expr.of(ROUNDER)).plus(-ROUNDER);
    Expr angle = nearestHalf.fma(-2, x).abs().fma(-Math.PI, Expr.of(Math.PI / 2));
    double[] taylor = new double[11];
    taylor[0] = 1;
    for (int n = 1; n < taylor.length; n++) {
      taylor[n] = -taylor[n - 1] / (2 * n * (2 * n + 1));
    }
    return angle.times(angle.squared().polynomial(taylor));
  }
}
