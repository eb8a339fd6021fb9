package rankine.physics.viscosity;

import rankine.device.expr.Expr;
import rankine.device.expr.Matrix;

/**
 * The viscous stress at a point, as ρ × factor × tensor.
 *
 * @param kinematic the μ / ρ that limits the time step
 * @param hoop the tensor's entry about the axis of a symmetry
 */
public record ViscousStress(Expr kinematic, Expr factor, Matrix tensor, Expr hoop) {
  public static ViscousStress none(int dimension) {
    return new ViscousStress(
        Expr.ZERO, Expr.ZERO, Matrix.of(dimension, (_, _) -> Expr.ZERO), Expr.ZERO);
  }
}
