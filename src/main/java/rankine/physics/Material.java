package rankine.physics;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rankine.device.expr.Expr;
import rankine.device.expr.Program;

/** An equation of state with its constants, evaluated on the host. */
public final class Material {
  private final EquationOfState law;
  private final double[] constants;

  /** Made on first use. Threads that race for it make equal ones. */
  private @Nullable Programs programs;

  private record Programs(Program pressure, Program energy, Program leastEnergy) {}

  /** Takes the constants in the order of {@link EquationOfState#constants}. */
  public Material(EquationOfState law, double... constants) {
    this.law = law;
    this.constants = constants.clone();
  }

  private Programs programs() {
    Programs known = programs;
    if (known == null) {
      Expr[] values = Arrays.stream(constants).mapToObj(Expr::of).toArray(Expr[]::new);
      known =
          new Programs(
              Program.of(List.of(law.pressure(Expr.input(0), Expr.input(1), values))),
              Program.of(List.of(law.energy(Expr.input(0), Expr.input(1), values))),
              Program.of(List.of(law.leastEnergy(Expr.input(0), values))));
      programs = known;
    }
    return known;
  }

  public EquationOfState law() {
    return law;
  }

  /** In the order of {@link EquationOfState#constants}. */
  public List<Double> constants() {
    return Arrays.stream(constants).boxed().toList();
  }

  double constant(int number) {
    return constants[number];
  }

  /** Whether the other has the same law and the same constants. */
  public boolean isLike(Material other) {
    return law.equals(other.law) && Arrays.equals(constants, other.constants);
  }

  public double pressure(double density, double specificEnergy) {
    return programs().pressure().evaluate(density, specificEnergy)[0];
  }

  /** The specific internal energy that gives a pressure. */
  public double energy(double density, double atPressure) {
    return programs().energy().evaluate(density, atPressure)[0];
  }

  /** The specific internal energy below which the law does not hold. */
  public double leastEnergy(double density) {
    return programs().leastEnergy().evaluate(density)[0];
  }
}
