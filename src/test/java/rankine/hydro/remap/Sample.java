package rankine.hydro.remap;

import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import rankine.linalg.SmallMatrices;

/**
 * The state at one quadrature point.
 *
 * @param parts each material's mass
 * @param energy e + δ
 */
record Sample(
    double[] position,
    double[] velocity,
    double volume,
    double mass,
    double[] parts,
    double[] fractions,
    double energy,
    double pressure) {
  double density() {
    return mass / volume;
  }

  double totalEnergy() {
    return mass * (energy + SmallMatrices.dot(velocity, velocity) / 2);
  }

  static double sum(List<Sample> samples, ToDoubleFunction<Sample> term) {
    return samples.stream().mapToDouble(term).sum();
  }

  static double most(List<Sample> samples, ToDoubleFunction<Sample> value) {
    return samples.stream().mapToDouble(value).max().orElseThrow();
  }

  static double change(List<Sample> before, List<Sample> after, ToDoubleFunction<Sample> term) {
    return Math.abs(sum(after, term) / sum(before, term) - 1);
  }

  /** The largest relative change of a material's mass, or of the total energy. */
  static double drift(List<Sample> before, List<Sample> after) {
    double drift =
        Math.max(change(before, after, Sample::totalEnergy), change(before, after, Sample::mass));
    for (int l = 0; l < before.getFirst().parts.length; l++) {
      int material = l;
      drift = Math.max(drift, change(before, after, each -> each.parts[material]));
    }
    return drift;
  }

  /** The largest difference at the same place, each quantity against its largest value. */
  static double difference(List<Sample> one, List<Sample> other) {
    if (one.size() != other.size()) {
      return Double.POSITIVE_INFINITY;
    }
    Comparator<Sample> alongSlant =
        Comparator.comparingDouble(
            each ->
                SmallMatrices.dot(
                    each.position, new double[] {1, Math.sqrt(2) / 3, Math.sqrt(3) / 7}));
    List<Sample> left = one.stream().sorted(alongSlant).toList();
    List<Sample> right = other.stream().sorted(alongSlant).toList();
    List<ToDoubleFunction<Sample>> quantities =
        List.of(
            each -> each.position[0],
            each -> each.velocity[0],
            each -> each.velocity[each.velocity.length - 1],
            each -> each.fractions[0],
            Sample::density,
            Sample::pressure);
    double worst = 0;
    for (ToDoubleFunction<Sample> quantity : quantities) {
      double scale = most(left, each -> Math.abs(quantity.applyAsDouble(each)));
      for (int k = 0; k < left.size(); k++) {
        double gap = quantity.applyAsDouble(left.get(k)) - quantity.applyAsDouble(right.get(k));
        worst = Math.max(worst, gap == 0 ? 0 : Math.abs(gap) / scale);
      }
    }
    return worst;
  }
}
