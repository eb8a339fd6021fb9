package rankine.physics.problems;

import java.util.List;
import rankine.physics.Problem;

/**
 * Four constant states that meet at the centre of the unit square, slowed to rest at its walls.
 *
 * @param quadrants south-west, south-east, north-west and north-east
 */
public record Riemann(String name, List<Quadrant> quadrants) implements Problem {
  public static final Riemann CONFIGURATION_12 =
      new Riemann(
          "Riemann problem, configuration 12",
          List.of(
              new Quadrant(0.8, 1, 0, 0),
              new Quadrant(1, 1, 0, 0.7276),
              new Quadrant(1, 1, 0.7276, 0),
              new Quadrant(0.5313, 0.4, 0, 0)));

  public static final Riemann CONFIGURATION_6 =
      new Riemann(
          "Riemann problem, configuration 6",
          List.of(
              new Quadrant(1, 1, -0.75, 0.5),
              new Quadrant(3, 1, -0.75, -0.5),
              new Quadrant(2, 1, 0.75, 0.5),
              new Quadrant(1, 1, 0.75, -0.5)));

  /** Nodes lie on the dividing lines, and round-off must not decide their side. */
  private static final double DIVIDE = 0.5 - 1e-12;

  record Quadrant(double density, double pressure, double u, double v) {}

  private Quadrant at(double[] x) {
    return quadrants.get((x[0] >= DIVIDE ? 1 : 0) + (x[1] >= DIVIDE ? 2 : 0));
  }

  @Override
  public double gamma(double[] x) {
    return 1.4;
  }

  @Override
  public double density(double[] x) {
    return at(x).density();
  }

  @Override
  public double pressure(double[] x) {
    return at(x).pressure();
  }

  @Override
  public double velocity(double[] x, int component) {
    // The power 0.4, at a fifth of the cost of StrictMath.pow.
    double damping =
        StrictMath.exp(
            0.4 * StrictMath.log(Math.max(16 * x[0] * (1 - x[0]) * x[1] * (1 - x[1]), 0)));
    return damping * (component == 0 ? at(x).u() : component == 1 ? at(x).v() : 0);
  }
}
