package rankine.physics.exact;

import rankine.physics.Problem;

/**
 * The exact flow when a membrane breaks between gas at rest on its left and gas at lower pressure
 * on its right: a rarefaction, a contact and a shock.
 */
public final class SodSolution {
  private static final double MEMBRANE = 0.5;

  private final double gamma;
  private final double leftDensity;
  private final double leftPressure;
  private final double rightDensity;
  private final double rightPressure;
  private final double leftSound;

  /** Between the rarefaction and the shock. */
  private final double middlePressure;

  public SodSolution(Problem problem) {
    double[] left = {MEMBRANE / 2};
    double[] right = {MEMBRANE * 2};
    gamma = problem.gamma(left);
    leftDensity = problem.density(left);
    leftPressure = problem.pressure(left);
    rightDensity = problem.density(right);
    rightPressure = problem.pressure(right);
    leftSound = Math.sqrt(gamma * leftPressure / leftDensity);
    double low = rightPressure;
    double high = leftPressure;
    for (int halving = 0; halving < 60; halving++) {
      double middle = (low + high) / 2;
      if (speedBehindShock(middle) > speedBehindRarefaction(middle)) {
        high = middle;
      } else {
        low = middle;
      }
    }
    middlePressure = low;
  }

  private double speedBehindRarefaction(double pressure) {
    return 2
        * leftSound
        / (gamma - 1)
        * (1 - Math.pow(pressure / leftPressure, (gamma - 1) / (2 * gamma)));
  }

  private double speedBehindShock(double pressure) {
    return (pressure - rightPressure) / massFlux(pressure);
  }

  private double massFlux(double pressure) {
    return Math.sqrt(rightDensity * ((gamma + 1) * pressure + (gamma - 1) * rightPressure) / 2);
  }

  public double density(double x, double time) {
    double speed = (x - MEMBRANE) / time;
    double contact = speedBehindShock(middlePressure);
    double shock = massFlux(middlePressure) / rightDensity;
    if (speed < -leftSound) {
      return leftDensity;
    }
    if (speed < contact) {
      double velocity = Math.min(contact, 2 * (leftSound + speed) / (gamma + 1));
      return leftDensity * Math.pow(1 - (gamma - 1) * velocity / (2 * leftSound), 2 / (gamma - 1));
    }
    return speed < shock ? rightDensity * shock / (shock - contact) : rightDensity;
  }
}
