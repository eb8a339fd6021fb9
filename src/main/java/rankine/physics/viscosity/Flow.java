package rankine.physics.viscosity;

import rankine.device.expr.Expr;
import rankine.device.expr.Matrix;
import rankine.device.kernel.PointField;
import rankine.device.kernel.PointFunctionBuilder;
import rankine.device.kernel.StateFields;

/**
 * What a viscosity reads at a point.
 *
 * @param inverse J⁻¹
 * @param inverseLength 1 / h_min
 * @param stretching v_r / r under a symmetry
 * @param hoops the directions in which the symmetry's solid turns
 * @param degree the kinematic one, k
 */
public record Flow(
    PointFunctionBuilder point,
    Matrix inverse,
    Expr inverseLength,
    Expr soundSpeed,
    Expr stretching,
    int hoops,
    int degree) {
  /** A continuous field's derivatives along the reference axes. */
  public static Matrix gradient(PointFunctionBuilder point, PointField field) {
    return Matrix.of(point.dimension(), (c, axis) -> point.gradient(field, c, axis));
  }

  Matrix velocityGradient() {
    Matrix reference = gradient(point, StateFields.VELOCITY);
    return Matrix.of(inverse.size(), (i, j) -> Expr.dot(reference.rows()[i], inverse.column(j)));
  }

  static Matrix symmetricPart(Matrix m) {
    return Matrix.symmetric(
        m.size(), (i, j) -> i == j ? m.at(i, i) : m.at(i, j).plus(m.at(j, i)).times(0.5));
  }
}
