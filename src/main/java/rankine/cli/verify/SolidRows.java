package rankine.cli.verify;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.hydro.state.Sample;
import rankine.support.Text;

/**
 * The accuracy table's rows with solids. The manual's page on verification gives each reference.
 */
final class SolidRows {
  /** The speed of a longitudinal wave in the aluminium of these cases. */
  private static final double LONGITUDINAL = Math.sqrt(5.328 * 5.328 + 4 * 27.6 / (3 * 2.785));

  private SolidRows() {}

  static void addTo(Map<String, Consumer<Trial>> rows) {
    rows.put("elastic-piston", trial -> piston(trial, "elastic-piston"));
    rows.put("elastic-piston-3d", trial -> piston(trial, "elastic-piston-bar"));
    rows.put("elastic-piston-triangles", trial -> piston(trial, "elastic-piston-triangles"));
    rows.put("wilkins", SolidRows::wilkins);
    rows.put("skewed-solid", SolidRows::skewed);
    rows.put("elastic-waves", SolidRows::waves);
    rows.put("johnson-cook", SolidRows::johnsonCook);
    Stream.of("cylinder", "sphere", "tetrahedra")
        .forEach(shape -> rows.put("verney-" + shape, trial -> verney(trial, shape)));
    rows.put("bending", SolidRows::bending);
    rows.put("taylor", SolidRows::taylor);
    rows.put("taylor-3d", SolidRows::taylorInSpace);
    rows.put("spall", SolidRows::spall);
    rows.put("spall-disc", SolidRows::spalledDisc);
    rows.put("bounce", SolidRows::bounce);
    rows.put("solid-energy", SolidRows::energy);
  }

  /** The places on the line at which the compressive stress along x is above that. */
  private static DoubleSummaryStatistics pressed(Outcome outcome, double level) {
    double[] stress = outcome.onLine("stress_xx");
    return IntStream.range(0, stress.length)
        .filter(k -> -stress[k] > level)
        .mapToDouble(k -> x(outcome, k))
        .summaryStatistics();
  }

  /** That stress between two values of x. */
  private static double[] compression(Outcome outcome, double from, double to) {
    double[] stress = outcome.onLine("stress_xx");
    return IntStream.range(0, stress.length)
        .filter(k -> x(outcome, k) > from && x(outcome, k) < to)
        .mapToDouble(k -> -stress[k])
        .toArray();
  }

  private static double x(Outcome outcome, int point) {
    return outcome.line().get(point).position()[0];
  }

  private static double mean(double[] values) {
    return Arrays.stream(values).average().orElse(Double.NaN);
  }

  private static void piston(Trial trial, String name) {
    Outcome bar = trial.run(name);
    trial.within("the precursor's stress", mean(compression(bar, 11.72, 12.33)), 0.5380, 0.005);
    trial.within("the plastic shock's", mean(compression(bar, 2.2, 9.36)), 1.6188, 0.005);
    trial.within("the precursor's speed", pressed(bar, 0.5380 / 2).getMax() / 2, 6.521, 0.015);
    trial.within(
        "the plastic shock's", pressed(bar, (0.5380 + 1.6188) / 2).getMax() / 2, 5.505, 0.015);
  }

  private static void wilkins(Trial trial) {
    Outcome plate = trial.run("wilkins");
    trial.within(
        "the peak stress",
        Arrays.stream(compression(plate, 0, 50)).max().orElseThrow(),
        6.636,
        0.01);
    trial.near("the pulse's tail", pressed(plate, 3).getMin(), 24.94, 0.25);
    trial.near("its head", pressed(plate, 3).getMax(), 34.49, 0.25);
  }

  private static void skewed(Trial trial) {
    double[] stress = compression(trial.run("skewed-solid"), 2.5, 7);
    double mean = mean(stress);
    trial.within("the stress", mean, 44.58, 0.005);
    trial.under(
        "its scatter",
        Math.sqrt(mean(Arrays.stream(stress).map(each -> Math.pow(each / mean - 1, 2)).toArray())),
        0.005);
  }

  private static void waves(Trial trial) {
    double size =
        1e-7
            * Math.hypot(Math.cos(2 * Math.PI * 0.7), 2 * Math.cos(Math.sqrt(1.5) * Math.PI * 0.7))
            / Math.sqrt(2);
    for (int degree = 2; degree <= 3; degree++) {
      String flags = Text.format("-ok %d -ot %d", degree, degree - 1);
      double coarse = trial.run("elastic-waves", flags).error("velocity").l2();
      double fine = trial.run("elastic-waves", flags + " -rs 1").error("velocity").l2();
      trial.under(
          "the relative error at degree " + degree, fine / size, degree == 2 ? 2.2e-4 : 7e-6);
      trial.over("its order", Math.log(coarse / fine) / Math.log(2), degree + 0.8);
    }
  }

  private static void johnsonCook(Trial trial) {
    Outcome block = trial.run("johnson-cook");
    trial.within("von Mises's stress", mean(block.onLine("von_mises")), 0.209919, 0.001);
    trial.within("the plastic strain", mean(block.onLine("plastic_strain")), 0.068719, 0.001);
  }

