package rankine.physics.problems;

import rankine.physics.Problem;
import rankine.physics.Viscosity;

/** Heavy gas above light gas, under gravity. */
public record RayleighTaylor() implements Problem {
  @Override
  public String name() {
    return "Rayleigh-Taylor instability";
  }

  @Override
  public double gamma(double[] x) {
    return 5.0 / 3;
  }

  @Override
  public double density(double[] x) {
    return x[1] >= 0 ? 2 : 1;
  }

  @Override
  public double pressure(double[] x) {
    return 6 - density(x) * x[1];
  }

  @Override
  public double velocity(double[] x, int component) {
    return component == 1
        ? 0.02 * StrictMath.exp(-2 * Math.PI * x[1] * x[1]) * StrictMath.cos(2 * Math.PI * x[0])
        : 0;
  }

  @Override
  public Viscosity viscosity() {
    return Viscosity.VORTICITY_LIMITED;
  }

  @Override
  public double gravity(int component) {
    return component == 1 ? -1 : 0;
  }
}
