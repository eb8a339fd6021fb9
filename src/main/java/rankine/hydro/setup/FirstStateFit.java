package rankine.hydro.setup;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import rankine.fem.evaluate.ZoneBlock;
import rankine.fem.space.Spaces;
import rankine.hydro.Scenario;
import rankine.physics.Symmetry;

/**
 * Runs a {@link ZoneFit} on each zone of a case whose region's formulas vary. Several threads may
 * call it at once.
 */
final class FirstStateFit {
  /** The velocities that differ from their formulas', by zone, component and node. */
  final Map<Integer, double[][]> velocities = new ConcurrentHashMap<>();

  private final Spaces spaces;
  private final Map<Scenario.Region, RegionKernel> kernels = new IdentityHashMap<>();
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
    scenario.regions().stream()
        .filter(RegionKernel::varies)
        .forEach(region -> kernels.put(region, new RegionKernel(region, spaces.dimension())));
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
    ZoneFit fit =
        fits.computeIfAbsent(geometry.block(), _ -> new IdentityHashMap<>())
            .computeIfAbsent(kernels.get(region), kernel -> new ZoneFit(kernel, spaces, sampling));
    for (int c = 0; c < fit.places.length; c++) {
      int place = 0;
      for (double[][][] table :
          List.of(geometry.points(), geometry.nodes(), geometry.energyNodes())) {
        for (double[] item : table[c]) {
          fit.places[c][place++] = item[zone];
        }
      }
    }
    fit.evaluate();
    int number = geometry.block().first() + zone;
    double[] energy = new double[energies.length];
    for (int node = 0; node < energy.length; node++) {
      int place = fit.places[0].length - energy.length + node;
      energy[node] =
          check.energy(
              number,
              () -> ZoneBlock.column(fit.places, place),
              fit.values[RegionKernel.DENSITY][place],
              fit.values[RegionKernel.HEAT][place]);
    }
    for (int q = 0; q < densities.length; q++) {
      if (!(fit.density[q] > 0 && Double.isFinite(fit.density[q]))) {
        return Optional.of(ZoneBlock.column(fit.places, q));
      }
    }
    if (Double.isFinite(Arrays.stream(energy).sum())) {
      fit.fit(ZoneBlock.column(geometry.volumes(), zone), energy)
          .ifPresent(own -> velocities.put(number, own));
    }
    ZoneBlock.setColumn(densities, zone, fit.density);
    ZoneBlock.setColumn(energies, zone, energy);
    return Optional.empty();
  }
}
