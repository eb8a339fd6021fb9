package rankine.io.output;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import rankine.comm.Communicator;
import rankine.fem.space.Spaces;
import rankine.hydro.Clock;
import rankine.hydro.Simulation;
import rankine.hydro.State;
import rankine.hydro.state.PressureProjection;
import rankine.hydro.state.RunMaterials;
import rankine.hydro.state.ZoneField;

/**
 * The fields of one rank at one step, copied to the host for the writers.
 *
 * @param pressure see {@link #pressure(Sampler, int)}
 * @param pressureLimits by zone
 * @param materials under a remap, each zone counts as the one that it has most of
 * @param extras those of the run's {@link FieldRegistry}
 */
public record Snapshot(
    Communicator comm,
    Spaces spaces,
    Clock clock,
    ZoneField position,
    ZoneField velocity,
    ZoneField energy,
    ZoneField density,
    ZoneField pressure,
    PressureProjection.Limits[] pressureLimits,
    RunMaterials materials,
    List<Extra> extras) {
  /** A {@link ShownField} with its values. */
  public record Extra(String name, String title, ZoneField values) {}

  /** Collective. */
  public static Snapshot of(Communicator comm, Simulation simulation) {
    Spaces spaces = simulation.spaces();
    State state = simulation.readOnlyState();

    PressureProjection.Pressures pressure = simulation.readout().pressure();
    return new Snapshot(
        comm,
        spaces,
        simulation.clock(),
        ZoneField.nodal(spaces, state.position()),
        ZoneField.nodal(spaces, state.velocity()),
        ZoneField.local(spaces, state.energy().read()[0]),
        ZoneField.local(spaces, simulation.density()),
        ZoneField.local(spaces, pressure.values()),
        pressure.byZone(),
        simulation.readout().materialNumbers(),
        simulation.readout().registry().shown().stream()
            .map(
                field ->
                    new Extra(
                        field.name(),
                        field.title(),
                        ZoneField.local(spaces, field.read(spaces, simulation.machine().team()))))
            .toList());
  }

  /** The number of a zone's material, at each of so many points. */
  public double[] material(int zone, int points) {
    double[] constant = new double[points];
    Arrays.fill(constant, materials.number(zone));
    return constant;
  }

  /** A zone's pressure at the nodes of the energy's space. */
  double[] nodalPressure(int zone) {
    return shownPressure(zone, field -> field.coefficients(zone));
  }

  /** A zone's pressure at a sampler's points, no lower than the zone's material can have it. */
  public double[] pressure(Sampler sampler, int zone) {
    return shownPressure(zone, field -> sampler.values(field, zone, 0));
  }

  private double[] shownPressure(int zone, Function<ZoneField, double[]> atPoints) {
    return pressureLimits[zone].shown(
        atPoints.apply(pressure), atPoints.apply(density), atPoints.apply(energy));
  }
}
