package rankine.hydro;

import rankine.hydro.lagrange.Integrator;
import rankine.hydro.lagrange.LagrangianOperator;
import rankine.hydro.lagrange.Rk2Average;
import rankine.hydro.lagrange.RungeKutta;

/** The time integrators, by Laghos's numbers. */
public enum Scheme {
  /** Forward Euler, of first order. */
  EULER(1, 1),
  /** The explicit midpoint rule. */
  MIDPOINT(2, 2),
  /** Three stages, and strongly stable. */
  SHU_OSHER(3, 3),
  /** Runge and Kutta's, of fourth order. */
  CLASSICAL(4, 4),
  /** Eight stages, of sixth order. */
  VERNER(6, 6),
  /** Conserves total energy. */
  RK2_AVERAGE(7, 2);

  private final int number;
  private final int countedStages;

  Scheme(int number, int countedStages) {
    this.number = number;
    this.countedStages = countedStages;
  }

  /** The value of -s. */
  public int number() {
    return number;
  }

  /**
   * The largest CFL number that is known to be safe with viscosity at that kinematic degree;
   * infinite where the usual 0.5 is not known to fail.
   */
  public double stableCfl(int degree) {
    return this == RK2_AVERAGE && degree > 1 ? 0.9 / (degree + 1) : Double.POSITIVE_INFINITY;
  }

  /** The stages that the figures of merit credit to a step; Laghos counts 6 of Verner's 8. */
  int countedStages() {
    return countedStages;
  }

  /** How many rates the integrator holds at once. */
  int storedRates() {
    return this == RK2_AVERAGE ? 1 : tableau().length;
  }

  Integrator integrator(LagrangianOperator operator) {
    return this == RK2_AVERAGE ? new Rk2Average(operator) : new RungeKutta(operator, tableau());
  }

  /** The rows of a, from the second, and then b. */
  double[][] tableau() {
    return switch (this) {
      case EULER -> new double[][] {{1}};
      case MIDPOINT, RK2_AVERAGE -> new double[][] {{0.5}, {0, 1}};
      case SHU_OSHER -> new double[][] {{1}, {0.25, 0.25}, {1.0 / 6, 1.0 / 6, 2.0 / 3}};
      case CLASSICAL ->
          new double[][] {{0.5}, {0, 0.5}, {0, 0, 1}, {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6}};
      case VERNER -> verner();
    };
  }

  @SuppressWarnings("FloatingPointLiteralPrecision") // The published digits.
  private static double[][] verner() {
    return new double[][] {
      {0.06},
      {0.01923996296296296296, 0.07669337037037037037},
      {0.035975, 0, 0.107925},
      {1.318683415233148261, 0, -5.042058063628562225, 4.220674648395413965},
      {-41.87259166432751462, 0, 159.4325621631374918, -122.1192135650100309, 5.531743066200053768},
      {
        -54.43015693531650433,
        0,
        207.0672513650184644,
        -158.6108137845899992,
        6.991816585950242322,
        -0.01859723106220323398
      },
      {
        -54.66374178728197680,
        0,
        207.9528062553893735,
        -159.2889574744995072,
        7.018743740796944435,
        -0.01833878590504572306,
        -0.0005119484997882099078
      },
      {
        0.03438957868357036009,
        0,
        0,
        0.2582624555633503405,
        0.4209371189673537151,
        4.405396469669310170,
        -176.4831190242986576,
        172.3641334014150730
      }
    };
  }
}
