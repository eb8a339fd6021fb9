package rankine.io.output;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import rankine.comm.Communicator;
import rankine.fem.space.Spaces;
import rankine.hydro.Clock;
import rankine.hydro.Simulation;
import rankine.hydro.State;
import rankine.physics.Material;

/**
 * The fields of one rank at one step, copied to the host for the writers.
 *
 * @param materials by zone
 */
public record Snapshot(
    Communicator comm,
    Spaces spaces,
    Clock clock,
    ZoneField position,
    ZoneField velocity,
    ZoneField energy,
    ZoneField density,
    List<Material> materials) {
  /** Numbers the materials. Collective. */
  public Snapshot {
    materials = ZoneMaterials.of(comm, materials);
  }

  /** Collective. */
  public static Snapshot of(Communicator comm, Simulation simulation) {
    Spaces spaces = simulation.spaces();
    State state = simulation.readOnlyState();
    return new Snapshot(
        comm,
        spaces,
        simulation.clock(),
        new ZoneField(spaces, state.position().read(), true),
        new ZoneField(spaces, state.velocity().read(), true),
        new ZoneField(spaces, state.energy().read(), false),
        new ZoneField(spaces, new double[][] {simulation.density()}, false),
        ZoneMaterials.of(comm, simulation));
  }

  /**
   * The number of a zone's material, or of the one that it has most of, from 1. In a case, the
   * regions' order gives the numbers.
   */
  public int material(int zone) {
    return ZoneMaterials.of(comm, materials).number(zone);
  }

  /** How many materials the whole run has. */
  public int materialCount() {
    return ZoneMaterials.of(comm, materials).kinds();
  }

  private Optional<MixedZones> mixed() {
    return ZoneMaterials.of(comm, materials).mixed();
  }

  /**
   * The volume fractions in the energy's space, with a component for each material in the order of
   * their numbers. Only a run with a remap and several materials has them.
   */
  public Optional<ZoneField> fractions() {
    return mixed().map(MixedZones::fractions).filter(_ -> materialCount() > 1);
  }

  /** How many {@link #fractions} there are. */
  public int fractionCount() {
    return fractions().isPresent() ? materialCount() : 0;
  }

  /** At the nodes of the energy's space. */
  double[] nodalPressure(int zone) {
    return pressure(zone, (field, component) -> field.coefficients(zone, component));
  }

  /**
   * At a sampler's points, by the solver's own equation of state. A density that dips below 0
   * counts as 0.
   */
  public double[] pressure(Sampler sampler, int zone) {
    return pressure(zone, (field, component) -> sampler.values(field, zone, component));
  }

  /** The function gives a field's component at the points that are wanted. */
  private double[] pressure(int zone, BiFunction<ZoneField, Integer, double[]> values) {
    double[] densities = values.apply(density, 0);
    if (mixed().isPresent()) {
      MixedZones mixed = mixed().get();
      double[][] shares = new double[materialCount()][];
      Arrays.setAll(shares, material -> values.apply(mixed.fractions(), material));
      return mixed
          .composition()
          .pressure(shares, densities, values.apply(mixed.energyDensity(), 0));
    }
    double[] specific = values.apply(energy, 0);
    double[] pressure = new double[densities.length];
    Arrays.setAll(
        pressure, i -> materials.get(zone).pressure(Math.max(0, densities[i]), specific[i]));
    return pressure;
  }
}
