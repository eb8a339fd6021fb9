package rankine.io.probe;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import rankine.fem.basis.PointBasis;
import rankine.fem.space.Spaces;
import rankine.hydro.Composition;
import rankine.hydro.Simulation;
import rankine.hydro.state.PressureProjection;
import rankine.hydro.state.RunMaterials;
import rankine.hydro.state.ShownField;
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
  private final RunMaterials materials;
  private final ZoneRecord record;
  private final PressureProjection pressure;
  private final List<ShownField> extras;
  private final int nodes;
  private final int l2Dofs;
  private final @Nullable Composition composition;

  /** By the part of a job; each is made when that part first needs it. */
  private final Map<Integer, Worker> workers = new ConcurrentHashMap<>();

  /** Collective. */
  Evaluator(Simulation simulation, ZoneRecord record, ProbeExecutor executor) {
    this.executor = executor;
    this.record = record;
    spaces = simulation.spaces();
    symmetry = simulation.settings().problem().symmetry();
    materials = simulation.readout().materialNumbers();
    pressure = simulation.readout().pressureProjection();
    extras = simulation.readout().registry().shown();
    composition = simulation.composition().orElse(null);
    columns = Columns.of(simulation);
    nodes = spaces.shape().nodes();
    l2Dofs = spaces.shape().l2Dofs();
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
          Worker worker = workers.computeIfAbsent(part, _ -> new Worker());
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
    private final PointBasis continuousBasis = spaces.element().continuousBasis();
    private final PointBasis localBasis = spaces.element().localBasis();
    private final ZoneDensities projection = new ZoneDensities(spaces, symmetry);
    private final double[][] densities = new double[LANES][l2Dofs];
    private final PressureProjection.Projector pressures = pressure.new Projector();
    private final double[] row = new double[columns.count()];

    void project() {
      projection.measure(zones);
      projection.density(zones, densities);
    }

    /** The next call overwrites it. */
    double[] row(double time, SamplePoint spot, int lane) {
      int dimension = columns.dimension();
      double[] continuous = continuousBasis.at(spot.reference);
      double[] local = localBasis.at(spot.reference);
      row[Columns.TIME] = time;
      for (int c = 0; c < dimension; c++) {
        row[Columns.POSITION + c] =
            spot.moving
                ? value(continuous, spot.unknowns, c * nodes) - spot.shift[c]
                : spot.origin[c];
        row[columns.velocity() + c] = value(continuous, spot.unknowns, (dimension + c) * nodes);
      }
      row[columns.density()] = value(local, densities[lane], 0);
      row[columns.energy()] = value(local, spot.unknowns, record.energy());
      int material =
          composition == null
              ? materials.ofZones()[spot.zone]
              : composition.prevailing(spot.unknowns, record.start(composition.fractionData()));
      double[] projected =
          pressures.project(
              point -> projection.volume(lane, point),
              spot.unknowns,
              record.energy(),
              materials.all().get(material));
      row[columns.pressure()] =
          pressures
              .limits(materials.all().get(material))
              .shown(value(local, projected, 0), row[columns.density()], row[columns.energy()]);
      row[columns.material()] = material + 1;
      for (int k = 0; k < extras.size(); k++) {
        ShownField extra = extras.get(k);
        row[columns.extra() + k] =
            value(local, extra.inZone(spot.unknowns, record.start(extra.data())), 0);
      }
      return row;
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
