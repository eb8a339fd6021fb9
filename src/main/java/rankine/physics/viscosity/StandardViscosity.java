package rankine.physics.viscosity;

import rankine.device.expr.Expr;
import rankine.device.expr.Matrix;
import rankine.device.kernel.PointFunctionBuilder;
import rankine.device.kernel.StateFields;

/**
 * Laghos's viscosity: μ / ρ = 2 h² |λ| + ½ h c Ψ (1 - smoothstep λ), with the strain rate's least
 * eigenvalue λ.
 */
public final class StandardViscosity {
  /** Half the width of the smooth switch that turns the linear term off in expansion. */
  private static final double SWITCH = 1e-12;

  private StandardViscosity() {}

  /**
   * The stress μ ε.
   *
   * @param sparesVortices whether Ψ is |div v| / ‖∇v‖, and not 1
   * @param timeScale the unit of time in which the switch is measured
   */
  public static ViscousStress at(Flow flow, boolean sparesVortices, Expr timeScale) {
    Matrix velocityGradient = flow.velocityGradient();
    Matrix strainRate = Flow.symmetricPart(velocityGradient);
    Eigenpair compression = Eigenpair.smallest(strainRate);
    Expr length = lengthAlong(flow.point(), compression.vector());
    Expr y =
        compression
            .value()
            .times(timeScale)
            .fma(0.5 / SWITCH, Expr.of(-0.5))
            .max(Expr.ZERO)
            .min(Expr.ONE);
    Expr linear = flow.soundSpeed().times(y.squared().fma(y.plus(-1.5), Expr.of(0.5)));
    if (sparesVortices) {
      Expr norm = velocityGradient.normSquared().sqrt();
      linear =
          linear.times(
              Expr.ifLess(Expr.ZERO, norm, velocityGradient.trace().abs().over(norm), Expr.ONE));
    }
    Expr kinematic = length.times(length.times(2).fma(compression.value().abs(), linear));
    return new ViscousStress(kinematic, kinematic, strainRate, flow.stretching());
  }

  /** h = h0 |J J0⁻¹ s| / |s|. Forming J0 again costs less than loading its inverse. */
  private static Expr lengthAlong(PointFunctionBuilder point, Expr[] direction) {
    Matrix jacobian = Flow.gradient(point, StateFields.POSITION);
    Matrix initial = Flow.gradient(point, StateFields.INITIAL_POSITION);
    Expr[] stretched = jacobian.times(initial.adjugate().times(direction));
    Expr scale = initial.determinant().squared().times(Expr.dot(direction, direction));
    return Expr.dot(stretched, stretched).over(scale).sqrt().times(point.value(StateFields.LENGTH));
  }
}
