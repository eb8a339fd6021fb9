package rankine.hydro;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.device.DoubleArray;
import rankine.fem.basis.LagrangeBasis;
import rankine.fem.basis.ZoneMap;
import rankine.fem.evaluate.HostSweep;
import rankine.fem.space.Spaces;
import rankine.hydro.lagrange.Remapper;
import rankine.hydro.lagrange.TimeLoop;
import rankine.hydro.remap.Mixture;
import rankine.linalg.Vector;
import rankine.physics.Material;
import rankine.physics.eos.MixedGas;

/**
 * What the zones of a run with a remap hold, on this rank. All ranks must make the same calls.
 * Arrays on the host are batched as the energy is, with the values at its nodes.
 */
public final class Composition {
  private final Simulation simulation;
  private final Remapper remapper;
  private final Mixture mixture;
  private final Spaces spaces;
  private final double[] gammas;
  private final double[] stiffnesses;
  private final boolean isGas;

  /** A batched array in the device's memory, with so many numbers for each zone. */
  public record ZoneData(String name, DoubleArray array, int perZone) {}

  Composition(Simulation simulation, Remapper remapper) {
    this.simulation = simulation;
    this.remapper = remapper;
    mixture = remapper.mixture();
    spaces = mixture.spaces();
    gammas = mixture.gases().stream().mapToDouble(Mixture.Gas::gamma).toArray();
    stiffnesses = mixture.gases().stream().mapToDouble(Mixture.Gas::stiffness).toArray();
    isGas = MixedGas.admits(remapper.materials().getFirst().law());
  }

  /** All of the run's materials, in the order of their numbers. */
  public List<Material> materials() {
    return remapper.materials();
  }

  /** The share of the volume that each material has, by material. */
  public double[][] fractions() {
    return mixture.isMixed() ? atNodes(fractionData()) : atNodes(ones());
  }

  /** The mass of each material in a unit of volume as of the last remap, by material. */
  public double[][] partialDensities() {
    return atNodes(densityData());
  }

  private double[] ones() {
    double[] ones = new double[(int) spaces.batching().length(spaces.zoneCount(), l2Dofs())];
    Arrays.fill(ones, 1);
    return ones;
  }

  private int l2Dofs() {
    return spaces.shape().l2Dofs();
  }

  private double[] read(ZoneData data) {
    // This refuses a GPU's memory that has been freed.
    var _ = simulation.readOnlyState();
    double[] values = new double[Math.toIntExact(data.array().length())];
    data.array().read(0, values, values.length);
    return values;
  }

  private double[][] atNodes(ZoneData coefficients) {
    return atNodes(read(coefficients));
  }

  private double[][] atNodes(double[] coefficients) {
    int count = materials().size();
    double[][] values = new double[count][coefficients.length / count];
    ZoneMap map = fromBernstein();
    new HostSweep(spaces, simulation.machine().team())
        .run(
            block -> {
              double[][] all = block.read(coefficients, count * l2Dofs());
              for (int k = 0; k < count; k++) {
                double[][] own = Arrays.copyOfRange(all, k * l2Dofs(), (k + 1) * l2Dofs());
                block.write(block.apply(map, own), values[k], 0);
              }
            });
    return values;
  }

  /** From one material's part of the {@link #fractionData} to the values at the energy's nodes. */
  public ZoneMap fromBernstein() {
    LagrangeBasis basis = spaces.orders().thermoBasis();
    return ZoneMap.power(basis.bernsteinValues(basis.nodes()), spaces.dimension());
  }

  /** For each zone, the material that it has most of. */
  List<Material> prevailing() {
    if (!mixture.isMixed()) {
      return IntStream.range(0, spaces.zoneCount()).mapToObj(_ -> materials().getFirst()).toList();
    }
    double[] all = read(fractionData());
    int perZone = fractionData().perZone();
    return IntStream.range(0, spaces.zoneCount())
        .mapToObj(
            zone -> {
              double[] own = new double[perZone];
              Arrays.setAll(own, item -> all[spaces.batching().at(zone, perZone, item)]);
              return materials().get(prevailing(own));
            })
        .toList();
  }

