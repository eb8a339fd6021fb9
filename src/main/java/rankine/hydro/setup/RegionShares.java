package rankine.hydro.setup;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import rankine.fem.basis.Gauss;
import rankine.fem.basis.ZoneMap;
import rankine.fem.evaluate.ZoneBlock;
import rankine.fem.space.Spaces;
import rankine.hydro.Scenario;
import rankine.linalg.SmallMatrices;

/**
 * Finds the share that each region has at the points of a zone which their surfaces cut. The shares
 * are linear in the zone: they have the regions' volumes, and as much of their first moments as
 * keeps them positive. Several threads may call it at once.
 */
final class RegionShares {
  /** A surface this near to a face, in widths of the zone, counts as on it. */
  private static final double MARGIN = 1e-3;

  /** Along each axis through the centre, so many points look for a thin layer. */
  private static final int ACROSS = 12;

  /** With these batches of the {@link FineSampling}, a share is right to about 0.3%. */
  private static final int BATCHES = 4;

  private final Scenario scenario;
  private final FineSampling sampling;

  /** From the nodes to the points that look for a cut. */
  private final ZoneMap toProbes;

  /** The quadrature points' reference coordinates, by axis. */
  private final double[][] points;

  /**
   * One region's part of a zone.
   *
   * @param shares at the quadrature points
   * @param inside a place that the region holds
   */
  record Share(Scenario.Region region, double[] shares, double[] inside) {}

  RegionShares(Spaces spaces, Scenario scenario) {
    this.scenario = scenario;
    sampling = new FineSampling(spaces, scenario.symmetry());
    int dimension = spaces.dimension();
    List<double[]> probes =
        new ArrayList<>(
            List.of(SmallMatrices.grid(new double[] {MARGIN, 0.5, 1 - MARGIN}, dimension)));
    for (int k = 0; k < ACROSS * dimension; k++) {
      double[] probe = new double[dimension];
      Arrays.fill(probe, 0.5);
      probe[k / ACROSS] = (k % ACROSS + 0.5) / ACROSS;
      probes.add(probe);
    }
    toProbes = spaces.element().continuousBasis().toPoints(probes.toArray(double[][]::new));
    double[][] grid = SmallMatrices.grid(Gauss.points(spaces.shape().weights().length), dimension);
    points = new double[dimension][];
    Arrays.setAll(points, axis -> SmallMatrices.column(grid, axis));
  }

  /** The places at which {@link #isCut} looks, by component. */
  double[][][] probes(ZoneBlock block, double[][][] nodes) {
    return block.apply(toProbes, nodes);
  }

  /** Whether any other region than its own shows in that zone of the block. */
  boolean isCut(double[][][] probes, int zone, long baseZone, int own) {
    double[] x = new double[probes.length];
    for (int k = 0; k < probes[0].length; k++) {
      for (int c = 0; c < x.length; c++) {
        x[c] = probes[c][k][zone];
      }
      int found = scenario.regionAt(baseZone, x);
      if (found >= 0 && found != own) {
        return true;
      }
    }
    return false;
  }

  /**
   * A point in no region belongs to the zone's own.
   *
   * @param nodes by component
   * @param volumes of the quadrature points
   */
  List<Share> of(double[][] nodes, double[] volumes, long baseZone, int own) {
    int dimension = nodes.length;
    double volume = Arrays.stream(volumes).sum();
    double[] centre =
        Arrays.stream(points)
            .mapToDouble(along -> SmallMatrices.dot(along, volumes) / volume)
            .toArray();
    // By region: the first moments about that centre, and last the weight.
    double[][] moments = new double[scenario.regions().size()][dimension + 1];
    double[][] inside = new double[moments.length][];
    double[][] all = new double[2][dimension + 1];
    sampling.visit(
        nodes,
        BATCHES,
        (reference, place, weight) -> {
          int found = scenario.regionAt(baseZone, place);
          int region = found < 0 ? own : found;
          inside[region] = moments[region][dimension] == 0 ? place.clone() : inside[region];
          for (int a = 0; a <= dimension; a++) {
            double arm = a < dimension ? reference[a] - centre[a] : 1;
            moments[region][a] += weight * arm;
            all[0][a] += weight * arm;
            all[1][a] += weight * arm * arm;
          }
        });
    int[] present =
        IntStream.range(0, moments.length)
            .filter(region -> moments[region][dimension] > 0)
            .toArray();
    double[][] tilts = new double[moments.length][volumes.length];
    double kept = 1;
    for (int region : present) {
      double mean = moments[region][dimension] / all[0][dimension];
      for (int q = 0; q < volumes.length; q++) {
        for (int a = 0; a < dimension; a++) {
          tilts[region][q] +=
              (moments[region][a] - mean * all[0][a]) / all[1][a] * (points[a][q] - centre[a]);
        }
        kept = tilts[region][q] < 0 ? Math.min(kept, -mean / tilts[region][q]) : kept;
      }
    }
    List<Share> shares = new ArrayList<>();
    for (int region : present) {
      double[] means = new double[volumes.length];
      Arrays.fill(means, moments[region][dimension] / all[0][dimension]);
      double[] tilted = SmallMatrices.plus(means, kept, tilts[region]);
      Arrays.setAll(tilted, q -> Math.max(0, tilted[q]));
      shares.add(new Share(scenario.regions().get(region), tilted, inside[region]));
    }
    return shares;
  }
}
