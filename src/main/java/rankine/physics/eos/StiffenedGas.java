package rankine.physics.eos;

import java.util.List;
import rankine.device.expr.Expr;
import rankine.physics.EquationOfState;

/** p = (γ - 1) ρ e - γ p∞, and no less than -p∞, where the speed of sound reaches zero. */
public record StiffenedGas() implements EquationOfState {
  @Override
  public String name() {
    return "stiffened_gas";
  }

  @Override
  public List<Constant> constants() {
    return List.of(new Constant("gamma", 1, false), new Constant("p_inf", 0, true));
  }

  @Override
  public Expr pressure(Expr density, Expr energy, Expr[] constants) {
    return perDensity(density, energy, constants).times(density).minus(constants[1]);
  }

  @Override
  public Expr soundSpeed(Expr density, Expr energy, Expr[] constants) {
    return perDensity(density, energy, constants).times(constants[0]).sqrt();
  }

  @Override
  public Expr energy(Expr density, Expr pressure, Expr[] constants) {
    return constants[0].fma(constants[1], pressure).over(constants[0].plus(-1).times(density));
  }

  @Override
  public Expr leastEnergy(Expr density, Expr[] constants) {
    return constants[1].over(density.max(Expr.of(Double.MIN_NORMAL)));
  }

  /** (p + p∞) / ρ. */
  private Expr perDensity(Expr density, Expr energy, Expr[] constants) {
    return constants[0]
        .plus(-1)
        .times(energy.minus(leastEnergy(density, constants)).max(Expr.ZERO));
  }
}
