package rankine.io.probe;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.fem.space.Spaces;
import rankine.hydro.Composition;
import rankine.hydro.Simulation;
import rankine.io.output.ZoneMaterials;
import rankine.linalg.DenseMatrix;
import rankine.physics.Symmetry;

/**
 * Turns the unknowns of the spots' zones into rows. It touches neither the device nor other ranks,
 * so it may run beside the next step.
 */
final class Evaluator {
  private static final int LANES = ZoneDensities.LANES;

  private final ProbeExecutor executor;
  private final Spaces spaces;
  private final Symmetry symmetry;
  private final Columns columns;
  private final ZoneMaterials materials;
  private final int nodes;
  private final int l2Dofs;

  /** Among a mixed zone's unknowns. */
  private final int massesAt;

  private final int fractionsAt;

  private final @Nullable Composition composition;

  /** From a material's coefficients to its fractions at the energy's nodes. */
  private final @Nullable DenseMatrix toFractions;

  private final PerPart<Worker> workers;

  /** Collective. */
  Evaluator(Communicator comm, Simulation simulation, ProbeExecutor executor) {
    this.executor = executor;
    spaces = simulation.spaces();
    symmetry = simulation.settings().problem().symmetry();
    materials = ZoneMaterials.of(comm, simulation);
    composition = simulation.composition().orElse(null);
    toFractions = composition == null ? null : composition.fromBernstein().expanded();
    columns = Columns.of(simulation);
    nodes = spaces.shape().nodes();
    l2Dofs = spaces.shape().l2Dofs();
    massesAt = 2 * spaces.dimension() * nodes;
    fractionsAt = massesAt + spaces.shape().points();
    workers = new PerPart<>(executor, Worker::new);
  }

  /** The spots' rows, one after another; zeros for those that this rank does not hold. */
  double[] rows(double time, List<SamplePoint> spots) {
    double[] rows = new double[spots.size() * columns.count()];
    int[] held = new int[spots.size()];
    int count = 0;
    for (int k = 0; k < held.length; k++) {
      if (spots.get(k).isHere()) {
        held[count++] = k;
      }
    }
    int end = count;
    if (end == 0) {
      return rows;
    }
    executor.forRanges(
        Math.ceilDiv(end, LANES),
        (part, from, to) -> {
          Worker worker = workers.get(part);
          for (int first = from * LANES; first < to * LANES; first += LANES) {
            // The last zone fills the lanes that are left over.
            for (int lane = 0; lane < LANES; lane++) {
              worker.zones[lane] = spots.get(held[Math.min(first + lane, end - 1)]).unknowns;
            }
            worker.project();
            for (int k = first; k < Math.min(first + LANES, end); k++) {
              double[] row = worker.row(time, spots.get(held[k]), k - first);
              System.arraycopy(row, 0, rows, held[k] * row.length, row.length);
            }
          }
        });
    return rows;
  }

  private final class Worker {
    final double[][] zones = new double[LANES][];
    private final ReferenceZone reference = new ReferenceZone(spaces);
    private final ZoneDensities projection = new ZoneDensities(spaces, symmetry);
    private final double[][] densities = new double[LANES][l2Dofs];
    private final double[][] energies = new double[LANES][l2Dofs];
    private final double[] row = new double[columns.count()];

    void project() {
      projection.measure(zones);
      projection.density(zones, densities);
      if (composition != null) {
        projection.energy(zones, massesAt, energies);
      }
    }

    /** The next call overwrites it. */
    double[] row(double time, SamplePoint spot, int lane) {
      int dimension = columns.dimension();
      double[] continuous = reference.continuousBasis.apply(spot.reference);
      double[] local = reference.localBasis.apply(spot.reference);
      row[Columns.TIME] = time;
      for (int c = 0; c < dimension; c++) {
        row[Columns.POSITION + c] =
            spot.moving ? value(continuous, spot.unknowns, c * nodes) : spot.place[c];
        row[columns.velocity() + c] = value(continuous, spot.unknowns, (dimension + c) * nodes);
      }
      row[columns.density()] = value(local, densities[lane], 0);
      row[columns.energy()] = value(local, spot.unknowns, spot.unknowns.length - 2 * l2Dofs);
      if (composition == null) {
        row[columns.pressure()] =
            materials
                .get(spot.zone)
                .pressure(Math.max(0, row[columns.density()]), row[columns.energy()]);
        row[columns.material()] = materials.number(spot.zone);
      } else {
        mix(composition, spot.unknowns, local, value(local, energies[lane], 0));
      }
      return row;
    }

    /** Gives the row the fractions, the pressure and the prevailing material of a mixed zone. */
    private void mix(Composition mixture, double[] unknowns, double[] local, double energy) {
      double[] coefficients =
          Arrays.copyOfRange(unknowns, fractionsAt, unknowns.length - 2 * l2Dofs);
      double[] fractions = {1};
      if (columns.fractions() > 0) {
        double[] bernstein = Objects.requireNonNull(toFractions).premultiplied(local);
        fractions = new double[columns.fractions()];
        Arrays.setAll(fractions, k -> value(bernstein, coefficients, k * l2Dofs));
        System.arraycopy(fractions, 0, row, columns.fraction(), fractions.length);
      }
      row[columns.pressure()] = mixture.pressure(fractions, row[columns.density()], energy);
      row[columns.material()] = 1 + mixture.prevailing(coefficients);
    }
  }

  private static double value(double[] basis, double[] coefficients, int first) {
    double sum = 0;
    for (int k = 0; k < basis.length; k++) {
      sum += basis[k] * coefficients[first + k];
    }
    return sum;
  }
}
