package rankine.physics.problems;

import rankine.physics.Problem;

/** A shock that runs into two materials side by side, and rolls them up. */
public record TriplePoint() implements Problem {
  @Override
  public String name() {
    return "triple point";
  }

  @Override
  public double gamma(double[] x) {
    return x[0] > 1 && x[1] <= 1.5 ? 1.4 : 1.5;
  }

  @Override
  public double density(double[] x) {
    boolean light = x.length == 2 ? x[1] > 1.5 : (x[1] - 1.5) * (x[2] - 1.5) > 0;
    return x[0] > 1 && light ? 0.125 : 1;
  }

  @Override
  public double pressure(double[] x) {
    return x[0] > 1 ? 0.1 : 1;
  }
}
