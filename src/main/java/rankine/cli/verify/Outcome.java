package rankine.cli.verify;

import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import rankine.cli.solve.Job;
import rankine.hydro.Clock;
import rankine.hydro.Errors;
import rankine.hydro.Simulation;
import rankine.hydro.state.Sample;
import rankine.io.probe.Sampling;
import rankine.linalg.Machine;

/**
 * What a run of the accuracy table has found, on every rank.
 *
 * @param points all quadrature points at the end
 * @param line the case's first lineout at the end
 * @param extras the fields beside the state on that line, by name
 * @param gauges by the time of each step, from 0 on
 * @param volumes likewise, of each material, if there are several
 * @param drift the energy's unexplained change, over the larger of the first and the last energy
 */
record Outcome(
    Clock clock,
    List<Sample> points,
    List<Sample> line,
    Map<String, double[]> extras,
    NavigableMap<Double, List<Sample>> gauges,
    NavigableMap<Double, double[]> volumes,
    Map<String, Errors.Norms> errors,
    double firstEnergy,
    double work,
    double drift) {
  /** Collective. */
  static Outcome of(Job job, Machine machine) {
    try (Simulation simulation = job.builder().notices(_ -> {}).build(machine)) {
      double first = simulation.totalEnergy();
      Sampling sampling = new Sampling(simulation, job.output().gauges());
      NavigableMap<Double, List<Sample>> gauges = new TreeMap<>();
      NavigableMap<Double, double[]> volumes = new TreeMap<>();
      do {
        gauges.put(simulation.clock().time(), sampling.gauges());
        if (job.settings().problem().materials().size() > 1) {
          volumes.put(simulation.clock().time(), simulation.readout().materialVolumes());
        }
      } while (simulation.step());
      List<double[]> places =
          job.output().lineouts().stream()
              .limit(1)
              .flatMap(line -> IntStream.range(0, line.points()).mapToObj(line::point))
              .toList();
      double last = simulation.totalEnergy();
      return new Outcome(
          simulation.clock(),
          simulation.readout().samples(_ -> true),
          sampling.at(places).stream().flatMap(Optional::stream).toList(),
          sampling.extras(places),
          gauges,
          volumes,
          simulation.readout().errors(job.exact()),
          first,
          simulation.work().boundaries(),
          Math.abs(last - first - simulation.work().total()) / Math.max(first, last));
    }
  }

  double[] onLine(String field) {
    return Objects.requireNonNull(extras.get(field));
  }

  Errors.Norms error(String quantity) {
    return Objects.requireNonNull(errors.get(quantity));
  }

  /** The integral of a quantity over the mesh. */
  double integral(ToDoubleFunction<Sample> quantity) {
    return points.stream().mapToDouble(at -> at.volume() * quantity.applyAsDouble(at)).sum();
  }

  /** The mean of a quantity over the points that pass a test; no number if none does. */
  double mean(Predicate<Sample> test, ToDoubleFunction<Sample> quantity) {
    return points.stream().filter(test).mapToDouble(quantity).average().orElse(Double.NaN);
  }

  List<Sample> lastGauges() {
    return gauges.lastEntry().getValue();
  }

  /** The greatest value of a quantity at the points. */
  double greatest(ToDoubleFunction<Sample> quantity) {
    return greatest(points, quantity);
  }

  /** The greatest value of a quantity among some samples. */
  static double greatest(List<Sample> samples, ToDoubleFunction<Sample> quantity) {
    return samples.stream().mapToDouble(quantity).max().orElseThrow();
  }

  /** The greatest x at which the density is above that. */
  double front(double density) {
    return greatest(at -> at.density() > density ? at.position()[0] : Double.NEGATIVE_INFINITY);
  }

  Sample densest() {
    return Collections.max(points, Comparator.comparingDouble(Sample::density));
  }

  /** No number if no sample passes the test. */
  static double median(
      List<Sample> samples, Predicate<Sample> test, ToDoubleFunction<Sample> quantity) {
    double[] values = samples.stream().filter(test).mapToDouble(quantity).sorted().toArray();
    return values.length == 0 ? Double.NaN : values[values.length / 2];
  }

  /** The densities at the points between two values of x. */
  DoubleSummaryStatistics densities(double from, double to) {
    return points.stream()
        .filter(at -> at.position()[0] > from && at.position()[0] < to)
        .mapToDouble(Sample::density)
        .summaryStatistics();
  }

  /** Half the distance from the second gauge to the first along an axis. */
  static double amplitude(List<Sample> pair, int axis) {
    return (pair.getFirst().position()[axis] - pair.getLast().position()[axis]) / 2;
  }

  /** The least-squares slope of a function of the gauges, from that time on. */
  double slope(double from, ToDoubleFunction<List<Sample>> quantity) {
    Map<Double, List<Sample>> late = gauges.tailMap(from);
    double mean = late.keySet().stream().mapToDouble(Double::doubleValue).average().orElseThrow();
    return late.entrySet().stream()
            .mapToDouble(at -> (at.getKey() - mean) * quantity.applyAsDouble(at.getValue()))
            .sum()
        / late.keySet().stream().mapToDouble(time -> (time - mean) * (time - mean)).sum();
  }

  /** When a gauge's density first exceeds that. */
  double arrival(int gauge, double density) {
    return gauges.entrySet().stream()
        .filter(at -> at.getValue().get(gauge).density() > density)
        .mapToDouble(Map.Entry::getKey)
        .findFirst()
        .orElse(Double.NaN);
  }
}
