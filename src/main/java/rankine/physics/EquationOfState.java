package rankine.physics;

import java.util.List;
import rankine.device.expr.Expr;

/**
 * A law of pressure, written once for all devices and for the host. Its constants come as an array,
 * in the order of {@link #constants}. A new law goes into {@link #ALL}.
 */
public interface EquationOfState {
  EquationOfState IDEAL_GAS = new IdealGas();
  List<EquationOfState> ALL = List.of(IDEAL_GAS, new StiffenedGas());

  /** A constant by its key in a case file, and the value that it must lie above. */
  record Constant(String key, double bound, boolean mayEqualBound) {}

  /** Its name in a case file. */
  String name();

  /** At least one. */
  List<Constant> constants();

  Expr pressure(Expr density, Expr energy, Expr[] constants);

  Expr soundSpeed(Expr density, Expr energy, Expr[] constants);

  /** The specific internal energy that gives a pressure. */
  Expr energy(Expr density, Expr pressure, Expr[] constants);

  /** The specific internal energy below which the law does not hold. */
  Expr leastEnergy(Expr density, Expr[] constants);
}
