package rankine.physics.eos;

import java.util.List;
import rankine.device.expr.Expr;
import rankine.physics.EquationOfState;

/**
 * A solid whose shocks run at c0 + s u. With η = 1 - ρ0/ρ, p = ρ0 c0² η (1 - Γ0 η/2) / (1 - s η)² +
 * Γ0 ρ0 e in compression, and c0² (ρ - ρ0) + Γ0 ρ0 e in tension. From s η = 1 on it has no
 * pressure.
 */
public record MieGruneisen() implements EquationOfState {
  @Override
  public String name() {
    return "mie_gruneisen";
  }

  @Override
  public List<Constant> constants() {
    return List.of(
        new Constant("rho0", 0, false),
        new Constant("c0", 0, false),
        new Constant("s", 0, true),
        new Constant("gamma0", 0, true));
  }

  @Override
  public Expr pressure(Expr density, Expr energy, Expr[] constants) {
    return constants[3].times(constants[0]).fma(energy, cold(density, constants));
  }

  private static Expr cold(Expr density, Expr[] constants) {
    Expr excess = density.minus(constants[0]);
    Expr strain = excess.over(density);
    Expr room = Expr.ONE.minus(constants[2].times(strain));
    Expr compressed =
        constants[0]
            .times(strain)
            .times(constants[3].times(-0.5).fma(strain, Expr.ONE))
            .over(Expr.ifLess(Expr.ZERO, room, room.squared(), Expr.of(Double.NaN)));
    return constants[1].squared().times(Expr.ifLess(excess, Expr.ZERO, excess, compressed));
  }

  @Override
  public Expr soundSpeed(Expr density, Expr energy, Expr[] constants) {
    return EquationOfState.soundSpeedOf(pressure(density, energy, constants), density, energy);
  }

  @Override
  public Expr energy(Expr density, Expr pressure, Expr[] constants) {
    Expr thermal = pressure.minus(cold(density, constants));
    return Expr.ifLess(
        thermal.abs(),
        Expr.of(Double.MIN_NORMAL),
        Expr.ZERO,
        thermal.over(constants[3].times(constants[0])));
  }

  @Override
  public Expr leastEnergy(Expr density, Expr[] constants) {
    return Expr.of(Double.NEGATIVE_INFINITY);
  }
}
