package rankine.cli.verify;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import rankine.hydro.state.Sample;
import rankine.linalg.SmallMatrices;

/** The accuracy table's rows with smooth flow, instabilities, drives and first states. */
final class SmoothRows {
  private SmoothRows() {}

  static void addTo(Map<String, Consumer<Trial>> rows) {
    rows.put("sound", SmoothRows::sound);
    rows.put("kidder", SmoothRows::kidder);
    rows.put("123", trial -> converges(trial, "double-rarefaction", "density", 6e-3, 0.9));
    rows.put("vortex", SmoothRows::vortex);
    rows.put("periodic-vortex", SmoothRows::periodicVortex);
    rows.put("kelvin-helmholtz", SmoothRows::kelvinHelmholtz);
    rows.put("gresho", trial -> converges(trial, "gresho", "velocity", 0.012, 1.3));
    rows.put("cell-vortex", SmoothRows::cellVortex);
    rows.put("richtmyer-meshkov", SmoothRows::richtmyerMeshkov);
    rows.put("rayleigh-taylor", SmoothRows::rayleighTaylor);
    rows.put("air-bubble", SmoothRows::airBubble);
    rows.put("pulses", SmoothRows::pulses);
    rows.put("turning-piston", SmoothRows::turningPiston);
    rows.put("first-state", SmoothRows::firstState);
  }

  private static void sound(Trial trial) {
    IntToDoubleFunction error =
        zones ->
            trial.run("sound-wave", "-nx " + zones).error("velocity").l2() * Math.sqrt(2) / 1e-6;
    trial.under("the velocity's relative L2 error on 16 zones", error.applyAsDouble(16), 1e-3);
    double order = Math.log(error.applyAsDouble(8) / error.applyAsDouble(32)) / Math.log(4);
    trial.over("its order from 8 to 32 zones", order, 2.7);
  }

  private static void kidder(Trial trial) {
    Outcome shell = trial.run("kidder");
    trial.under(
        "the density's mean relative error",
        shell.error("density").l1() / shell.integral(Sample::density),
        2e-5);
  }

  private static void cellVortex(Trial trial) {
    double speed =
        Outcome.greatest(trial.run("cell-vortex").line(), at -> SmallMatrices.norm(at.velocity()));
    trial.between("the top speed", speed, 0.98, 1.03);
  }

  private static void rayleighTaylor(Trial trial) {
    double growth = Outcome.amplitude(trial.run("rayleigh-taylor-linear").lastGauges(), 1) / 1e-4;
    trial.near(
        "the rate of growth over √(A k g)",
        Math.log(growth + Math.sqrt(growth * growth - 1)) / 1.5 / Math.sqrt(2 * Math.PI / 3),
        1,
        0.02);
  }

  private static void airBubble(Trial trial) {
    List<Sample> wall =
        trial.run("air-bubble").gauges().values().stream().map(List::getFirst).toList();
    trial.between("the greatest radius", Outcome.greatest(wall, Sample::radius), 0.253, 0.256);
  }

  private static void turningPiston(Trial trial) {
    Outcome box = trial.run("turning-piston");
    double[] wall = box.lastGauges().getFirst().position();
    double distance = Math.hypot(wall[0] - Math.cos(0.5), wall[1] - Math.sin(0.5));
    trial.under("the wall's distance from its exact place", distance, 1e-3);
    trial.under("the velocity's greatest error", box.error("velocity").maximum(), 0.01);
  }

  private static void firstState(Trial trial) {
    trial.under(
        "the pressure's greatest error beside a jump",
        trial.run("density-jump").error("pressure").maximum(),
        1e-6);
    trial.under(
        "its relative one in water",
        trial.run("water-layer").error("pressure").maximum() / 1e5,
        1e-6);
    trial.near(
        "a thin layer's energy over the exact one",
        trial.run("hot-layer").firstEnergy() / 27.475,
        1,
        0.01);
    trial.under(
        "the pressure's greatest error on curved tetrahedra",
        trial.run("tetrahedra-at-rest").error("pressure").maximum(),
        1e-10);
  }

