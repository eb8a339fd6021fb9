package rankine.physics;

import rankine.device.expr.Expr;

/** The physics of a run, whether it is built in or comes from a case file. */
public interface Model {
  String name();

  default ZoneLaws laws() {
    return ZoneLaws.IDEAL_GAS;
  }

  default Viscosity viscosity() {
    return Viscosity.STANDARD;
  }

  default double gravity(int component) {
    return 0;
  }

  /** The energy added per volume and time at the current position. */
  default Expr energySource(Expr[] x) {
    return Expr.ZERO;
  }
}
