package rankine.hydro.setup;

import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import rankine.fem.evaluate.ZoneBlock;
import rankine.fem.space.Spaces;
import rankine.hydro.Scenario;
import rankine.hydro.remap.Filler;
import rankine.linalg.SmallMatrices;
import rankine.physics.Material;

/**
 * Fills the zones that a region's surface cuts, in a run with a remap. Each region brings its own
 * state into its share of each point. Several threads may call it at once.
 */
final class CutZones {
  /** By zone. */
  final Map<Integer, Filler.Cut> found = new ConcurrentHashMap<>();

  /** Those that have a share of any. */
  final Set<Scenario.Region> regions = ConcurrentHashMap.newKeySet();

  private final Spaces spaces;
  private final Scenario scenario;
  private final RegionShares shares;
  private final Check check;

  /** Checks a region's state at a place that it holds. */
  @FunctionalInterface
  interface Check {
    /** The density, the specific energy and the velocity; no numbers if that state is refused. */
    double[] state(Scenario.Region region, double[] place);
  }

  CutZones(Spaces spaces, Scenario scenario, Check check) {
    this.spaces = spaces;
    this.scenario = scenario;
    this.check = check;
    shares = new RegionShares(spaces, scenario);
  }

  /**
   * Overwrites the cut zones' columns of both tables, and gives them their own velocities.
   *
   * @param own each zone's region by its centre
   * @param velocities by zone, component and node
   */
  void fill(
      Contents.Geometry zones,
      Scenario.Region[] own,
      double[][] densities,
      double[][] energies,
      Map<Integer, double[][]> velocities) {
    ZoneBlock block = zones.block();
    double[][][] probes = shares.probes(block, zones.nodes());
    for (int column = 0; column < block.count(); column++) {
      int zone = block.first() + column;
      long baseZone = spaces.mesh().baseZone(spaces.globalZone(zone));
      int number = scenario.regions().indexOf(own[zone]);
      if (shares.isCut(probes, column, baseZone, number)) {
        double[][] nodes = columns(zones.nodes(), column);
        double[] volumes = SmallMatrices.column(zones.volumes(), column);
        Zone mixed = new Zone(nodes, columns(zones.points(), column), volumes);
        shares.of(nodes, volumes, baseZone, number).forEach(mixed::add);
        double[] energy = new double[energies.length];
        Arrays.fill(energy, Arrays.stream(mixed.energy).sum() / Arrays.stream(mixed.mass).sum());
        ZoneBlock.setColumn(energies, column, energy);
        ZoneBlock.setColumn(densities, column, mixed.atPoints(q -> mixed.mass[q] / volumes[q]));
        found.put(zone, mixed.cut(energy[0]));
        velocities.put(zone, mixed.velocity());
      }
    }
  }

  private static double[][] columns(double[][][] tables, int zone) {
    return Arrays.stream(tables)
        .map(table -> SmallMatrices.column(table, zone))
        .toArray(double[][]::new);
  }

  /** The sums over one zone's regions. */
  private final class Zone {
    private final double[][] nodes;
    private final double[][] points;
    private final double[] volumes;
    private final double[] mass;
    private final double[] energy;

    /** By component and node: the regions' velocities times their masses in the zone. */
    private final double[][] momenta;

    /** By material, and then by point. */
    private final double[] masses;

    /** The fractions likewise, and then the energies. */
    private final double[] parts;

    Zone(double[][] nodes, double[][] points, double[] volumes) {
      this.nodes = nodes;
      this.points = points;
      this.volumes = volumes;
      mass = new double[volumes.length];
      energy = new double[volumes.length];
      momenta = new double[nodes.length][nodes[0].length];
      masses = new double[scenario.materials().size() * volumes.length];
      parts = new double[2 * masses.length];
    }

    /**
     * A region's formulas are taken a little beyond it. Where they fail there, one of its own
     * places stands in.
     */
    void add(RegionShares.Share share) {
      Scenario.Region region = share.region();
      regions.add(region);
      Material material = region.material().apply(share.inside());
      double[] inside = check.state(region, share.inside());
      int first = scenario.materials().indexOf(material) * volumes.length;
      double total = 0;
      for (int q = 0; q < volumes.length; q++) {
        double[] x = SmallMatrices.column(points, q);
        double density = region.density().at(x);
        double heat = region.heat().at(x);
        double specific = region.isPressure() ? material.energy(density, heat) : heat;
        boolean isValid =
            density > 0
                && specific >= material.leastEnergy(density)
                && material.fault(density, specific).isEmpty();
        double own = share.shares()[q] * volumes[q] * (isValid ? density : inside[0]);
        double held = own * (isValid ? specific : inside[1]);
        total += own;
        mass[q] += own;
        energy[q] += held;
        masses[first + q] += own;
        parts[first + q] += share.shares()[q];
        parts[masses.length + first + q] += held;
      }
      for (int k = 0; k < nodes.length * nodes[0].length; k++) {
        int c = k % nodes.length;
        double velocity =
            region.velocity().get(c).at(SmallMatrices.column(nodes, k / nodes.length));
        momenta[c][k / nodes.length] +=
            total * (Double.isFinite(velocity) ? velocity : inside[2 + c]);
      }
    }

    double[] atPoints(IntToDoubleFunction value) {
      return IntStream.range(0, volumes.length).mapToDouble(value).toArray();
    }

    Filler.Cut cut(double meanEnergy) {
      return new Filler.Cut(masses, parts, atPoints(q -> energy[q] / mass[q] - meanEnergy));
    }

    double[][] velocity() {
      double total = Arrays.stream(mass).sum();
      return Arrays.stream(momenta)
          .map(each -> SmallMatrices.scaled(1 / total, each))
          .toArray(double[][]::new);
    }
  }
}
