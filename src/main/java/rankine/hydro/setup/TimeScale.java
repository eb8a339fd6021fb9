package rankine.hydro.setup;

import rankine.device.kernel.StateFields;
import rankine.fem.assembly.SmoothnessIndicator;
import rankine.hydro.Scenario;
import rankine.hydro.State;
import rankine.hydro.lagrange.Discretisation;
import rankine.linalg.SmallMatrices;
import rankine.physics.PointPhysics;

/**
 * The shortest time in which anything can cross a zone at t = 0. It stands in for the unit of time
 * in a case, and so it depends on nothing that a restart may change.
 */
final class TimeScale {
  private TimeScale() {}

  /** The largest component of the rank's first velocities. */
  static double flow(Scenario scenario, double[][] velocities) {
    double flow = 0;
    boolean moves = scenario.isCase() && (scenario.moves() || scenario.hasPistons());
    for (double[] component : moves ? velocities : new double[0][]) {
      for (double value : component) {
        flow = Math.max(flow, Math.abs(value));
      }
    }
    return flow;
  }

  /**
   * Collective.
   *
   * @param flow the state's {@link #flow}
   * @param length h0
   * @param density the mean
   */
  static double of(
      Scenario scenario,
      Discretisation fixed,
      State state,
      double flow,
      double length,
      double density) {
    SmoothnessIndicator smoothness = fixed.smoothness();
    if (smoothness != null) {
      smoothness.measure(state.position(), state.velocity());
    }
    // With a scale of 0, the viscosity's switch is on everywhere.
    double sound = fixed.assembly().update(fixed.fields(state).put(StateFields.TIME_SCALE, 0.0));
    double pressure =
        scenario.conditions().stream()
            .filter(condition -> condition.velocity().isEmpty())
            .flatMap(condition -> condition.drives().stream())
            .filter(drive -> !drive.varies())
            .mapToDouble(drive -> Math.abs(drive.at(new double[0])))
            .max()
            .orElse(0);
    double driven =
        Math.sqrt(SmallMatrices.norm(scenario.physics().gravity()) * length + pressure / density);
    double rate = fixed.machine().comm().max(Math.max(sound, Math.max(flow, driven) / length));
    // Where nothing moves, or the state is not finite, any scale will do.
    double scale = rate > 0 && rate < PointPhysics.INVERTED ? 1 / rate : 1;
    fixed.boundaries().setTimeScale(scale);
    return scale;
  }
}
