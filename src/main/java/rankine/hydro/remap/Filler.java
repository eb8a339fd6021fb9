package rankine.hydro.remap;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.fem.basis.ZoneMap;
import rankine.fem.evaluate.HostSweep;
import rankine.fem.evaluate.ZoneBlock;
import rankine.fem.space.Spaces;
import rankine.hydro.State;
import rankine.hydro.state.ZoneData;
import rankine.hydro.state.ZonePoints;
import rankine.linalg.SmallMatrices;
import rankine.physics.Material;
import rankine.physics.Symmetry;

/** Writes the materials of mixed zones from the host. */
public final class Filler {
  private Filler() {}

  /**
   * A zone's first state at its points, if regions share it.
   *
   * @param masses as a zone of {@link MixedZones#masses}
   * @param parts as one of {@link MixedZones#parts}, without the volumes
   * @param offsets δ
   */
  public record Cut(double[] masses, double[] parts, double[] offsets) {}

  /** Gives each zone that is not cut the one material at that place in the list. */
  public static void withRegions(Mixture mixture, int[] ofZones, Map<Integer, Cut> cuts) {
    if (!cuts.isEmpty()) {
      int points = mixture.zones.spaces.shape().points();
      double[] offsets = new double[Math.toIntExact(mixture.offsets.length())];
      cuts.forEach(
          (zone, cut) -> {
            for (int q = 0; q < points; q++) {
              offsets[mixture.zones.spaces.batching().at(zone, points, q)] = cut.offsets[q];
            }
          });
      mixture.offsets.write(0, offsets, offsets.length);
    }
    fill(
        mixture,
        (block, masses, parts, total) -> {
          for (int zone = 0; zone < block.count(); zone++) {
            Cut cut = cuts.get(block.first() + zone);
            if (cut != null) {
              ZoneBlock.setColumn(masses, zone, cut.masses);
              ZoneBlock.setColumn(parts, zone, cut.parts);
              continue;
            }
            int first = ofZones[block.first() + zone] * total.length;
            for (int q = 0; q < total.length; q++) {
              masses[first + q][zone] = total[q][zone];
              parts[first + q][zone] = 1;
            }
          }
        });
  }

  /**
   * Converts the mixed zones of release 0.1.0: ideal and stiffened gases at one pressure p, with
   * ε_l = α_l (p + γ_l p∞_l) / (γ_l - 1).
   *
   * @param fractions α_l as Bernstein coefficients, material by material and batched
   * @param densities ρ_l likewise, of which only the shares count
   */
  public static void withMixedGases(
      Mixture mixture, State state, double[] fractions, double[] densities) {
    Spaces spaces = mixture.zones.spaces;
    Symmetry symmetry = mixture.zones.symmetry;
    List<Material> gases = mixture.materials;
    int count = gases.size();
    double[] rest = gases.stream().mapToDouble(gas -> gas.energy(1, 0)).toArray();
    double[] softness =
        gases.stream().mapToDouble(gas -> 1 / (gas.constants().getFirst() - 1)).toArray();
    double[][] position = state.position().read();
    double[] energy = state.energy().read()[0];
    double[] offsets = mixture.offsets.read();
    fill(
        mixture,
        (block, masses, parts, total) -> {
          int points = total.length;
          double[][] volumes = ZonePoints.volumes(block, spaces.rule(), symmetry, position);
          double[][] e =
              block.apply(spaces.rule().localValues(), block.read(energy, spaces.shape().l2Dofs()));
          double[][] delta = block.read(offsets, points);
          double[][][] alpha = atPoints(spaces, block, fractions, count);
          double[][][] rho = atPoints(spaces, block, densities, count);
          for (int k = 0; k < points * block.count(); k++) {
            int q = k % points;
            int z = k / points;
            double[] own = Arrays.stream(alpha).mapToDouble(each -> each[q][z]).toArray();
            double density = Arrays.stream(rho).mapToDouble(each -> each[q][z]).sum();
            double perVolume = total[q][z] * (e[q][z] + delta[q][z]) / volumes[q][z];
            double pressure =
                (perVolume - SmallMatrices.dot(own, rest)) / SmallMatrices.dot(own, softness);
            for (int l = 0; l < count; l++) {
              masses[l * points + q][z] = total[q][z] * rho[l][q][z] / density;
              parts[l * points + q][z] = own[l];
              parts[(count + l) * points + q][z] =
                  own[l] * volumes[q][z] * (softness[l] * pressure + rest[l]);
            }
          }
        });
  }

  private static double[][][] atPoints(
      Spaces spaces, ZoneBlock block, double[] coefficients, int count) {
    ZoneMap map = ZoneMap.power(Bases.of(spaces).bernstein(), spaces.dimension());
    int size = map.columns();
    double[][] all = block.read(coefficients, count * size);
    return IntStream.range(0, count)
        .mapToObj(l -> block.apply(map, Arrays.copyOfRange(all, l * size, (l + 1) * size)))
        .toArray(double[][][]::new);
  }

  /** Sets a block's entries that are not zero, in the order of {@link MixedZones#parts}. */
  @FunctionalInterface
  private interface Source {
    void fill(ZoneBlock block, double[][] masses, double[][] parts, double[][] pointMasses);
  }

  private static void fill(Mixture mixture, Source source) {
    if (mixture.mixed.isEmpty()) {
      return;
    }
    Spaces spaces = mixture.zones.spaces;
    ZoneData masses = mixture.mixed.get().masses();
    ZoneData parts = mixture.mixed.get().parts();
    double[] total = mixture.masses.read();
    HostSweep sweep = new HostSweep(spaces, mixture.zones.passes.machine.team());
    HostSweep.Output massOutput = sweep.output(masses.array(), masses.perZone());
    HostSweep.Output partOutput = sweep.output(parts.array(), parts.perZone());
    sweep.run(
        block -> {
          double[][] own = block.table(masses.perZone());
          double[][] states = block.table(parts.perZone());
          Stream.of(own, states).flatMap(Arrays::stream).forEach(item -> Arrays.fill(item, 0));
          source.fill(block, own, states, block.read(total, spaces.shape().points()));
          massOutput.put(block, own);
          partOutput.put(block, states);
        });
  }
}
