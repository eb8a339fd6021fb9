package rankine.physics;

import rankine.device.expr.Expr;

/** The equation of state p = (γ - 1) ρ e, with a negative energy taken as zero. */
record IdealGas(Expr gamma) {
  Expr pressure(Expr density, Expr energy) {
    return perDensity(energy).times(density);
  }

  Expr soundSpeed(Expr energy) {
    return perDensity(energy).times(gamma).sqrt();
  }

  private Expr perDensity(Expr energy) {
    return gamma.plus(-1).times(energy.max(Expr.ZERO));
  }
}
