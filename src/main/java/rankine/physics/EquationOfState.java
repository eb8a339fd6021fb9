package rankine.physics;

import java.util.List;
import java.util.SortedMap;
import rankine.device.expr.Expr;
import rankine.physics.eos.IdealGas;
import rankine.support.Services;

/**
 * A law of pressure, written once for all devices and for the host. Its constants come as an array,
 * in the order of {@link #constants}. A case can name any law that {@link #available} finds.
 */
public interface EquationOfState {
  EquationOfState IDEAL_GAS = new IdealGas();

  /**
   * The laws that the class path lists in {@code
   * META-INF/services/rankine.physics.EquationOfState}, by name. Each is a public class with a
   * public constructor without arguments.
   */
  static SortedMap<String, EquationOfState> available() {
    return Services.byName(EquationOfState.class, EquationOfState::name, "an equation of state");
  }

  /** A constant by its key in a case file, and the value that it must lie above. */
  record Constant(String key, double bound, boolean mayEqualBound) {}

  /** Its name in a case file. */
  String name();

  /** What a case must give. */
  List<Constant> constants();

  /** At a density and a specific internal energy. */
  Expr pressure(Expr density, Expr energy, Expr[] constants);

  /** At the same state. {@link #soundSpeedOf} derives it from the pressure. */
  Expr soundSpeed(Expr density, Expr energy, Expr[] constants);

  /** For a pressure that is built from these two: c² = ∂p/∂ρ + (p / ρ²) ∂p/∂e, and at least 0. */
  static Expr soundSpeedOf(Expr pressure, Expr density, Expr energy) {
    return pressure
        .over(density)
        .over(density)
        .fma(pressure.derivative(energy), pressure.derivative(density))
        .max(Expr.ZERO)
        .sqrt();
  }

  /** The specific internal energy that gives a pressure. */
  Expr energy(Expr density, Expr pressure, Expr[] constants);

  /** The specific internal energy below which the law does not hold. */
  Expr leastEnergy(Expr density, Expr[] constants);
}
