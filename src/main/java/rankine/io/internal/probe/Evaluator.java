package rankine.io.internal.probe;

import java.util.List;
import rankine.fem.Spaces;
import rankine.io.internal.output.ZoneMaterials;
import rankine.physics.Symmetry;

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

  Evaluator(Spaces spaces, ZoneMaterials materials, Symmetry symmetry) {
    this.materials = materials;
    columns = new Columns(spaces.dimension());
    reference = new ReferenceZone(spaces);
    densities = new ZoneDensities(spaces, symmetry);
    nodes = spaces.shape().nodes();
  }

  /** The rows of so many spots, one after another; zeros for those that this rank lacks. */
  double[] rows(double time, List<Find> finds, int spots) {
    double[] rows = new double[spots * columns.count()];
    if (!finds.isEmpty()) {
      double[][] density = densities.of(finds.stream().map(Find::unknowns).toList());
      for (int k = 0; k < density.length; k++) {
        double[] row = row(time, finds.get(k), density[k]);
        System.arraycopy(row, 0, rows, finds.get(k).number() * row.length, row.length);
      }
    }
    return rows;
  }

  private double[] row(double time, Find find, double[] density) {
    int dimension = columns.dimension();
    double[] row = new double[columns.count()];
    double[] continuous = reference.continuousBasis.apply(find.reference());
    double[] local = reference.localBasis.apply(find.reference());
    row[Columns.TIME] = time;
    for (int c = 0; c < dimension; c++) {
      row[Columns.POSITION + c] =
          find.moving() ? value(continuous, find.unknowns(), c * nodes) : find.place()[c];
      row[columns.velocity() + c] = value(continuous, find.unknowns(), (dimension + c) * nodes);
    }
    row[columns.density()] = value(local, density, 0);
    row[columns.energy()] = value(local, find.unknowns(), 2 * dimension * nodes);
    row[columns.pressure()] =
        materials
            .get(find.zone())
            .pressure(Math.max(0, row[columns.density()]), row[columns.energy()]);
    row[columns.material()] = materials.number(find.zone());
    return row;
  }

  private static double value(double[] basis, double[] coefficients, int first) {
    double sum = 0;
    for (int k = 0; k < basis.length; k++) {
      sum += basis[k] * coefficients[first + k];
    }
    return sum;
  }
}
