package rankine.cli.verify;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;
import rankine.hydro.state.Sample;
import rankine.physics.Material;
import rankine.physics.eos.Jwl;

/**
 * The accuracy table's rows with explosives. The manual's page on verification gives each
 * reference.
 */
final class ExplosiveRows {
  private static final String TNT =
      "--set density=1.63 --set speed=6.93 --set energy=7/1.63 --set a=371.2 --set b=3.231 --set omega=0.3";

  private ExplosiveRows() {}

  static void addTo(Map<String, Consumer<Trial>> rows) {
    rows.put("detonation", ExplosiveRows::plane);
    rows.put("detonation-point", ExplosiveRows::point);
    rows.put("gurney", ExplosiveRows::gurney);
    rows.put(
        "charge-in-water",
        trial -> MixtureRows.pulsation(trial, trial.run("charge-in-water"), 0.499, 30.2, 0.05));
  }

  private static void plane(Trial trial) {
    Outcome gas = trial.run("detonation");
    plane(trial, "", gas, 25.6, 7.585);
    // With γ = 3, c = x / 2t + D / 4 in Taylor's wave, and p goes as c³.
    trial.under(
        "the pressure's relative L1 error",
        relativeError(gas, x -> x > 80 ? 0 : 25.6 * Math.pow((Math.max(x, 40) / 20 + 2) / 6, 3)),
        0.02);
    Outcome tnt = trial.run("detonation", TNT);
    plane(trial, " in TNT", tnt, 21, 5.640);
    trial.under("the pressure's relative L1 error in TNT", relativeError(tnt, tntWave()), 0.02);
  }

  /**
   * TNT's pressure when the front is at x = 80. From the Chapman-Jouguet state, Taylor's wave
   * follows the isentrope with du = c dρ / ρ and x / t = u + c, until the gas is at rest.
   */
  private static DoubleUnaryOperator tntWave() {
    Material products = new Material(new Jwl(), 1.63, 371.2, 3.231, 4.15, 0.95, 0.3);
    double speed = 21 / (1.63 * 6.93);
    double density = 1.63 * 6.93 / (6.93 - speed);
    double energy = 7 / 1.63 + speed * speed / 2;
    NavigableMap<Double, Double> wave = new TreeMap<>();
    for (double step = 1e-4; speed > 0; density -= step) {
      double pressure = products.pressure(density, energy);
      double sound = products.soundSpeed(density, energy);
      wave.put((speed + sound) * 80 / 6.93, pressure);
      speed -= sound / density * step;
      energy -= pressure / (density * density) * step;
    }
    return x -> x > 80 ? 0 : wave.floorEntry(Math.max(x, wave.firstKey())).getValue();
  }

  private static double relativeError(Outcome tube, DoubleUnaryOperator exact) {
    return tube.integral(at -> Math.abs(at.pressure() - exact.applyAsDouble(at.radius())))
        / tube.integral(at -> exact.applyAsDouble(at.radius()));
  }

  private static void plane(Trial trial, String where, Outcome tube, double peak, double atRest) {
    trial.within("the peak pressure" + where, tube.greatest(Sample::pressure), peak, 0.1);
    trial.within("the pressure at rest" + where, atRest(tube), atRest, 0.005);
    trial.near("the front" + where, front(tube), 80, 0.5);
  }

  private static void point(Trial trial) {
    Outcome sphere = trial.run("detonation-point");
    trial.within("the pressure at rest", atRest(sphere), 5.717, 0.09);
    trial.near("the front", front(sphere), 80, 1);
  }

  /** Gurney's v = √(2E) / √(M/C + ½), with √(2E) = 2.44 mm/µs for TNT. */
  private static void gurney(Trial trial) {
    double ratio = 8.93 * (15.3 * 15.3 - 12.7 * 12.7) / (1.63 * 12.7 * 12.7);
    double speed = trial.run("gurney").lastGauges().getFirst().velocity()[1];
    trial.near("the tube's speed over Gurney's", speed * Math.sqrt(ratio + 0.5) / 2.44, 1, 0.1);
  }

  private static double atRest(Outcome outcome) {
    return outcome.mean(at -> at.radius() > 10 && at.radius() < 30, Sample::pressure);
  }

  /** The greatest radius at which the pressure is above half its peak. */
  private static double front(Outcome outcome) {
    double peak = outcome.greatest(Sample::pressure);
    return outcome.greatest(at -> 2 * at.pressure() > peak ? at.radius() : 0);
  }
}
