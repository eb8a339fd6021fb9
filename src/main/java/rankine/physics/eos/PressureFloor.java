package rankine.physics.eos;

import java.util.List;
import java.util.stream.Stream;
import rankine.device.expr.Expr;
import rankine.physics.EquationOfState;

/**
 * A law whose pressure stays at or above one more constant. The speed of sound stays the law's own,
 * so that the step is short enough for a point that leaves the floor.
 */
public record PressureFloor(EquationOfState law) implements EquationOfState {
  /** The floor's key in a case file. */
  public static final String KEY = "min_pressure";

  @Override
  public String name() {
    return law.name();
  }

  @Override
  public List<Constant> constants() {
    return Stream.concat(
            law.constants().stream(), Stream.of(new Constant(KEY, Double.NEGATIVE_INFINITY, false)))
        .toList();
  }

  private Expr floor(Expr[] constants) {
    return constants[law.constants().size()];
  }

  @Override
  public Expr pressure(Expr density, Expr energy, Expr[] constants) {
    return law.pressure(density, energy, constants).max(floor(constants));
  }

  @Override
  public Expr soundSpeed(Expr density, Expr energy, Expr[] constants) {
    return law.soundSpeed(density, energy, constants);
  }

  @Override
  public Expr energy(Expr density, Expr pressure, Expr[] constants) {
    return Expr.ifLess(
        pressure, floor(constants), Expr.of(Double.NaN), law.energy(density, pressure, constants));
  }

  @Override
  public Expr leastEnergy(Expr density, Expr[] constants) {
    return law.leastEnergy(density, constants);
  }
}
