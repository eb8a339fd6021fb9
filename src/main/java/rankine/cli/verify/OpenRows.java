package rankine.cli.verify;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import rankine.hydro.state.Sample;
import rankine.support.Text;

/**
 * The accuracy table's rows with open boundaries. The manual's page on them gives each reference.
 */
final class OpenRows {
  private OpenRows() {}

  static void addTo(Map<String, Consumer<Trial>> rows) {
    rows.put("open-streams", OpenRows::streams);
    rows.put("open-shocks", OpenRows::shocks);
    rows.put("double-mach", OpenRows::doubleMach);
    rows.put("forward-step", OpenRows::forwardStep);
    rows.put("richtmyer-meshkov-open", OpenRows::richtmyerMeshkov);
  }

  private static void streams(Trial trial) {
    ToDoubleFunction<String> error =
        flags -> trial.run("open-stream", flags).error("pressure").maximum();
    trial.under("the pressure's error in a stream of Mach 0.5", error.applyAsDouble(""), 1e-10);
    trial.under("that at Mach 2", error.applyAsDouble("--set mach=2"), 1e-10);
    trial.under(
        "that with half the pressure beyond its end",
        error.applyAsDouble("--set mach=2 --set beyond=0.5"),
        1e-10);
    for (double[] run : new double[][] {{0, 1}, {0.5, 1}, {0.5, -1}, {2, 1}}) {
      String flags =
          Text.format(
              "--set amplitude=1e-4 --set mach=%s --set way=%s -tf %s",
              run[0], run[1], 0.8 / Math.abs(run[0] + run[1]));
      trial.under(
          Text.format(
              "the echo of a pulse that runs %sstream at Mach %s",
              run[1] > 0 ? "down" : "up", run[0]),
          error.applyAsDouble(flags) / 1.4e-4,
          0.015);
    }
  }

  private static void shocks(Trial trial) {
    for (String time : List.of("0.35", "0.7")) {
      List<Sample> behind =
          trial.run("open-sod", "-tf " + time).points().stream()
              .filter(at -> at.position()[0] > 0.55)
              .toList();
      trial.under(
          "the pressure's relative error at t = " + time,
          Outcome.greatest(behind, at -> Math.abs(at.pressure() / 0.30313 - 1)),
          0.03);
    }
  }

  /** The greatest x, near that height, at which the gas has been shocked. */
  private static double shock(Outcome flow, double height) {
    return flow.greatest(
        at ->
            Math.abs(at.position()[1] - height) < 0.03 && at.density() > 4.7
                ? at.position()[0] - (at.position()[1] - height) / Math.sqrt(3)
                : 0);
  }

  private static void doubleMach(Trial trial) {
    Outcome flow = trial.run(Trial.SHIPPED + "double-mach", "-rs 2");
    trial.near(
        "the incident shock at y = 0.8", shock(flow, 0.8), 1.0 / 6 + 4.8 / Math.sqrt(3), 0.02);
    trial.near("the foot of the Mach stem", shock(flow, 0.03), 2.78, 0.05);
    trial.near(
        "the density behind the incident shock",
        flow.mean(at -> at.position()[1] > 0.7 && at.position()[0] < 2.6, Sample::density),
        8,
        0.08);
  }

  private static void forwardStep(Trial trial) {
    Outcome flow = trial.run(Trial.SHIPPED + "forward-step", "-rs 1 -tf 2.5");
    trial.near(
        "the pressure at the foot of the step",
        flow.lastGauges().getFirst().pressure(),
        12.06,
        0.12);
  }

  /** The ripple's amplitude is the first Fourier mode of the heavy gas's extent along x. */
  private static void richtmyerMeshkov(Trial trial) {
    DoubleUnaryOperator amplitude =
        time -> {
          Outcome flow =
              trial.run(
                  Trial.SHIPPED + "richtmyer-meshkov", "-rs 1 --set amplitude=0.01 -tf " + time);
          double light = flow.mean(at -> Math.abs(at.position()[0] + 0.6) < 0.2, Sample::density);
          double heavy = flow.mean(at -> Math.abs(at.position()[0] - 0.5) < 0.1, Sample::density);
          return -2
              * flow.integral(
                  at ->
                      Math.abs(at.position()[0]) < 0.5
                          ? at.density() * Math.cos(2 * Math.PI * at.position()[1])
                          : 0)
              / (heavy - light);
        };
    trial.between(
        "the rate of growth over the first amplitude",
        (amplitude.applyAsDouble(4) - amplitude.applyAsDouble(2.5)) / 1.5 / 0.01,
        0.7,
        0.9);
  }
}
