package rankine.io.field;

import java.util.Arrays;
import java.util.List;
import rankine.comm.Communicator;
import rankine.fem.Spaces;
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
        simulation.materials());
  }

  /**
   * At a sampler's points, by the solver's own equation of state. A density that dips below 0
   * counts as 0.
   */
  public double[] pressure(Sampler sampler, int zone) {
    double[] pressure = sampler.values(density, zone, 0);
    double[] specific = sampler.values(energy, zone, 0);
    Arrays.setAll(
        pressure, i -> materials.get(zone).pressure(Math.max(0, pressure[i]), specific[i]));
    return pressure;
  }
}
