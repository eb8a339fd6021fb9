package rankine.cli.verify;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import rankine.hydro.state.Sample;
import rankine.linalg.SmallMatrices;

/**
 * The accuracy table's rows with zones that mix. The manual's page on the remap gives each
 * reference.
 */
final class MixtureRows {
  /** Orders the entries of {@link Outcome#volumes} by the second material's. */
  private static final Comparator<Map.Entry<Double, double[]>> BY_VOLUME =
      Comparator.comparingDouble(at -> at.getValue()[1]);

  private MixtureRows() {}

  static void addTo(Map<String, Consumer<Trial>> rows) {
    rows.put("mixed-bubble", MixtureRows::airBubble);
    rows.put("underwater", trial -> underwater(trial, "-tf 0.032", 0.499, 30.2));
    rows.put("underwater-gas", trial -> underwater(trial, "--set cold=0", 0.537, 32.9));
    rows.put("mixed-tubes", MixtureRows::tubes);
    rows.put("four-materials", MixtureRows::fourMaterials);
    rows.put("dye", MixtureRows::dye);
    rows.put("slab", MixtureRows::slab);
    rows.put("disc", MixtureRows::disc);
    rows.put(
        "disc-unstructured",
        trial -> shape(trial, "", trial.run("disc-unstructured"), 100, 6, 2, 3, 0.06));
    rows.put("ball", trial -> shape(trial, "", trial.run("drifting-ball"), 12, 3.5, 3, 3, 0.15));
    rows.put(
        "ball-on-axis", trial -> shape(trial, "", trial.run("ball-on-axis"), 24, 6, 3, 3, 0.09));
    rows.put("remap-frame", MixtureRows::frame);
    rows.put("remap-vacuum", MixtureRows::vacuum);
    rows.put("implosion", MixtureRows::implosion);
  }

  /** The radius of the second material's ball, at its greatest and then at its least. */
  static void pulsation(Trial trial, Outcome bubble, double radius, double period, double share) {

    Map.Entry<Double, double[]> top = Collections.max(bubble.volumes().entrySet(), BY_VOLUME);
    double bottom =
        Collections.min(bubble.volumes().tailMap(top.getKey()).entrySet(), BY_VOLUME).getKey();
    trial.within(
        "the greatest radius", Math.cbrt(top.getValue()[1] * 0.75 / Math.PI), radius, share);
    trial.within("the period in ms", 1e3 * bottom, period, share);
  }

  private static void airBubble(Trial trial) {
    Outcome bubble = trial.run("air-bubble", "--remap smooth -tf 0.0185");
    pulsation(trial, bubble, 0.255, 17.9, 0.015);
    trial.under("the count of steps", (double) bubble.clock().step(), 15_000);
  }

  private static void underwater(Trial trial, String flags, double radius, double period) {
    pulsation(trial, trial.run(Trial.SHIPPED + "underwater-bubble", flags), radius, period, 0.015);
  }

  private static void tubes(Trial trial) {
    for (String target : List.of("initial", "smooth")) {
      Outcome tube = trial.run(Trial.SHIPPED + "water-air", "-rs 0 -nx 200 --remap " + target);
      trial.near(
          "the mean pressure of water and air over the exact one, under " + target,
          tube.mean(at -> Math.abs(at.position()[0] - 0.65) < 0.1, Sample::pressure) / 14.19e6,
          1,
          0.015);
      trial.under(
          "the pressure's error near the contact of the products and water",
          nearContact(trial.run("products-tube", "--remap " + target), 879.7, 3.738e9),
          0.01);
      trial.under(
          "that with copper",
          nearContact(
              trial.run("products-tube", "--set metal=1 --remap " + target), 190.2, 7.174e9),
          0.01);
    }
  }

  /** Within three zones of it. */
  private static double nearContact(Outcome tube, double speed, double pressure) {
    return Outcome.greatest(
        tube.points().stream()
            .filter(at -> Math.abs(at.position()[0] - 0.5 - speed * 8e-5) < 0.015)
            .toList(),
        at -> Math.abs(at.pressure() / pressure - 1));
  }

  private static void fourMaterials(Trial trial) {
    trial.under(
        "the pressure's relative error",
        trial.run("four-materials").error("pressure").maximum() / 1e5,
        1e-8);
    Outcome gone = trial.run("four-materials", "-tf 1.2e-3");
    trial.under("that after they have left", gone.error("pressure").maximum() / 1e5, 1e-8);
    trial.near("the air's volume then", gone.volumes().lastEntry().getValue()[0], 1, 1e-4);
  }