  /** For a solution with kinks, which bound the order. */
  private static void converges(
      Trial trial, String name, String quantity, double error, double order) {
    double coarse = trial.run(name).error(quantity).l1();
    trial.under("the " + quantity + "'s L1 error", coarse, error);
    trial.over(
        "its order",
        Math.log(coarse / trial.run(name, "-rs 1").error(quantity).l1()) / Math.log(2),
        order);
  }

  private static void vortex(Trial trial) {
    double[] bounds = {0.014, 0.0045, 0.0013};
    for (int level = 0; level < bounds.length; level++) {
      double square =
          trial.run("vortex", "-rs " + level).line().stream()
              .mapToDouble(
                  at -> {
                    double spin = 2.5 / Math.PI * Math.exp((1 - at.radius() * at.radius()) / 2);
                    return Math.pow(at.velocity()[0] + spin * at.position()[1], 2)
                        + Math.pow(at.velocity()[1] - spin * at.position()[0], 2);
                  })
              .average()
              .orElseThrow();
      trial.under(
          "the velocity's RMS error along a line at -rs " + level,
          Math.sqrt(square),
          bounds[level]);
    }
  }

  /** It crosses the box once: with its mesh, and then through a mesh that stays. */
  private static void periodicVortex(Trial trial) {
    ToDoubleFunction<String> error =
        flags -> trial.run("vortex-periodic", flags).error("velocity").l1();
    trial.near(
        "the velocity's L1 error on a mesh that is carried along, over that at rest",
        error.applyAsDouble("--remap off -tf 1 --set speed=10")
            / error.applyAsDouble("--remap off -tf 1 --set speed=0"),
        1,
        0.01);
    double coarse = error.applyAsDouble("");
    double fine = error.applyAsDouble("-rs 1");
    double order = Math.log(coarse / fine) / Math.log(2);
    trial.under("that error after crossing a fixed mesh at -rs 1", fine, 0.4);
    trial.over("its order", order, 2);
    double atRest =
        error.applyAsDouble("--set speed=0") / error.applyAsDouble("--set speed=0 -rs 1");
    trial.over("that order over the one at rest", order * Math.log(2) / Math.log(atRest), 0.85);
  }

  /** The exact rate is the eigenvalue of the equation that the case states. */
  private static void kelvinHelmholtz(Trial trial) {
    ToDoubleFunction<List<Sample>> size =
        pair -> Math.log(Math.hypot(pair.getFirst().velocity()[1], pair.getLast().velocity()[1]));
    double rate = trial.run(Trial.SHIPPED + "kelvin-helmholtz-periodic", "-tf 30").slope(10, size);
    trial.near("the rate of growth over that of linear theory", rate / 0.14102, 1, 0.02);
  }

  private static void richtmyerMeshkov(Trial trial) {
    ToDoubleFunction<String> growth =
        flags -> trial.run("richtmyer-meshkov", flags).slope(1.5, at -> Outcome.amplitude(at, 0));
    trial.between("the rate of growth", growth.applyAsDouble(""), 0.0079, 0.009);
    double faint = growth.applyAsDouble("--set amplitude=1e-4");
    trial.between("that of a hundredth of the ripple", faint, 7.8e-5, 9e-5);
    Outcome flat = trial.run("richtmyer-meshkov", "--set amplitude=0");
    trial.under(
        "the speed across a flat interface", flat.greatest(at -> Math.abs(at.velocity()[1])), 1e-9);
  }

  /** The references come from runs with a -cfl of 0.005 or less. */
  private static void pulses(Trial trial) {
    pulse(trial, "a jolt", "piston-jolt", 2.1686e-3, 5.589e-5);
    pulse(trial, "a pressure pulse", "pressure-pulse", 8.566e-4, 3.143e-5);
  }

  private static void pulse(Trial trial, String kind, String name, double work, double ofBrief) {
    trial.near(kind + "'s work over the resolved one", trial.run(name).work() / work, 1, 0.02);
    Outcome brief = trial.run(name, "--set length=1e-4");
    trial.near("that of one of 1e-4 of the run", brief.work() / ofBrief, 1, 0.02);
  }
}
