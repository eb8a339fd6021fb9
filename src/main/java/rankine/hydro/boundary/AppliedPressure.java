package rankine.hydro.boundary;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import rankine.fem.space.BoundaryFace;
import rankine.fem.space.Spaces;
import rankine.hydro.Scenario;
import rankine.linalg.Machine;
import rankine.linalg.SmallMatrices;
import rankine.linalg.Vector;
import rankine.linalg.exchange.Halo;

/**
 * The force -p ∫ φ n dS of the pressure outside, on the boundary as it moves. The host integrates,
 * and only the boundary's rows pass between it and the device.
 */
public final class AppliedPressure implements AutoCloseable {
  private final List<Loaded> faces = new ArrayList<>();
  private final int dimension;
  private final byte[] held;
  private final BoundaryRows rows;
  private final BoundaryFormulas formulas;
  private final Halo halo;
  private final Vector force;

  /** A face with its nodes' places among the loaded rows. */
  private record Loaded(BoundaryFace face, int[] places, Scenario.Condition condition) {}

  public AppliedPressure(
      Machine machine,
      Spaces spaces,
      Scenario scenario,
      List<BoundaryFace> boundary,
      BoundaryFormulas formulas) {
    this.formulas = formulas;
    dimension = spaces.dimension();
    held = spaces.restriction().fixed();
    List<BoundaryFace> loaded =
        boundary.stream().filter(face -> isLoaded(scenario.on(face))).toList();
    rows = new BoundaryRows(machine.device(), dimension, loaded);
    loaded.forEach(
        face -> faces.add(new Loaded(face, rows.places(face.rows()), scenario.on(face))));
    halo = new Halo(spaces.continuousLayout(machine), spaces.shared());
    force = spaces.continuousLayout(machine).vector();
  }

  private static boolean isLoaded(Scenario.Condition condition) {
    return condition instanceof Scenario.Load
        || (condition instanceof Scenario.Surface surface && surface.pressure() != 0);
  }

  /** ∫ p φ n dS by node. */
  private double[][] push(Loaded loaded, double[][] points, double time) {
    if (loaded.condition() instanceof Scenario.Load(Scenario.Field pressure)) {
      return loaded.face().forces(points, x -> formulas.at(pressure, x, time));
    }
    double pressure = ((Scenario.Surface) loaded.condition()).pressure();
    double[][] areas = loaded.face().areas(points);
    Arrays.setAll(areas, node -> SmallMatrices.scaled(pressure, areas[node]));
    return areas;
  }

  /** As of the last update; zero in the components that are held. */
  Vector force() {
    return force;
  }

  /** Collective. */
  void update(Vector position, double time) {
    double[][] points = rows.read(position);
    double[][] forces = new double[points.length][dimension];
    for (Loaded loaded : faces) {
      int[] places = loaded.places();
      double[][] pushes = push(loaded, BoundaryRows.pick(points, places), time);
      for (int node = 0; node < places.length; node++) {
        int heldHere = held[loaded.face().rows()[node]];
        for (int c = 0; c < dimension; c++) {
          forces[places[node]][c] -= ((heldHere >> c) & 1) == 0 ? pushes[node][c] : 0;
        }
      }
    }
    rows.stage(forces);
    force.zero();
    rows.addStaged(force);
    halo.startSum(force);
    halo.finishSum(force);
  }

  @Override
  public void close() {
    halo.close();
  }
}
