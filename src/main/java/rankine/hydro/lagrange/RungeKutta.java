package rankine.hydro.lagrange;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import rankine.hydro.State;
import rankine.linalg.Vector;

/** An explicit Runge-Kutta scheme from its tableau. */
public final class RungeKutta implements Integrator {
  private final LagrangianOperator operator;
  private final double[][] tableau;

  /** The time of each stage after the first, as a share of the step. */
  private final double[] shares;

  /**
   * Each stage's velocity, which is the rate of its position. The first is that of the step's
   * start.
   */
  private final List<Vector> velocities = new ArrayList<>();

  private final List<Vector> accelerations = new ArrayList<>();
  private final List<Vector> energyRates = new ArrayList<>();

  public RungeKutta(LagrangianOperator operator, double[][] tableau) {
    this.operator = operator;
    this.tableau = tableau;
    shares = Arrays.stream(tableau).mapToDouble(row -> Arrays.stream(row).sum()).toArray();
    Vector nodal = operator.discretisation().initialPosition();
    for (int stage = 0; stage < tableau.length; stage++) {
      velocities.add(stage == 0 ? nodal : nodal.layout().vector());
      accelerations.add(nodal.layout().vector());
      energyRates.add(operator.discretisation().moments().layout().vector());
    }
  }

  @Override
  public void step(State from, double dt, State to) {
    velocities.set(0, from.velocity());
    for (int stage = 0; stage < tableau.length; stage++) {
      State at = stage == 0 ? from : new State(to.position(), velocities.get(stage), to.energy());
      double share = stage == 0 ? 0 : shares[stage - 1];
      if (stage > 0) {
        operator.updateStage(at, share);
      }
      operator.rate(at, share, accelerations.get(stage), energyRates.get(stage));
      operator.countWork(dt * tableau[tableau.length - 1][stage], at.velocity());
      Vector next = stage + 1 < tableau.length ? velocities.get(stage + 1) : to.velocity();
      to.position().combine(from.position(), dt, tableau[stage], velocities);
      next.combine(from.velocity(), dt, tableau[stage], accelerations);
      to.energy().combine(from.energy(), dt, tableau[stage], energyRates);
    }
  }

  @Override
  public Vector scratch() {
    return accelerations.getFirst();
  }
}
