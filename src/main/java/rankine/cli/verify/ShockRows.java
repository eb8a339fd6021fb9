package rankine.cli.verify;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import rankine.hydro.state.Sample;
import rankine.support.Text;

/**
 * The accuracy table's rows with strong shocks. The manual's page on verification gives each
 * reference.
 */
final class ShockRows {
  private ShockRows() {}

  static void addTo(Map<String, Consumer<Trial>> rows) {
    rows.put("sod", ShockRows::sod);
    rows.put("leblanc", ShockRows::leblanc);
    rows.put("woodward-colella", ShockRows::blastWaves);
    rows.put("shu-osher", ShockRows::shuOsher);
    rows.put("guderley", ShockRows::guderley);
    rows.put("noh", ShockRows::noh);
    rows.put("noh-polar", ShockRows::polarNoh);
    rows.put("sedov", ShockRows::sedov);
    rows.put("blast-polar", ShockRows::polarBlasts);
    rows.put("blast-degrees", ShockRows::blastDegrees);
    rows.put("saltzman", ShockRows::saltzman);
    rows.put("copper", ShockRows::copper);
    rows.put("weak-shock", ShockRows::weakShock);
    rows.put("capsule", ShockRows::capsule);
    rows.put("remap", ShockRows::remaps);
  }

  private static void leblanc(Trial trial) {
    trial.near("the shock on 180 zones", trial.run("leblanc").front(2e-3), 7.975, 0.07);
    trial.near("the shock on 720 zones", trial.run("leblanc", "-rs 2").front(2e-3), 7.975, 0.02);
  }

  private static void shuOsher(Trial trial) {
    Outcome tube = trial.run("shu-osher");
    trial.near("the shock", tube.front(2), 2.396, 0.02);
    trial.near(
        "the highest density of the short waves", tube.densities(0.8, 2.2).getMax(), 4.68, 0.1);
    trial.near("their lowest", tube.densities(0.8, 2.2).getMin(), 3.03, 0.1);
  }

  private static void guderley(Trial trial) {
    Outcome sphere = trial.run("guderley");
    double ratio =
        (sphere.arrival(1, 3.5) - sphere.arrival(0, 3.5))
            / (sphere.arrival(2, 3.5) - sphere.arrival(1, 3.5));
    trial.near("the exponent", Math.log(2) / Math.log(ratio), 0.7172, 0.015);
  }

  private static void noh(Trial trial) {
    Outcome sphere = trial.run("noh-spherical");
    trial.over("the median density (64)", plateau(sphere.points(), 0.1), 59);
    trial.near("the shock", sphere.front(35), 0.2, 0.006);
  }

  private static void polarBlasts(Trial trial) {
    for (String number : List.of("1", "2")) {
      Outcome blast = trial.run("polar-blast-" + number);
      trial.under("the count of steps in case " + number, (double) blast.clock().step(), 2200);
    }
  }

  private static void blastDegrees(Trial trial) {
    for (int degree = 1; degree <= 8; degree++) {
      String flags = Text.format("-ok %d -ot %d -nx %d", degree, degree - 1, 80 / degree);
      trial.under(
          "the drift at degree " + degree, trial.run("spherical-blast", flags).drift(), 1e-4);
    }
  }

  private static void saltzman(Trial trial) {
    Outcome tube = trial.run("saltzman");
    double error =
        tube.integral(at -> Math.abs(at.density() / (at.position()[0] < 0.8 ? 4 : 1) - 1));
    trial.under("the density's mean relative error", error / tube.integral(_ -> 1), 0.047);
  }

  private static void copper(Trial trial) {
    Outcome bar = trial.run("copper-piston");
    double speed = 3940 + 1.49 * 500;
    double halfway = 8930 * (1 + speed / (speed - 500)) / 2;
    trial.near(
        "the shock's speed over the exact one", bar.front(halfway) / 1.5e-6 / speed, 1, 0.01);
    trial.near(
        "the pressure over the exact one",
        Outcome.median(bar.points(), at -> at.density() > halfway, Sample::pressure)
            / (8930 * speed * 500),
        1,
        0.01);
  }

  private static void weakShock(Trial trial) {
    Outcome tube = trial.run("weak-shock");
    trial.under("its overshoot", tube.greatest(at -> at.velocity()[0] / 1e-3) - 1, 0.01);
    trial.under("the dip ahead of it", tube.greatest(at -> -at.velocity()[0] / 1e-3), 0.01);
  }