  /** The place of the material that a zone has most of, from its {@link #fractionData}. */
  public int prevailing(double[] coefficients) {
    int best = 0;
    double most = Double.NEGATIVE_INFINITY;
    for (int k = 0; k * l2Dofs() < coefficients.length; k++) {
      double sum = Arrays.stream(coefficients, k * l2Dofs(), (k + 1) * l2Dofs()).sum();
      best = sum > most ? k : best;
      most = Math.max(most, sum);
    }
    return best;
  }

  /** The internal energy in a unit of volume, projected into the energy's space. */
  public double[] energyDensity() {
    return simulation.energyDensity();
  }

  /**
   * At a point with these fractions, this density and this {@link #energyDensity}. Several threads
   * may call it at once.
   */
  public double pressure(double[] fractions, double density, double energyDensity) {
    return isGas
        ? MixedGas.pressure(gammas, stiffnesses, fractions, energyDensity)
        : materials()
            .getFirst()
            .pressure(Math.max(0, density), density > 0 ? energyDensity / density : 0);
  }

  /** The same at several points, with the fractions by material and point. */
  public double[] pressure(double[][] fractions, double[] densities, double[] energyDensities) {
    double[] pressure = new double[densities.length];
    double[] own = new double[fractions.length];
    for (int point = 0; point < pressure.length; point++) {
      for (int material = 0; material < own.length; material++) {
        own[material] = fractions[material][point];
      }
      pressure[point] = pressure(own, densities[point], energyDensities[point]);
    }
    return pressure;
  }

  /** The mass at each quadrature point. */
  public ZoneData massData() {
    return new ZoneData("masses", mixture.masses(), spaces.shape().points());
  }

  /** The fractions' Bernstein coefficients, material by material; none for a single material. */
  public ZoneData fractionData() {
    return new ZoneData(
        "fractions", mixture.fractions(), mixture.isMixed() ? materials().size() * l2Dofs() : 0);
  }

  private ZoneData densityData() {
    return new ZoneData("partial_densities", mixture.densities(), materials().size() * l2Dofs());
  }

  /** All that a checkpoint must hold beside the {@link State}. */
  public List<ZoneData> stored() {
    return Stream.of(
            massData(),
            fractionData(),
            densityData(),
            new ZoneData("energy_offsets", mixture.offsets(), spaces.shape().points()),
            new ZoneData("volumes", mixture.volumes(), 1))
        .filter(data -> data.perZone() > 0)
        .toList();
  }

  /** What the remaps have added to the potential energy since t = 0. */
  public double potentialChange() {
    return remapper.potentialChange();
  }

  /** Takes up what has been written into the {@link #stored} arrays. */
  public void resume(double potentialChange) {
    simulation.change(_ -> remapper.resume(potentialChange));
  }

  /**
   * Makes the next step begin with a remap to the run's target, and be as long as the new mesh
   * allows. That rescues a state whose step has already fallen.
   */
  public void remapFirst() {
    simulation.change(TimeLoop::remapFirst);
  }

  /**
   * Remaps now, to nodes of the caller's choice. They must bound the same domain.
   *
   * @param position by component and node, as in {@link Fields}
   */
  public void moveTo(double[][] position) {
    double[][] agreed = simulation.fields().agreed("position", position);
    simulation.change(
        loop -> {
          Vector target = loop.scratch().position();
          target.write(agreed);
          loop.remapTo(target);
        });
  }

  /** Makes these run just before and just after each remap, in place of any earlier ones. */
  public void surround(Runnable before, Runnable after) {
    remapper.surround(before, after);
  }

  /** For the remaps since the simulation was built. */
  public RemapFigures figures(Sizes sizes) {
    return remapper.figures(sizes.kinematicDofs().add(sizes.energyDofs()).doubleValue());
  }
}
