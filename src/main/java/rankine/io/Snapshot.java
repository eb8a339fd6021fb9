package rankine.io;

import java.util.Arrays;
import rankine.comm.Communicator;
import rankine.fem.Spaces;
import rankine.hydro.Clock;
import rankine.hydro.Simulation;
import rankine.hydro.State;

/**
 * The fields of one rank at one step, copied to the host for the writers.
 *
 * @param gammas the ratio of specific heats in each zone
 */
public record Snapshot(
    Communicator comm,
    Spaces spaces,
    Clock clock,
    ZoneField position,
    ZoneField velocity,
    ZoneField energy,
    ZoneField density,
    double[] gammas) {
  public static Snapshot of(Communicator comm, Simulation simulation) {
    Spaces spaces = simulation.spaces();
    State state = simulation.state();
    return new Snapshot(
        comm,
        spaces,
        simulation.clock(),
        new ZoneField(spaces, state.position().read(), true),
        new ZoneField(spaces, state.velocity().read(), true),
        new ZoneField(spaces, state.energy().read(), false),
        new ZoneField(spaces, new double[][] {simulation.density()}, false),
        simulation.gammas());
  }

  /** (γ - 1) ρ e at a sampler's points. As in the solver, a negative energy gives none. */
  double[] pressure(Sampler sampler, int zone) {
    double[] pressure = sampler.values(density, zone, 0);
    double[] specific = sampler.values(energy, zone, 0);
    Arrays.setAll(pressure, i -> (gammas[zone] - 1) * pressure[i] * Math.max(specific[i], 0));
    return pressure;
  }
}
