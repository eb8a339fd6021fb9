package rankine.hydro;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import rankine.fem.basis.Rule;
import rankine.fem.evaluate.HostSweep;
import rankine.fem.evaluate.ZoneBlock;
import rankine.fem.space.Spaces;
import rankine.physics.Material;
import rankine.physics.eos.MixedGas;

/**
 * A run with a remap on one rank, at its quadrature points.
 *
 * @param drift the largest relative change of a material's mass, or of the energy less the work
 */
public record Remapped(List<Point> points, long steps, double drift) {
  /**
   * The volume is that in the solid, under a symmetry.
   *
   * @param masses by material
   */
  public record Point(
      int zone,
      double[] x,
      double[] v,
      double volume,
      double[] masses,
      double[] fractions,
      double energy,
      double pressure) {
    public double mass() {
      return Arrays.stream(masses).sum();
    }

    double density() {
      return mass() / volume;
    }
  }

  public static Remapped of(SimulationBuilder builder) {
    return of(builder, Simulation::run);
  }

  /** With velocity solves to round-off. */
  static Remapped of(SimulationBuilder builder, Consumer<Simulation> run) {
    return Cases.with(builder.cgTolerance(1e-14), simulation -> measure(simulation, run));
  }

  public static Remapped measure(Simulation simulation, Consumer<Simulation> run) {
    double[] before = masses(points(simulation));
    double initial = simulation.totalEnergy();
    run.accept(simulation);
    List<Point> points = points(simulation);
    double[] after = masses(points);
    double energy = simulation.totalEnergy();
    double drift = Math.abs(energy - initial - simulation.work().total()) / energy;
    for (int k = 0; k < before.length; k++) {
      drift = Math.max(drift, Math.abs(after[k] / before[k] - 1));
    }
    return new Remapped(points, simulation.clock().step(), drift);
  }

  private static double[] masses(List<Point> points) {
    return IntStream.range(0, points.getFirst().masses().length)
        .mapToDouble(k -> points.stream().mapToDouble(at -> at.masses()[k]).sum())
        .toArray();
  }

  private static double[] read(Simulation simulation, String name) {
    return simulation.readout().registry().stored().stream()
        .filter(each -> each.name().equals(name))
        .findAny()
        .orElseThrow()
        .read();
  }

  private static List<Point> points(Simulation simulation) {
    Spaces spaces = simulation.spaces();
    Rule rule = spaces.rule();
    Composition composition = simulation.composition().orElseThrow();
    double[][] position = simulation.fields().position();
    double[][] velocity = simulation.fields().velocity();
    double[][] energy = simulation.readOnlyState().energy().read();
    double[][] fractions = composition.fractions();
    double[][] densities = composition.partialDensities();
    double[] masses = read(simulation, "masses");
    double[] offsets = read(simulation, "energy_offsets");
    Point[] points = new Point[spaces.zoneCount() * rule.points()];
    new HostSweep(spaces, simulation.machine().team())
        .run(
            block -> {
              double[][][] nodes = block.gather(position);
              double[][][] x = block.apply(rule.values(), nodes);
              double[][][] v = block.apply(rule.values(), block.gather(velocity));
              double[][] volumes = block.volumes(rule, nodes);
              double[][][] e = atPoints(block, rule, energy);
              double[][][] alpha = atPoints(block, rule, fractions);
              double[][][] rho = atPoints(block, rule, densities);
              for (int k = 0; k < block.count() * rule.points(); k++) {
                int z = k / rule.points();
                int q = k % rule.points();
                int place = spaces.batching().at(block.first() + z, rule.points(), q);
                double[] where = Measured.at(x, q, z);
                double volume =
                    volumes[q][z] * simulation.settings().problem().symmetry().weight(where);
                double[] parts = Measured.at(rho, q, z);
                double scale = masses[place] / Arrays.stream(parts).sum();
                double specific = e[0][q][z] + offsets[place];
                double[] shares = Measured.at(alpha, q, z);
                points[block.first() * rule.points() + k] =
                    new Point(
                        block.first() + z,
                        where,
                        Measured.at(v, q, z),
                        volume,
                        Arrays.stream(parts).map(part -> scale * part).toArray(),
                        shares,
                        specific,
                        pressure(
                            composition.materials(), shares, masses[place] / volume, specific));
              }
            });
    return List.of(points);
  }

  /** With no floor, if the materials are gases. */
  private static double pressure(
      List<Material> materials, double[] fractions, double density, double energy) {
    if (!MixedGas.admits(materials.getFirst().law())) {
      return materials.getFirst().pressure(density, energy);
    }
    double softness = 0;
    double rest = 0;
    for (int k = 0; k < fractions.length; k++) {
      double gamma = MixedGas.gamma(materials.get(k));
      softness += fractions[k] / (gamma - 1);
      rest += fractions[k] * gamma * MixedGas.stiffness(materials.get(k)) / (gamma - 1);
    }
    return (density * energy - rest) / softness;
  }

  private static double[][][] atPoints(ZoneBlock block, Rule rule, double[][] fields) {
    return Arrays.stream(fields)
        .map(field -> block.read(field, rule.localValues().columns()))
        .map(table -> block.apply(rule.localValues(), table))
        .toArray(double[][][]::new);
  }

  public double sum(ToDoubleFunction<Point> quantity) {
    return points.stream().mapToDouble(quantity).sum();
  }

  public double greatest(ToDoubleFunction<Point> quantity) {
    return points.stream().mapToDouble(quantity).max().orElseThrow();
  }

  double mean(Predicate<Point> where, ToDoubleFunction<Point> quantity) {
    return points.stream().filter(where).mapToDouble(quantity).average().orElseThrow();
  }

  /** Σ |m_q - V exact|. */
  double massError(ToDoubleFunction<double[]> exact) {
    return sum(at -> Math.abs(at.mass() - at.volume() * exact.applyAsDouble(at.x())));
  }

  double kineticEnergy() {
    return sum(at -> at.mass() * Arrays.stream(at.v()).map(v -> v * v).sum() / 2);
  }
}
