package rankine.hydro.setup;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import rankine.comm.Communicator;
import rankine.fem.basis.ZoneMap;
import rankine.fem.evaluate.ZoneBlock;
import rankine.fem.space.Spaces;
import rankine.hydro.Scenario;
import rankine.linalg.SmallMatrices;
import rankine.mesh.topology.RefinedMesh;
import rankine.physics.Symmetry;

/**
 * Runs a {@link ZoneFit} on each zone of a case whose region's formulas vary. Several threads may
 * call it at once.
 */
final class FirstStateFit {
  /** So many zones of the whole mesh show how large a region's formulas are. */
  private static final int SAMPLED_ZONES = 256;

  /** The velocities that differ from their formulas', by zone, component and node. */
  final Map<Integer, double[][]> velocities = new ConcurrentHashMap<>();

  /** The points' masses of those of these zones that hold a jump or a layer of the velocity. */
  private final Map<Integer, double[]> carried = new ConcurrentHashMap<>();

  private final Spaces spaces;
  private final IdentityHashMap<Scenario.Region, RegionKernel> kernels = new IdentityHashMap<>();
  private final Supplier<FineSampling> sampling;

  /** A thread keeps its block. */
  private final Map<ZoneBlock, Map<RegionKernel, ZoneFit>> fits = new ConcurrentHashMap<>();

  /** Checks a point's state. */
  @FunctionalInterface
  interface Check {
    /** Its specific energy, which is no number if the state is refused. */
    double energy(int zone, Supplier<double[]> place, double density, double heat);
  }

  FirstStateFit(Spaces spaces, Scenario scenario) {
    this.spaces = spaces;
    RefinedMesh mesh = spaces.mesh();
    Map<Scenario.Region, List<double[]>> centres = new HashMap<>();
    scenario.regions().stream()
        .filter(RegionKernel::varies)
        .forEach(region -> centres.put(region, new ArrayList<>()));
    if (!centres.isEmpty()) {
      for (long zone :
          new SplittableRandom(0).longs(SAMPLED_ZONES, 0, mesh.zoneCount()).toArray()) {
        scenario
            .regionOf(mesh, zone)
            .map(centres::get)
            .ifPresent(own -> own.add(mesh.centre(zone)));
      }
    }
    centres.forEach(
        (region, own) -> kernels.put(region, new RegionKernel(region, spaces.dimension(), own)));

    Map<Symmetry, FineSampling> made = new ConcurrentHashMap<>();
    sampling =
        () ->
            made.computeIfAbsent(
                scenario.symmetry(), symmetry -> new FineSampling(spaces, symmetry));
  }

  boolean varies(Scenario.Region region) {
    return kernels.containsKey(region);
  }

  /**
   * Fills one zone's column of both tables, for a region that {@link #varies}.
   *
   * @param zone in the block
   * @return a quadrature point whose density is not finite and positive, if there is one
   */
  Optional<double[]> fill(
      Contents.Geometry geometry,
      int zone,
      Scenario.Region region,
      Check check,
      double[][] densities,
      double[][] energies) {
    ZoneFit fit = fit(geometry.block(), Objects.requireNonNull(kernels.get(region)));
    for (int c = 0; c < fit.places.length; c++) {
      int place = copy(geometry.points()[c], zone, fit.places[c], 0);
      place = copy(geometry.nodes()[c], zone, fit.places[c], place);
      copy(geometry.energyNodes()[c], zone, fit.places[c], place);
    }
    fit.evaluate();
    int number = geometry.block().first() + zone;
    double[] energy = fit.energy;
    boolean finite = true;
    for (int node = 0; node < energy.length; node++) {
      int place = fit.places[0].length - energy.length + node;
      if (!Double.isFinite(energy[node])) {
        energy[node] =
            check.energy(
                number,
                () -> SmallMatrices.column(fit.places, place),
                fit.values[RegionKernel.DENSITY][place],
                fit.values[RegionKernel.HEAT][place]);
        finite &= Double.isFinite(energy[node]);
      }
    }
    for (int q = 0; q < densities.length; q++) {
      if (!(fit.density[q] > 0 && Double.isFinite(fit.density[q]))) {
        return Optional.of(SmallMatrices.column(fit.places, q));
      }
    }
    if (finite) {
      fit.fit(SmallMatrices.column(geometry.volumes(), zone))
          .ifPresent(own -> velocities.put(number, own));
      if (fit.carried.length > 0) {
        carried.put(number, fit.carried);
      }
    }
    ZoneBlock.setColumn(densities, zone, fit.density);
    ZoneBlock.setColumn(energies, zone, energy);
    return Optional.empty();
  }

