package rankine.cli.verify;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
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
    addFronts(rows);
    addImplosionsAndBlasts(rows);
    addDrivenAndRemapped(rows);
  }

  private static void addFronts(Map<String, Consumer<Trial>> rows) {
    rows.put("sod", ShockRows::sod);
    rows.put(
        "leblanc",
        trial -> {
          trial.near("the shock on 180 zones", trial.run("leblanc").front(2e-3), 7.975, 0.07);
          trial.near(
              "the shock on 720 zones", trial.run("leblanc", "-rs 2").front(2e-3), 7.975, 0.02);
        });
    rows.put("woodward-colella", ShockRows::blastWaves);
    rows.put(
        "shu-osher",
        trial -> {
          Outcome tube = trial.run("shu-osher");
          trial.near("the shock", tube.front(2), 2.396, 0.02);
          trial.near(
              "the highest density of the short waves",
              tube.densities(0.8, 2.2).getMax(),
              4.68,
              0.1);
          trial.near("their lowest", tube.densities(0.8, 2.2).getMin(), 3.03, 0.1);
        });
    rows.put(
        "guderley",
        trial -> {
          Outcome sphere = trial.run("guderley");
          double ratio =
              (sphere.arrival(1, 3.5) - sphere.arrival(0, 3.5))
                  / (sphere.arrival(2, 3.5) - sphere.arrival(1, 3.5));
          trial.near("the exponent", Math.log(2) / Math.log(ratio), 0.7172, 0.015);
        });
  }

  private static void addImplosionsAndBlasts(Map<String, Consumer<Trial>> rows) {
    rows.put(
        "noh",
        trial -> {
          Outcome sphere = trial.run("noh-spherical");
          trial.over("the median density (64)", plateau(sphere.points(), 0.1), 59);
          trial.near("the shock", sphere.front(35), 0.2, 0.006);
        });
    rows.put("noh-polar", ShockRows::polarNoh);
    rows.put("sedov", ShockRows::sedov);
    rows.put(
        "blast-polar",
        trial ->
            List.of("1", "2")
                .forEach(
                    number ->
                        trial.under(
                            "the count of steps in case " + number,
                            (double) trial.run("polar-blast-" + number).clock().step(),
                            2200)));
    rows.put(
        "blast-degrees",
        trial ->
            IntStream.rangeClosed(1, 8)
                .forEach(
                    degree ->
                        trial.under(
                            "the drift at degree " + degree,
                            trial
                                .run(
                                    "spherical-blast",
                                    Text.format(
                                        "-ok %d -ot %d -nx %d", degree, degree - 1, 80 / degree))
                                .drift(),
                            1e-4)));
  }

  private static void addDrivenAndRemapped(Map<String, Consumer<Trial>> rows) {
    rows.put(
        "saltzman",
        trial -> {
          Outcome tube = trial.run("saltzman");
          trial.under(
              "the density's mean relative error",
              tube.points().stream()
                      .mapToDouble(
                          at ->
                              at.volume()
                                  * Math.abs(at.density() / (at.position()[0] < 0.8 ? 4 : 1) - 1))
                      .sum()
                  / tube.volume(),
              0.047);
        });
    rows.put(
        "copper",
        trial -> {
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
        });
    rows.put(
        "weak-shock",
        trial -> {
          double[] speeds =
              Outcome.sorted(
                  trial.run("weak-shock").points(), _ -> true, at -> at.velocity()[0] / 1e-3);
          trial.under("its overshoot", speeds[speeds.length - 1] - 1, 0.01);
          trial.under("the dip ahead of it", -speeds[0], 0.01);
        });
    rows.put(
        "capsule",
        trial ->
            trial.over(
                "the time after 7,500 attempts",
                trial.run("capsule", "-ms 7500").clock().time(),
                0.19));
    rows.put("remap", ShockRows::remaps);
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
            .mapToDouble(
                k ->
                    Math.abs(
                        line.get(k).density()
                                / line.subList(k - 20, k + 21).stream()
                                    .mapToDouble(Sample::density)
                                    .average()
                                    .orElseThrow()
                            - 1))
            .max()
            .orElseThrow(),
        0.08);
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
        DoubleStream.of(0.1, 0.785, 1.47)
            .map(
                angle ->
                    Outcome.median(
                        sphere.points(),
                        at ->
                            at.density() > 3
                                && Math.abs(Math.atan2(at.position()[1], at.position()[0]) - angle)
                                    < 0.15,
                        Sample::radius))
            .summaryStatistics();
    trial.under("the spread of its shell's radius", shell.getMax() / shell.getMin() - 1, 0.02);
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
