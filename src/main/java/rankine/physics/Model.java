package rankine.physics;

import rankine.device.expr.Expr;

/**
 * The physics of a run, whether it is built in or comes from a case file. It has no initial state:
 * that comes with a {@link Problem}, or with a {@code Scenario}.
 */
public interface Model {
  /** For messages and the headings of pictures. */
  String name();

  /** All equations of state that any zone has. The kernels are compiled for them. */
  default ZoneLaws laws() {
    return ZoneLaws.IDEAL_GAS;
  }

  /** The artificial viscosity. */
  default Viscosity viscosity() {
    return Viscosity.STANDARD;
  }

  /** What the mesh stands for. */
  default Symmetry symmetry() {
    return Symmetry.PLANAR;
  }

  /** A constant acceleration. */
  default double gravity(int component) {
    return 0;
  }

  /** The energy added per volume and time at the current position. */
  default Expr energySource(Expr[] x) {
    return Expr.ZERO;
  }
}
