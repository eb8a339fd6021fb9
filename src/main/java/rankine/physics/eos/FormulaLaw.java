package rankine.physics.eos;

import java.util.List;
import java.util.function.BinaryOperator;
import rankine.device.expr.Expr;
import rankine.physics.EquationOfState;
import rankine.physics.Material;

/**
 * A law that is given by its pressure alone.
 *
 * @param formula of the density and the specific internal energy
 */
public record FormulaLaw(BinaryOperator<Expr> formula) implements EquationOfState {
  /** The {@link #name} of all such laws. */
  public static final String NAME = "formula";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Constant> constants() {
    return List.of();
  }

  @Override
  public Expr pressure(Expr density, Expr energy, Expr[] constants) {
    return formula.apply(density, energy);
  }

  /** No number where the pressure is not finite, so that such a step is never accepted. */
  @Override
  public Expr soundSpeed(Expr density, Expr energy, Expr[] constants) {
    Expr pressure = formula.apply(density, energy);
    return Expr.ifLess(
        pressure.abs(),
        Expr.of(Double.POSITIVE_INFINITY),
        EquationOfState.soundSpeedOf(pressure, density, energy),
        Expr.of(Double.NaN));
  }

  /** Only a first guess: {@link Material#energy} searches on from it. */
  @Override
  public Expr energy(Expr density, Expr pressure, Expr[] constants) {
    return pressure.over(density);
  }

  @Override
  public Expr leastEnergy(Expr density, Expr[] constants) {
    return Expr.of(Double.NEGATIVE_INFINITY);
  }
}
