package rankine.physics.problems;

import rankine.device.expr.Expr;
import rankine.physics.Problem;
import rankine.physics.Viscosity;

/** A smooth vortex, which an energy source keeps steady in 2D. */
public record TaylorGreen() implements Problem {
  @Override
  public String name() {
    return "Taylor-Green vortex";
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
    double waves = cosPi(2 * x[0]) + cosPi(2 * x[1]);
    return x.length == 2 ? 1 + waves / 4 : 100 + ((cosPi(2 * x[2]) + 2) * waves - 2) / 16;
  }

  @Override
  public double velocity(double[] x, int component) {
    if (component == 2) {
      return 0;
    }
    double planar = StrictMath.sin(Math.PI * x[component]) * cosPi(x[1 - component]);
    return (component == 0 ? planar : -planar) * (x.length == 3 ? cosPi(x[2]) : 1);
  }

  private static double cosPi(double x) {
    return StrictMath.cos(Math.PI * x);
  }

  @Override
  public Viscosity viscosity() {
    return Viscosity.NONE;
  }

  /** (3π/8)(cos 3πx cos πy - cos πx cos 3πy), with cos 3a = 4 cos³ a - 3 cos a. */
  @Override
  public Expr energySource(Expr[] x) {
    if (x.length != 2) {
      return Expr.ZERO;
    }
    Expr cosX = Elementary.cosPi(x[0]);
    Expr cosY = Elementary.cosPi(x[1]);
    return cosX.times(cosY).times(cosX.squared().minus(cosY.squared())).times(1.5 * Math.PI);
  }

  @Override
  public boolean isSteady() {
    return true;
  }
}
