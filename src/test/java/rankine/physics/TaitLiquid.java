package rankine.physics;

import java.util.List;
import rankine.device.expr.Expr;

// example begins
/** p = b ((ρ / ρ0)^n - 1), whatever the energy. */
public record TaitLiquid() implements EquationOfState {
  @Override
  public String name() {
    return "tait";
  }

  @Override
  public List<Constant> constants() {
    return List.of(
        new Constant("rho0", 0, false), new Constant("b", 0, false), new Constant("n", 1, true));
  }

  @Override
  public Expr pressure(Expr density, Expr energy, Expr[] constants) {
    return density.over(constants[0]).pow(constants[2]).plus(-1).times(constants[1]);
  }

  @Override
  public Expr soundSpeed(Expr density, Expr energy, Expr[] constants) {
    return EquationOfState.soundSpeedOf(pressure(density, energy, constants), density, energy);
  }

  @Override
  public Expr energy(Expr density, Expr pressure, Expr[] constants) {
    return Expr.ZERO;
  }

  @Override
  public Expr leastEnergy(Expr density, Expr[] constants) {
    return Expr.ZERO;
  }
}
// example ends