  private static void capsule(Trial trial) {
    trial.over(
        "the time after 7,500 attempts", trial.run("capsule", "-ms 7500").clock().time(), 0.19);
  }

  private static void sod(Trial trial) {
    double even = trial.run("sod-even").error("density").l1();
    trial.under("the density's L1 error", even, 2.5e-3);
    trial.near(
        "that with one long zone, over it",
        trial.run("sod-long-zone").error("density").l1() / even,
        1,
        0.05);
    trial.under("that of a bar in 3D", trial.run("sod-bar").error("density").l1() / 1e-4, 2.5e-3);
  }

  private static void blastWaves(Trial trial) {
    Outcome tube = trial.run("woodward-colella", "-rs 1");
    trial.near("the last shock", tube.front(0.6), 0.8655, 0.003);
    trial.near(
        "the mean density at its peak", tube.densities(0.775, 0.785).getAverage(), 6.40, 0.1);
    trial.near("that in its valley", tube.densities(0.74, 0.75).getAverage(), 3.225, 0.1);
    List<Sample> line = trial.run("woodward-colella", "-ok 4 -ot 3 -nx 100").line();
    trial.under(
        "the sawtooth at degree 4",
        IntStream.range(0, line.size())
            .filter(k -> Math.abs(line.get(k).position()[0] - 0.7) < 0.03)
            .mapToDouble(k -> ripple(line, k))
            .max()
            .orElseThrow(),
        0.08);
  }

  /** How far the density at a point of a line is from the mean of the 41 around it, as a share. */
  private static double ripple(List<Sample> line, int k) {
    double mean =
        line.subList(k - 20, k + 21).stream().mapToDouble(Sample::density).average().orElseThrow();
    return Math.abs(line.get(k).density() / mean - 1);
  }

  /** The median density behind Noh's shock, from that radius on. */
  private static double plateau(List<Sample> samples, double from) {
    return Outcome.median(samples, at -> at.radius() > from && at.radius() < 0.18, Sample::density);
  }

  private static void polarNoh(Trial trial) {
    Outcome sphere = trial.run("polar-noh-1");
    trial.over("the median density of the sphere (64)", plateau(sphere.line(), 0.08), 40);
    trial.under("its count of steps", (double) sphere.clock().step(), 3000);
    Outcome cylinder = trial.run("polar-noh-2");
    trial.over("the median density of the cylinder (16)", plateau(cylinder.line(), 0.08), 13.5);
    trial.under(
        "the pressure ahead of its shock",
        Outcome.median(
            cylinder.line(), at -> at.radius() > 0.28 && at.radius() < 0.35, Sample::pressure),
        0.01);
  }

  private static void sedov(Trial trial) {
    Outcome plane = trial.run("sedov-planar");
    trial.over("the planar peak density (6)", plane.densest().density(), 5.2);
    trial.near("its radius", plane.densest().radius(), 0.898, 0.02);
    trial.under("its count of attempts", (double) plane.clock().attempts(), 800);
    Outcome sphere = trial.run("sedov-axisymmetric");
    trial.over("the axisymmetric peak density (6)", sphere.densest().density(), 4.7);
    trial.near("its radius", sphere.densest().radius(), 0.945, 0.03);
    DoubleSummaryStatistics shell =
        DoubleStream.of(0.1, 0.785, 1.47).map(angle -> shell(sphere, angle)).summaryStatistics();
    trial.under("the spread of its shell's radius", shell.getMax() / shell.getMin() - 1, 0.02);
  }

  /** The median radius of the dense gas near that angle. */
  private static double shell(Outcome blast, double angle) {
    Predicate<Sample> near =
        at -> Math.abs(Math.atan2(at.position()[1], at.position()[0]) - angle) < 0.15;
    return Outcome.median(blast.points(), near.and(at -> at.density() > 3), Sample::radius);
  }

  private static void remaps(Trial trial) {
    for (String target : List.of("smooth", "initial")) {
      trial.under(
          "Sod's L1 error under " + target,
          trial.run("sod-even", "--remap " + target).error("density").l1(),
          8e-3);
      trial.near(
          "the radius of Sedov's shell under " + target,
          Outcome.median(
              trial.run("sedov-axisymmetric", "--remap " + target).points(),
              at -> at.density() > 2,
              Sample::radius),
          0.945,
          0.05);
    }
  }
}
