package rankine.hydro;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import rankine.fem.basis.Rule;
import rankine.fem.evaluate.HostSweep;
import rankine.fem.space.Spaces;
import rankine.linalg.SmallMatrices;
import rankine.physics.Symmetry;

/**
 * A case run to its end on one rank, at its quadrature points.
 *
 * @param imbalance the share of the energy that the work does not explain
 */
record Measured(List<Point> points, long attempts, double norm, double imbalance) {
  /** The density is the point's mass over its volume in the solid; {@code volume} is the plain. */
  record Point(double[] x, double[] v, double volume, double density, double pressure) {
    double radius() {
      return SmallMatrices.norm(x);
    }
  }

  /** Runs it with velocity solves to round-off. */
  static Measured of(SimulationBuilder builder) {
    return Cases.with(builder.cgTolerance(1e-14), Measured::run);
  }

  private static Measured run(Simulation simulation) {
    Spaces spaces = simulation.spaces();
    Scenario scenario = (Scenario) simulation.settings().problem();
    Symmetry symmetry = scenario.symmetry();
    List<Sample> before = samples(simulation);
    double initial = simulation.totalEnergy();
    simulation.run();
    List<Sample> after = samples(simulation);
    List<Point> points = new ArrayList<>();
    for (int k = 0; k < after.size(); k++) {
      Sample first = before.get(k);
      Sample last = after.get(k);
      long zone = spaces.globalZone(first.zone());
      Scenario.Region region = scenario.regionOf(spaces.mesh(), zone).orElseThrow();
      double mass = region.density().at(first.x()) * first.volume() * symmetry.weight(first.x());
      double density = mass / (last.volume() * symmetry.weight(last.x()));
      double pressure = region.material().apply(first.x()).pressure(density, last.energy());
      points.add(new Point(last.x(), last.v(), last.volume(), density, pressure));
    }
    double energy = simulation.totalEnergy();
    return new Measured(
        points,
        simulation.clock().attempts(),
        simulation.energyNorm(),
        Math.abs(energy - initial - simulation.work().total()) / energy);
  }

  private record Sample(int zone, double[] x, double[] v, double volume, double energy) {}

  private static List<Sample> samples(Simulation simulation) {
    Spaces spaces = simulation.spaces();
    Rule rule = spaces.rule();
    double[][] position = simulation.fields().position();
    double[][] velocity = simulation.fields().velocity();
    double[] energy = simulation.readOnlyState().energy().read()[0];
    Sample[] samples = new Sample[spaces.zoneCount() * rule.points()];
    new HostSweep(spaces, simulation.machine().team())
        .run(
            block -> {
              double[][][] nodes = block.gather(position);
              double[][][] x = block.apply(rule.values(), nodes);
              double[][][] v = block.apply(rule.values(), block.gather(velocity));
              double[][] volumes = block.volumes(rule, nodes);
              double[][] e =
                  block.apply(rule.localValues(), block.read(energy, spaces.shape().l2Dofs()));
              for (int k = 0; k < block.count() * rule.points(); k++) {
                int z = k / rule.points();
                int q = k % rule.points();
                samples[block.first() * rule.points() + k] =
                    new Sample(block.first() + z, at(x, q, z), at(v, q, z), volumes[q][z], e[q][z]);
              }
            });
    return List.of(samples);
  }

  static double[] at(double[][][] tables, int point, int zone) {
    return Arrays.stream(tables).mapToDouble(table -> table[point][zone]).toArray();
  }

  /** By plain volume. */
  double integral(ToDoubleFunction<Point> quantity) {
    return points.stream().mapToDouble(at -> quantity.applyAsDouble(at) * at.volume()).sum();
  }

  double median(Predicate<Point> where, ToDoubleFunction<Point> quantity) {
    double[] sorted = points.stream().filter(where).mapToDouble(quantity).sorted().toArray();
    return (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
  }

  /** The greatest x of a point that is denser than this. */
  double front(double density) {
    return points.stream()
        .filter(at -> at.density() > density)
        .mapToDouble(at -> at.x()[0])
        .max()
        .orElseThrow();
  }
}