  /** The largest relative difference of a quantity between two runs on one mesh. */
  private static double difference(Outcome one, Outcome other, ToDoubleFunction<Sample> quantity) {
    double[] found = one.points().stream().mapToDouble(quantity).toArray();
    Arrays.setAll(found, k -> found[k] / quantity.applyAsDouble(other.points().get(k)) - 1);
    return Arrays.stream(found).map(Math::abs).max().orElseThrow();
  }

  private static void dye(Trial trial) {
    trial.under(
        "the change of the density",
        difference(trial.run("dye"), trial.run("dye", "--set dyed=0"), Sample::density),
        0.01);
  }

  /** The heavy gas's fraction, from densities of 1 and 10. */
  private static double fraction(Sample at) {
    return (at.density() - 1) / 9;
  }

  private static boolean isMixed(Sample at) {
    return Math.abs(fraction(at) - 0.5) < 0.49;
  }

  private static void slab(Trial trial) {
    ToDoubleFunction<String> width =
        flags ->
            (double) trial.run("slab", flags).line().stream().filter(MixtureRows::isMixed).count()
                / 100;
    trial.under("an interface's width in zones after 100", width.applyAsDouble(""), 3.3);
    trial.under("that after 1,000", width.applyAsDouble("-tf 1000"), 3.3);
    trial.under("that at degree 3", width.applyAsDouble("-tf 1000 -ok 3 -ot 2"), 4.2);
    trial.over(
        "that after 1,000 without sharpening", width.applyAsDouble("-tf 1000 --no-sharpen"), 6);
  }

  private static void disc(Trial trial) {
    shape(trial, " at the start", trial.run("drifting-disc", "-tf 1e-6"), 24, 6, 2, 1.5, 0.04);
    shape(trial, " after 107 zones", trial.run("drifting-disc"), 24, 6, 2, 3, 0.06);
    shape(trial, " after 429", trial.run("drifting-disc", "-tf 192"), 24, 6, 2, 3, 0.15);
  }

  /**
   * For a disc or a ball about the origin, on zones of about unit width. The demands after a short
   * way all move its surface by 0.18 zones on average.
   */
  private static void shape(
      Trial trial,
      String when,
      Outcome end,
      double period,
      double radius,
      int dimension,
      double width,
      double misplaced) {
    double surface = dimension == 2 ? 2 * Math.PI * radius : 4 * Math.PI * radius * radius;
    trial.under(
        "the width in zones" + when, end.integral(at -> isMixed(at) ? 1 : 0) / surface, width);
    trial.under(
        "the misplaced share of it",
        end.integral(at -> (fraction(at) > 0.5) == (distance(at, period) < radius) ? 0 : 1)
            / (surface * radius / dimension),
        misplaced);
    trial.under(
        "the pressure's relative error",
        end.greatest(at -> Math.abs(at.pressure() / 0.1 - 1)),
        1e-6);
  }

  /** From the nearest image of the origin. */
  private static double distance(Sample at, double period) {
    return SmallMatrices.norm(
        Arrays.stream(at.position()).map(x -> Math.IEEEremainder(x, period)).toArray());
  }

  private static void frame(Trial trial) {
    Outcome moving = trial.run("moving-sod");
    Outcome still = trial.run("moving-sod", "--set speed=0");
    trial.under(
        "the density's change at a speed of 100", difference(moving, still, Sample::density), 1e-6);
    trial.under("the pressure's", difference(moving, still, Sample::pressure), 1e-6);
  }

  private static void vacuum(Trial trial) {
    Outcome burst = trial.run("near-vacuum");
    trial.over("the least p / ρ", -burst.greatest(at -> -at.pressure() / at.density()), 1e-3);
  }

  private static void implosion(Trial trial) {

    Outcome disc = trial.run("implosion");
    Map.Entry<Double, double[]> found = Collections.min(disc.volumes().entrySet(), BY_VOLUME);
    Map.Entry<Double, double[]> exact =
        Collections.min(trial.run("implosion-cylinder").volumes().entrySet(), BY_VOLUME);
    trial.near("the time of the bounce over that in 1D", found.getKey() / exact.getKey(), 1, 0.03);
    trial.near(
        "the fuel's least radius over that in 1D",
        Math.sqrt(found.getValue()[1] / exact.getValue()[1]),
        1,
        0.1);
    trial.over(
        "its growth since",
        Math.sqrt(disc.volumes().lastEntry().getValue()[1] / found.getValue()[1]),
        1.2);
  }
}
