package rankine.hydro;

import org.jspecify.annotations.Nullable;
import rankine.hydro.state.FieldRegistry;
import rankine.hydro.state.PressureProjection;
import rankine.hydro.state.RunMaterials;

/** What field files, probes and checkpoints read of a {@link Simulation} beside its state. */
public final class Readout {
  private final Simulation simulation;
  private @Nullable PressureProjection pressure;

  Readout(Simulation simulation) {
    this.simulation = simulation;
  }

  /** The zones' materials by the numbers that output gives them. Collective. */
  public RunMaterials materialNumbers() {
    return simulation
        .composition()
        .map(mixed -> new RunMaterials(mixed.materials(), mixed.prevailing()))
        .orElseGet(
            () ->
                RunMaterials.of(
                    simulation.machine().comm(),
                    simulation.settings().problem(),
                    simulation.materials()));
  }

  /** The fields that the zones carry beside the state. */
  public FieldRegistry registry() {
    return simulation.readable().discretisation().registry();
  }

  /** The way to the pressure that output shows. */
  public PressureProjection pressureProjection() {
    if (pressure == null) {
      pressure =
          new PressureProjection(
              simulation.spaces(),
              simulation.settings().physics(),
              simulation.composition().map(mixed -> mixed.materials().size()).orElse(0),
              () -> simulation.readable().discretisation().fields(simulation.readOnlyState()));
    }
    return pressure;
  }

  /** The pressure, projected into the energy's space. */
  public PressureProjection.Pressures pressure() {
    return pressureProjection()
        .of(
            simulation.readOnlyState().position().read(),
            simulation.materials(),
            simulation.machine().team());
  }
}
