package rankine.physics;

import rankine.device.expr.Expr;
import rankine.device.kernel.PointField;

/**
 * A number that each quadrature point carries through a run, and that does not act on the flow. It
 * is stepped on the device, checkpointed and written without further code. The class path lists
 * such fields in {@code META-INF/services/rankine.physics.PointVariable}, and a case names them in
 * {@code [output] fields}.
 */
public interface PointVariable {
  /**
   * A point at the end of a step.
   *
   * @param energy the specific internal energy
   * @param elapsed the step's length, which is 0 for the first state
   */
  record Point(Expr density, Expr energy, Expr pressure, Expr time, Expr elapsed) {}

  /** Its name in cases, checkpoints and output: lower-case letters, digits and _. */
  String name();

  /** Its value after a step. The first state gets it from a value of zero. */
  Expr update(Expr before, Point point);

  /**
   * Whether it may stay at its point while a remap moves the material away. If not, a remap is
   * refused.
   */
  default boolean staysInRemap() {
    return false;
  }

  /**
   * Where the point function reads so many variables. They share one array, as a kernel can have
   * only a few.
   */
  static PointField before(int count) {
    return PointField.perPoint("variables", count);
  }

  /** Where the point function writes their next values. */
  static PointField after(int count) {
    return PointField.perPoint("next variables", count);
  }
}
