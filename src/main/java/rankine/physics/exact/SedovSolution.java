package rankine.physics.exact;

import rankine.physics.Sedov;

/**
 * The exact self-similar blast wave in a planar, cylindrical or spherical geometry, in gas of unit
 * density (Sedov, 1959). It is parametrised by s, which runs from 0 at the centre to 1 at the
 * shock: radius, density and pressure are products of powers of four linear functions of s.
 */
public final class SedovSolution {
  private static final double GAMMA = Sedov.GAMMA;
  private static final double COMPRESSION = (GAMMA + 1) / (GAMMA - 1);

  private final int dimension;
  private final double energy;

  /** The four linear functions are 1 + slope (s - 1). */
  private final double[] slopes;

  private final double[] radiusPowers;
  private final double[] densityPowers;
  private final double[] pressurePowers;
  private final double energyIntegral;

  public SedovSolution(Sedov problem, int dimension) {
    this.dimension = dimension;
    energy = problem.blastEnergy();
    double d = dimension;
    double mixed = 2 + d * (GAMMA - 1);
    double first = (GAMMA - 1) / (2 * GAMMA);
    slopes =
        new double[] {
          first, 1, -first * 2 * mixed / ((d + 2) * (GAMMA + 1) - 2 * mixed), -1 / GAMMA
        };
    double a0 = 2 / (d + 2);
    double a2 = -(GAMMA - 1) / (2 * (GAMMA - 1) + d);
    double a1 = (d + 2) * GAMMA / mixed * (2 * d * (2 - GAMMA) / (GAMMA * (d + 2) * (d + 2)) - a2);
    double a4 = (d + 2) * a1 / (2 - GAMMA);
    double a5 = -2 / (2 - GAMMA);
    radiusPowers = new double[] {-a0, -a2, -a1, 0};
    densityPowers = new double[] {0, d / (2 * (GAMMA - 1) + d), a4, a5};
    pressurePowers = new double[] {a0 * d, 0, a4 - 2 * a1, 1 + a5};
    energyIntegral = integrateEnergy();
  }

  private double factor(int k, double s) {
    return (1 - slopes[k]) + slopes[k] * s;
  }

  private double product(double[] powers, double s) {
    double logarithm = 0;
    for (int k = 0; k < powers.length; k++) {
      logarithm += powers[k] * Math.log(factor(k, s));
    }
    return Math.exp(logarithm);
  }

  /** d ln radius / d ln s. */
  private double radiusSlope(double s) {
    double slope = 0;
    for (int k = 0; k < slopes.length; k++) {
      slope += radiusPowers[k] * slopes[k] * s / factor(k, s);
    }
    return slope;
  }

  /** α in E = α R^(d+2) / t², by Simpson's rule in ln s. */
  private double integrateEnergy() {
    int intervals = 40_000;
    double step = 200.0 / intervals;
    double sum = 0;
    for (int i = 0; i <= intervals; i++) {
      double s = Math.exp(-i * step);
      double radius = product(radiusPowers, s);
      double speed = factor(0, s) * radius;
      double perVolume = product(densityPowers, s) * speed * speed + product(pressurePowers, s);
      double weight = i == 0 || i == intervals ? 1 : 2 + 2 * (i % 2);
      sum += weight * perVolume * Math.pow(radius, dimension) * radiusSlope(s);
    }
    double sphere = dimension == 1 ? 2 : 2 * Math.PI * (dimension - 1);
    return sphere * 8 / ((dimension + 2) * (dimension + 2) * (GAMMA * GAMMA - 1)) * sum * step / 3;
  }

  public double shockRadius(double time) {
    return Math.pow(energy * time * time / energyIntegral, 1.0 / (dimension + 2));
  }

  /** The time at which the shock reaches a radius. */
  public double arrivalTime(double radius) {
    return Math.sqrt(energyIntegral * Math.pow(radius, dimension + 2) / energy);
  }

  public double density(double radius, double time) {
    double fraction = radius / shockRadius(time);
    if (!(fraction < 1)) {
      return 1;
    }
    if (fraction < 1e-20) {
      return 0;
    }
    // Newton's method in ln s, in which ln radius is nearly a straight line.
    double s = Math.pow(fraction, 1 / radiusPowers[1]);
    for (int step = 0; step < 30; step++) {
      double change = Math.log(fraction / product(radiusPowers, s)) / radiusSlope(s);
      s = Math.min(1, s * Math.exp(change));
      if (Math.abs(change) < 1e-9) {
        break;
      }
    }
    return COMPRESSION * product(densityPowers, s);
  }
}
