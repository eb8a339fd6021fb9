package rankine.physics;

import java.util.Arrays;
import java.util.List;
import rankine.device.expr.Expr;
import rankine.device.expr.Program;

/** An equation of state with its constants, evaluated on the host. */
public final class Material {
  private final EquationOfState law;
  private final double[] constants;
  private final Program pressure;
  private final Program energy;
  private final Program leastEnergy;

  public Material(EquationOfState law, double... constants) {
    this.law = law;
    this.constants = constants.clone();
    Expr[] values = Arrays.stream(constants).mapToObj(Expr::of).toArray(Expr[]::new);
    pressure = Program.of(List.of(law.pressure(Expr.input(0), Expr.input(1), values)));
    energy = Program.of(List.of(law.energy(Expr.input(0), Expr.input(1), values)));
    leastEnergy = Program.of(List.of(law.leastEnergy(Expr.input(0), values)));
  }

  public EquationOfState law() {
    return law;
  }

  double constant(int number) {
    return constants[number];
  }

  public double pressure(double density, double specificEnergy) {
    return pressure.evaluate(density, specificEnergy)[0];
  }

  public double energy(double density, double atPressure) {
    return energy.evaluate(density, atPressure)[0];
  }

  public double leastEnergy(double density) {
    return leastEnergy.evaluate(density)[0];
  }
}
