package rankine.physics;

import rankine.device.expr.Expr;
import rankine.device.expr.Matrix;

/** The artificial viscosity, which acts along the direction of strongest compression. */
public enum Viscosity {
  NONE,
  STANDARD,
  /** The linear term fades where the flow turns without compressing. */
  VORTICITY_LIMITED,
  /** Takes each zone's own length, and fades where the flow is smooth. */
  LIMITED;

  /** Half the width of the smooth switch that turns the linear term off in expansion. */
  private static final double SWITCH = 1e-12;

  /**
   * The {@link #LIMITED} μ / ρ = ψ h max(-λ, 0) (2 h + ½ c / ‖ε‖), with ψ = min(1, 16 jump / (max
   * |d| + 1e-3 k c / size))².
   *
   * @param roughness the zone's {@link rankine.device.kernel.RoughnessKernels#ROUGHNESS}
   */
  static Expr limited(
      Expr length,
      Expr compression,
      Expr soundSpeed,
      Matrix strainRate,
      Expr[] roughness,
      int degree) {
    Expr tiny = Expr.of(Double.MIN_NORMAL);
    Expr signal = soundSpeed.times(1e-3 * degree).fma(roughness[2], roughness[1]).max(tiny);
    Expr limiter = roughness[0].times(16).over(signal).min(Expr.ONE).squared();
    Expr squeeze = compression.negate().max(Expr.ZERO);
    // The norm is never below |λ|, unless its square has underflowed.
    Expr norm = strainRate.halfNormSquaredSymmetric().times(2).sqrt().max(squeeze).max(tiny);
    Expr linear = squeeze.over(norm).times(soundSpeed).times(0.5);
    return limiter.times(length).times(length.times(2).fma(squeeze, linear));
  }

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
