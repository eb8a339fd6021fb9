package rankine.hydro.remap;

import java.util.Arrays;
import rankine.device.expr.Expr;
import rankine.device.expr.Matrix;
import rankine.physics.Symmetry;

/**
 * The mesh at a point, as it moves with the velocity u in pseudo-time. With A = det J J⁻¹ and the
 * symmetry's weight W(r), which is 1 on a planar mesh, and without the quadrature's weight:
 *
 * @param tangents J by columns; on a face, without the column across it
 * @param radius r, if W depends on it
 */
record Motion(Symmetry symmetry, Expr[][] tangents, Expr radius) {
  /** At the pseudo-time τ later, given u and its derivatives by axis. */
  Motion after(double time, Expr[] u, Expr[][] gradients) {
    Expr[][] moved = new Expr[tangents.length][];
    Arrays.setAll(
        moved,
        a -> Expr.vector(gradients[a].length, c -> gradients[a][c].fma(time, tangents[a][c])));
    return new Motion(
        symmetry,
        moved,
        symmetry == Symmetry.PLANAR ? radius : u[symmetry.radialAxis()].fma(time, radius));
  }

  /** A row of A, which needs only the other axes' tangents. */
  Expr[] normal(int axis) {
    return Expr.vector(tangents.length, c -> new Matrix(tangents).cofactor(axis, c));
  }

  Expr determinant() {
    return Expr.dot(normal(0), tangents[0]);
  }

  /** c r^n, which is W for the n of {@link Symmetry#hoops}. */
  private Expr weight(int power) {
    return radius.pow(power).times(symmetry.weight(new double[] {1, 1}));
  }

  /** V = W det J. */
  Expr volume() {
    return determinant().times(weight(symmetry.hoops()));
  }

  /** U_a = W (A u)_a, the volume that the surface ξ_a = constant sweeps. */
  Expr sweep(int axis, Expr[] u) {
    return Expr.dot(normal(axis), u).times(weight(symmetry.hoops()));
  }

  /** V' = W tr(A ∂u/∂ξ) + det J u_r dW/dr. */
  Expr growth(Expr[] u, Expr[][] gradients) {
    Expr planar =
        Expr.sum(Expr.vector(u.length, a -> Expr.dot(normal(a), gradients[a])))
            .times(weight(symmetry.hoops()));
    return symmetry == Symmetry.PLANAR
        ? planar
        : determinant()
            .times(u[symmetry.radialAxis()])
            .fma(weight(symmetry.hoops() - 1).times(symmetry.hoops()), planar);
  }
}