  /**
   * Zones share their outer nodes, which take a mean. The kinetic energy that the fitted zones lose
   * so becomes their heat, in proportion to Σ m |Δv|². Collective.
   *
   * @param shared the velocity by component and row
   * @param energy batched
   */
  void heat(double[][] shared, double[] energy, Communicator comm) {
    ZoneMap toPoints = spaces.rule().values();
    Map<Integer, Double> shares = new TreeMap<>();
    // The lost energy, Σ m |Δv|² / 2, the mass, and by component the momentum and its change.
    double[] sums = new double[3 + 2 * shared.length];
    for (Map.Entry<Integer, double[]> zone : new TreeMap<>(carried).entrySet()) {
      double[] masses = zone.getValue();
      int[] rows = spaces.nodeRows(zone.getKey());
      double stirred = 0;
      for (int c = 0; c < shared.length; c++) {
        double[] component = shared[c];
        double[] own = toPoints.apply(Objects.requireNonNull(velocities.get(zone.getKey()))[c]);
        double[] kept =
            toPoints.apply(Arrays.stream(rows).mapToDouble(row -> component[row]).toArray());
        for (int q = 0; q < masses.length; q++) {
          double change = own[q] - kept[q];
          stirred += masses[q] * change * change / 2;
          sums[0] += masses[q] * change * (own[q] + kept[q]) / 2;
          sums[3 + 2 * c] += masses[q] * own[q];
          sums[4 + 2 * c] += masses[q] * change;
        }
      }
      sums[1] += stirred;
      sums[2] += Arrays.stream(masses).sum();
      shares.put(zone.getKey(), stirred / Arrays.stream(masses).sum());
    }
    comm.allReduce(sums, sums.length, Communicator.Reduction.SUM);
    // In the frame of those zones, so that it is the same from any other.
    double lost =
        sums[0]
            - IntStream.range(0, shared.length)
                .mapToDouble(c -> sums[3 + 2 * c] / sums[2] * sums[4 + 2 * c])
                .sum();
    int l2Dofs = spaces.shape().l2Dofs();
    shares.forEach(
        (zone, share) -> {
          for (int item = 0; lost > 0 && item < l2Dofs; item++) {
            energy[spaces.batching().at(zone, l2Dofs, item)] += share * lost / sums[1];
          }
        });
  }

  /** Forgets the fit of zones that are filled otherwise. */
  void drop(Set<Integer> zones) {
    carried.keySet().removeAll(zones);
  }

  private ZoneFit fit(ZoneBlock block, RegionKernel kernel) {
    Map<RegionKernel, ZoneFit> own = fits.get(block);
    ZoneFit known = own == null ? null : own.get(kernel);
    return known != null
        ? known
        : fits.computeIfAbsent(block, _ -> new HashMap<>())
            .computeIfAbsent(kernel, _ -> new ZoneFit(kernel, spaces, sampling));
  }

  /** Copies a zone's column, and returns where it ends. */
  private static int copy(double[][] table, int zone, double[] target, int first) {
    for (int item = 0; item < table.length; item++) {
      target[first + item] = table[item][zone];
    }
    return first + table.length;
  }
}
