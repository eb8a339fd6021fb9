package rankine.physics.problems;

import rankine.physics.Problem;
import rankine.physics.Viscosity;

/** A vortex in which pressure balances the centrifugal force. */
public record Gresho() implements Problem {
  @Override
  public String name() {
    return "Gresho vortex";
  }

  @Override
  public double gamma(double[] x) {
    return 5.0 / 3;
  }

  @Override
  public double density(double[] x) {
    return 1;
  }

  @Override
  public double pressure(double[] x) {
    double r = radius(x);
    if (r < 0.2) {
      return 5 + 12.5 * r * r;
    }
    return r < 0.4
        ? 9 + 12.5 * r * r - 20 * r + 4 * StrictMath.log(r / 0.2)
        : 3 + 4 * StrictMath.log(2);
  }

  @Override
  public double velocity(double[] x, int component) {
    double r = radius(x);
    double spin = r < 0.2 ? 5 : r < 0.4 ? 2 / r - 5 : 0;
    return component == 0 ? spin * x[1] : component == 1 ? -spin * x[0] : 0;
  }

  private static double radius(double[] x) {
    return Math.sqrt(x[0] * x[0] + x[1] * x[1]);
  }

  @Override
  public Viscosity viscosity() {
    return Viscosity.NONE;
  }

  @Override
  public boolean isSteady() {
    return true;
  }
}
