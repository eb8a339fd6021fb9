package rankine.io.field;

import java.util.Arrays;
import java.util.List;
import rankine.comm.Communicator;
import rankine.fem.Spaces;
import rankine.hydro.Clock;
import rankine.hydro.Simulation;
import rankine.hydro.State;
import rankine.io.internal.output.ZoneMaterials;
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

  /** The number of a zone's material, from 1. In a case, the regions' order gives the numbers. */
  public int material(int zone) {
    return ZoneMaterials.of(comm, materials).number(zone);
  }

  /** How many materials the whole run has. */
  public int materialCount() {
    return ZoneMaterials.of(comm, materials).kinds();
  }

  /** At the nodes of the energy's space. */
  double[] nodalPressure(int zone) {
    return pressure(zone, density.coefficients(zone, 0), energy.coefficients(zone, 0));
  }

  /**
   * At a sampler's points, by the solver's own equation of state. A density that dips below 0
   * counts as 0.
   */
  public double[] pressure(Sampler sampler, int zone) {
    return pressure(zone, sampler.values(density, zone, 0), sampler.values(energy, zone, 0));
  }

  private double[] pressure(int zone, double[] densities, double[] specific) {
    double[] pressure = new double[densities.length];
    Arrays.setAll(
        pressure, i -> materials.get(zone).pressure(Math.max(0, densities[i]), specific[i]));
    return pressure;
  }
}
