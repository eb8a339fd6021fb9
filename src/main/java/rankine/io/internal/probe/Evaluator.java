package rankine.io.internal.probe;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.fem.Spaces;
import rankine.hydro.Composition;
import rankine.hydro.Simulation;
import rankine.io.internal.output.ZoneMaterials;
import rankine.linalg.DenseMatrix;

/**
 * Turns the zones' unknowns into rows. It touches neither the device nor other ranks, so it may run
 * beside the next step; but only on one thread at a time.
 */
final class Evaluator {
  /**
   * A spot that this rank holds, as it is at one time.
   *
   * @param number its place among all spots of the reading
   * @param place its position, unless it moves
   * @param reference its point in the zone, which is only near the place's until the row is made
   */
  record Find(
      int number,
      int zone,
      double[] place,
      boolean moving,
      double[] reference,
      double[] unknowns) {}

  private final Columns columns;
  private final ZoneMaterials materials;
  private final ReferenceZone reference;
  private final ZoneDensities densities;
  private final int nodes;

  /** Among a mixed zone's unknowns. */
  private final int massesAt;

  private final int fractionsAt;

  private final @Nullable Composition composition;

  /** From a material's coefficients to its fractions at the energy's nodes. */
  private final @Nullable DenseMatrix toFractions;

  /** Collective. */
  Evaluator(Communicator comm, Simulation simulation) {
    Spaces spaces = simulation.spaces();
    materials = ZoneMaterials.of(comm, simulation);
    composition = simulation.composition().orElse(null);
    toFractions = composition == null ? null : composition.fromBernstein().expanded();
    columns = Columns.of(simulation);
    reference = new ReferenceZone(spaces);
    densities = new ZoneDensities(spaces, simulation.settings().problem().symmetry());
    nodes = spaces.shape().nodes();
    massesAt = 2 * spaces.dimension() * nodes;
    fractionsAt = massesAt + spaces.shape().points();
  }

  /** The rows of so many spots, one after another; zeros for those that this rank lacks. */
  double[] rows(double time, List<Find> finds, int spots) {
    double[] rows = new double[spots * columns.count()];
    if (!finds.isEmpty()) {
      List<double[]> zones = finds.stream().map(Find::unknowns).toList();
      double[][] density = densities.of(zones);
      double[][] energy = composition == null ? density : densities.ofEnergy(zones, massesAt);
      for (int k = 0; k < density.length; k++) {
        double[] row = row(time, finds.get(k), density[k]);
        if (composition != null) {
          mix(row, finds.get(k), energy[k]);
        }
        System.arraycopy(row, 0, rows, finds.get(k).number() * row.length, row.length);
      }
    }
    return rows;
  }

  private double[] row(double time, Find find, double[] density) {
    int dimension = columns.dimension();
    double[] row = new double[columns.count()];
    if (!find.moving()) {
      var _ = reference.follow(find.unknowns(), find.place(), find.reference(), false);
    }
    double[] continuous = reference.continuousBasis.apply(find.reference());
    double[] local = reference.localBasis.apply(find.reference());
    row[Columns.TIME] = time;
    for (int c = 0; c < dimension; c++) {
      row[Columns.POSITION + c] =
          find.moving() ? value(continuous, find.unknowns(), c * nodes) : find.place()[c];
      row[columns.velocity() + c] = value(continuous, find.unknowns(), (dimension + c) * nodes);
    }
    row[columns.density()] = value(local, density, 0);
    row[columns.energy()] =
        value(local, find.unknowns(), find.unknowns().length - 2 * local.length);
    row[columns.pressure()] =
        materials
            .get(find.zone())
            .pressure(Math.max(0, row[columns.density()]), row[columns.energy()]);
    row[columns.material()] = materials.number(find.zone());
    return row;
  }

  /** Gives a row the fractions, the pressure and the prevailing material of a mixed zone. */
  private void mix(double[] row, Find find, double[] energy) {
    Composition mixture = Objects.requireNonNull(composition);
    double[] local = reference.localBasis.apply(find.reference());
    double[] coefficients =
        Arrays.copyOfRange(find.unknowns(), fractionsAt, find.unknowns().length - 2 * local.length);
    double[] bernstein = Objects.requireNonNull(toFractions).premultiplied(local);
    double[] fractions = {1};
    if (columns.fractions() > 0) {
      fractions = new double[columns.fractions()];
      Arrays.setAll(fractions, k -> value(bernstein, coefficients, k * local.length));
      System.arraycopy(fractions, 0, row, columns.fraction(), fractions.length);
    }
    row[columns.pressure()] =
        mixture.pressure(fractions, row[columns.density()], value(local, energy, 0));
    row[columns.material()] = 1 + mixture.prevailing(coefficients);
  }

  private static double value(double[] basis, double[] coefficients, int first) {
    double sum = 0;
    for (int k = 0; k < basis.length; k++) {
      sum += basis[k] * coefficients[first + k];
    }
    return sum;
  }
}