  private static void verney(Trial trial, String shape) {
    trial.near(
        "the inner radius",
        trial.run("verney-" + shape).lastGauges().getFirst().radius(),
        50,
        0.25);
  }

  /** The times at which a quantity of the gauges changes its sign. */
  private static List<Double> zeros(Outcome outcome, ToDoubleFunction<List<Sample>> quantity) {
    List<Double> zeros = new ArrayList<>();
    for (Map.Entry<Double, List<Sample>> now : outcome.gauges().tailMap(0.0, false).entrySet()) {
      Map.Entry<Double, List<Sample>> before = outcome.gauges().lowerEntry(now.getKey());
      double from = quantity.applyAsDouble(before.getValue());
      double to = quantity.applyAsDouble(now.getValue());
      if (from * to < 0) {
        zeros.add(before.getKey() + (now.getKey() - before.getKey()) * from / (from - to));
      }
    }
    // A figure that needs more than there are is no number, and so fails.
    zeros.addAll(Collections.nCopies(3, Double.NaN));
    return zeros;
  }

  /** The gauges' deflections, weighted by their first velocities, give the mode's amplitude. */
  private static void bending(Trial trial) {
    Outcome plate = trial.run("bending-plate");
    List<Sample> first = plate.gauges().firstEntry().getValue();
    ToDoubleFunction<List<Sample>> mode =
        gauges ->
            IntStream.range(0, gauges.size())
                .mapToDouble(k -> gauges.get(k).position()[1] * first.get(k).velocity()[1])
                .sum();
    List<Double> zeros = zeros(plate, mode);
    trial.within("the period", zeros.get(2) - zeros.get(0), 25.219, 0.003);
    double[] swings =
        DoubleStream.of(0, 25.219)
            .map(
                from ->
                    plate.gauges().subMap(from, from + 13).values().stream()
                        .mapToDouble(mode)
                        .max()
                        .orElseThrow())
            .toArray();
    trial.near("the second swing over the first", swings[1] / swings[0], 1, 0.02);
  }

  private static void taylor(Trial trial) {
    List<Sample> rod = trial.run("taylor-rod").lastGauges();
    trial.between("the length", rod.getFirst().position()[0], 21.35, 21.75);
    trial.between("the foot's radius", rod.getLast().position()[1], 6.95, 7.3);
  }

  /** Both stop early, as the flattened foot makes the later steps short. */
  private static void taylorInSpace(Trial trial) {
    List<Sample> turned = trial.run("taylor-rod", "-ny 2 -tf 25").lastGauges();
    List<Sample> quarter = trial.run("taylor-rod-3d", "-tf 25").lastGauges();
    trial.near(
        "the length over the axisymmetric one",
        quarter.getFirst().position()[0] / turned.getFirst().position()[0],
        1,
        0.005);
    trial.near(
        "the foot's radius over that one",
        quarter.getLast().position()[1] / turned.getLast().position()[1],
        1,
        0.02);
  }

  private static double[] speeds(Map<Double, List<Sample>> gauges) {
    return gauges.values().stream()
        .mapToDouble(at -> at.getFirst().velocity()[0])
        .sorted()
        .toArray();
  }

  private static void spall(Trial trial) {
    NavigableMap<Double, List<Sample>> back = trial.run("spall-flyer").gauges();
    double[] plateau = speeds(back.subMap(1.0, 1.2));
    trial.between(
        "the flyer's pull-back",
        plateau[plateau.length / 2] - speeds(back.tailMap(1.2))[0],
        0.19,
        0.24);
    trial.within(
        "that of a stretched plate",
        0.18 - speeds(trial.run("spall-stretch").gauges())[0],
        0.135,
        0.07);
  }

  /**
   * Failed zones have no shape of their own, and must not be crushed at a point as the crack opens.
   */
  private static void spalledDisc(Trial trial) {
    trial.over(
        "the time after 3,000 attempts", trial.run("spall-disc", "-ms 3000").clock().time(), 7);
  }

  private static void bounce(Trial trial) {
    Outcome plate = trial.run("bounce");
    List<Double> touches = zeros(plate, gauges -> gauges.getFirst().position()[0]);
    trial.within("the time of contact", touches.get(1) - touches.get(0), 20 / LONGITUDINAL, 0.02);
    trial.between(
        "the rebound over the first speed",
        plate.integral(at -> at.density() * at.velocity()[0])
            / plate.integral(Sample::density)
            / 0.01,
        0.97,
        1);
  }

  private static void energy(Trial trial) {
    String flags = "-s 7 -cgt 1e-15";
    trial.under(
        "the rod's drift under rk2avg", trial.run("taylor-rod", flags + " -tf 5").drift(), 1e-12);
    trial.under("that of a bounce", trial.run("bounce", flags).drift(), 1e-12);
    trial.under("that of a detonation", trial.run("detonation", flags).drift(), 1e-12);
  }
}
