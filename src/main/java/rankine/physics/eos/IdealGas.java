package rankine.physics.eos;

import java.util.List;
import rankine.device.expr.Expr;
import rankine.physics.EquationOfState;

/** The equation of state p = (γ - 1) ρ e, with a negative energy taken as zero. */
public record IdealGas() implements EquationOfState {
  @Override
  public String name() {
    return "ideal_gas";
  }

  @Override
  public List<Constant> constants() {
    return List.of(new Constant("gamma", 1, false));
  }

  @Override
  public Expr pressure(Expr density, Expr energy, Expr[] constants) {
    return perDensity(energy, constants[0]).times(density);
  }

  @Override
  public Expr soundSpeed(Expr density, Expr energy, Expr[] constants) {
    return perDensity(energy, constants[0]).times(constants[0]).sqrt();
  }

  @Override
  public Expr energy(Expr density, Expr pressure, Expr[] constants) {
    return pressure.over(constants[0].plus(-1).times(density));
  }

  @Override
  public Expr leastEnergy(Expr density, Expr[] constants) {
    return Expr.ZERO;
  }

  private static Expr perDensity(Expr energy, Expr gamma) {
    return gamma.plus(-1).times(energy.max(Expr.ZERO));
  }
}
