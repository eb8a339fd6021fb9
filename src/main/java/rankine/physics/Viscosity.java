package rankine.physics;

import rankine.device.expr.Expr;

/** The artificial viscosity, which acts along the direction of strongest compression. */
public enum Viscosity {
  NONE,
  STANDARD,
  /** The linear term fades where the flow turns without compressing. */
  VORTICITY_LIMITED;

  /** Half the width of the smooth switch that turns the linear term off in expansion. */
  private static final double SWITCH = 1e-12;

  /**
   * μ / ρ = 2 h² |λ| + ½ h c Ψ (1 - smoothstep λ).
   *
   * @param length h, the zone's length along the compression
   * @param compression λ, the strain rate's smallest eigenvalue
   * @param timeScale the unit of time in which the switch is measured
   */
  Expr kinematic(
      Expr length, Expr compression, Expr timeScale, Expr soundSpeed, Matrix velocityGradient) {
    Expr y =
        compression.times(timeScale).fma(0.5 / SWITCH, Expr.of(-0.5)).max(Expr.ZERO).min(Expr.ONE);
    Expr halfSwitch = y.squared().fma(y.plus(-1.5), Expr.of(0.5));
    Expr linear = soundSpeed.times(halfSwitch);
    if (this == VORTICITY_LIMITED) {
      Expr norm = velocityGradient.normSquared().sqrt();
      linear =
          linear.times(
              Expr.ifLess(Expr.ZERO, norm, velocityGradient.trace().abs().over(norm), Expr.ONE));
    }
    return length.times(length.times(2).fma(compression.abs(), linear));
  }
}
