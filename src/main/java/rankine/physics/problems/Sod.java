package rankine.physics.problems;

import rankine.physics.Problem;

/** A shock tube with its membrane at x = 0.5. */
public record Sod() implements Problem {
  @Override
  public String name() {
    return "Sod shock tube";
  }

  @Override
  public double gamma(double[] x) {
    return 1.4;
  }

  @Override
  public double density(double[] x) {
    return x[0] < 0.5 ? 1 : 0.1;
  }

  @Override
  public double pressure(double[] x) {
    return density(x);
  }

  @Override
  public boolean existsIn(int dimension) {
    return true;
  }
}
