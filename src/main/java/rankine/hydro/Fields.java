package rankine.hydro;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import rankine.fem.evaluate.HostSweep;
import rankine.fem.space.Spaces;
import rankine.hydro.state.PressureProjection;
import rankine.hydro.state.ZoneField;
import rankine.support.BadInputException;

/**
 * A simulation's present fields on this rank, as copies on the host. The next step takes up what is
 * set. All ranks must make the same calls.
 *
 * <p>Position and velocity are indexed [component][node]. A node on the border between ranks has a
 * copy on each, and when they are set, the lowest rank's holds. A node on a periodic seam has a
 * copy on each side, and their positions must stay whole periods apart. The thermodynamic fields
 * are indexed [zone][unknown], and are the values at the {@link #energyPositions}.
 */
public final class Fields {
  private final Simulation simulation;

  Fields(Simulation simulation) {
    this.simulation = simulation;
  }

  /** By component and node. */
  public double[][] position() {
    return simulation.readOnlyState().position().read();
  }

  /** By component and node. */
  public double[][] velocity() {
    return simulation.readOnlyState().velocity().read();
  }

  /** The specific internal energy, by zone and unknown. */
  public double[][] energy() {
    return byZone(simulation.readOnlyState().energy().read()[0]);
  }

  /** The density, projected into the energy's space, by zone and unknown. */
  public double[][] density() {
    return byZone(simulation.density());
  }

  /**
   * Under a remap, each material's share of the volume, by material, zone and unknown. The
   * materials are those of {@link Composition#materials}.
   *
   * @throws IllegalStateException if the run has no remap
   */
  public double[][][] fractions() {
    Composition composition =
        simulation
            .composition()
            .orElseThrow(() -> new IllegalStateException("only a run with a remap has fractions."));
    return Arrays.stream(composition.fractions()).map(this::byZone).toArray(double[][][]::new);
  }

  /** That of the quadrature points, projected into the energy's space, by zone and unknown. */
  public double[][] pressure() {
    PressureProjection.Pressures projected = simulation.readout().pressure();
    double[][] pressure = byZone(projected.values());
    double[][] density = density();
    double[][] energy = energy();
    Arrays.setAll(
        pressure,
        zone -> projected.byZone()[zone].shown(pressure[zone], density[zone], energy[zone]));
    return pressure;
  }

  /** Where the thermodynamic unknowns are now, by component, zone and unknown. */
  public double[][][] energyPositions() {
    Spaces spaces = simulation.spaces();
    double[][] nodes = position();
    double[][] batched = new double[nodes.length][spaces.localLayout(simulation.machine()).rows()];
    new HostSweep(spaces, simulation.machine().team())
        .run(
            block -> {
              double[][][] points =
                  block.apply(spaces.element().toLocalPoints(), block.gather(nodes));
              for (int c = 0; c < points.length; c++) {
                block.write(points[c], batched[c], 0);
              }
            });
    return Arrays.stream(batched).map(this::byZone).toArray(double[][][]::new);
  }

  /**
   * Moves the nodes. Each point keeps its mass, so the density changes, unless {@link
   * Simulation#rebuild} follows. A node on a wall should stay on it.
   */
  public void setPosition(double[][] position) {
    double[][] agreed = agreedPositions("position", position);
    simulation.state().position().write(agreed);
    simulation.readable().surfaces().forget();
    simulation.renewHistory();
  }

  /** Sets the velocity, but for the parts that a wall, a piston or a fixed boundary holds. */
  public void setVelocity(double[][] velocity) {
    double[][] wanted = checkedCopy("velocity", velocity);
    for (double[] component : wanted) {
      simulation.spaces().shared().merge(component, (lowest, _) -> lowest);
    }
    double[][] change = velocity();
    for (int c = 0; c < change.length; c++) {
      for (int node = 0; node < change[c].length; node++) {
        change[c][node] = wanted[c][node] - change[c][node];
      }
    }
    double[][] allowed = Arrays.stream(change).map(double[]::clone).toArray(double[][]::new);
    simulation.allow(allowed);
    double[][] result = velocity();
    for (int c = 0; c < change.length; c++) {
      for (int node = 0; node < change[c].length; node++) {
        // A free component takes its value exactly, and a held one keeps it.
        result[c][node] =
            allowed[c][node] == change[c][node]
                ? wanted[c][node]
                : result[c][node] + allowed[c][node];
      }
    }
    simulation.state().velocity().write(result);
  }

  /** Sets the specific internal energy, by zone and unknown. */
  public void setEnergy(double[][] energy) {
    Spaces spaces = simulation.spaces();
    check("energy", energy, spaces.zoneCount(), spaces.shape().l2Dofs());
    ZoneField field =
        ZoneField.local(spaces, new double[spaces.localLayout(simulation.machine()).rows()]);
    for (int zone = 0; zone < energy.length; zone++) {
      field.set(zone, DoubleBuffer.wrap(energy[zone]));
    }
    simulation.state().energy().write(field.components());
    simulation.renewHistory();
  }

  private double[][] byZone(double[] batched) {
    double[][] values = new double[simulation.spaces().zoneCount()][];
    Arrays.setAll(values, ZoneField.local(simulation.spaces(), batched)::coefficients);
    return values;
  }

  /** A copy of positions on which all ranks agree, with a seam's images whole periods apart. */
  double[][] agreedPositions(String name, double[][] field) {
    double[][] copy = checkedCopy(name, field);
    simulation.spaces().align(copy);
    return copy;
  }

  private double[][] checkedCopy(String name, double[][] field) {
    check(name, field, simulation.spaces().dimension(), simulation.spaces().rows());
    return Arrays.stream(field).map(double[]::clone).toArray(double[][]::new);
  }

  private void check(String name, double[][] field, int rows, int columns) {
    boolean good =
        field.length == rows
            && Arrays.stream(field)
                .allMatch(
                    row -> row.length == columns && Arrays.stream(row).allMatch(Double::isFinite));
    if (simulation.machine().comm().max(good ? 0 : 1) > 0) {
      throw new BadInputException(
          "the %s must be finite on every rank, and have the shape in which it is read: here [%s][%s].",
          name, rows, columns);
    }
  }
}
