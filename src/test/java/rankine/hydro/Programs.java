package rankine.hydro;

import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.ZoneShape;
import rankine.fem.basis.Orders;
import rankine.hydro.mass.FastOperators;
import rankine.physics.Physics;
import rankine.physics.PointPhysics;
import rankine.physics.Problem;
import rankine.physics.Problems;
import rankine.physics.Viscosity;

/** Zone programs for the tests of kernels. */
public final class Programs {
  private Programs() {}

  /** A built-in problem's, with viscosity and with the fast solver's operators. */
  public static FieldProgram of(int problem, Orders orders, int dimension) {
    ZoneShape shape = orders.shape(dimension, orders.linePoints());
    Problem physics = Problems.numbered(problem, 1);
    Viscosity viscosity =
        physics.viscosity() == Viscosity.NONE ? Viscosity.STANDARD : physics.viscosity();
    return new FieldProgram(
        shape,
        new PointPhysics(
                Physics.of(physics, dimension).with(viscosity), orders.kinematic(), false, 0)
            .function(),
        FastOperators.kroneckers(shape));
  }
}
