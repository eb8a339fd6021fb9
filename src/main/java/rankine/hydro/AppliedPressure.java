package rankine.hydro;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import rankine.device.DoubleArray;
import rankine.device.HaloKernels;
import rankine.device.HaloPlan;
import rankine.fem.BoundaryFace;
import rankine.fem.Spaces;
import rankine.linalg.Halo;
import rankine.linalg.Machine;
import rankine.linalg.Vector;

/**
 * The force -p ∫ φ n dS of the pressure outside, on the boundary as it moves. The host integrates,
 * and only the boundary's rows pass between it and the device.
 */
final class AppliedPressure implements AutoCloseable {
  private final List<Loaded> faces = new ArrayList<>();
  private final int dimension;
  private final int[] rows;
  private final byte[] held;
  private final HaloKernels transfer;
  private final DoubleArray buffer;
  private final Halo halo;
  private final Vector force;

  /** A face with its nodes' places among the loaded rows. */
  private record Loaded(BoundaryFace face, int[] places, double pressure) {}

  AppliedPressure(Machine machine, Spaces spaces, Scenario scenario, List<BoundaryFace> boundary) {
    dimension = spaces.dimension();
    held = spaces.restriction().fixed();
    List<BoundaryFace> loaded =
        boundary.stream().filter(face -> pressure(scenario, face) != 0).toList();
    rows =
        loaded.stream()
            .flatMapToInt(face -> Arrays.stream(face.rows()))
            .distinct()
            .sorted()
            .toArray();
    for (BoundaryFace face : loaded) {
      faces.add(
          new Loaded(
              face,
              Arrays.stream(face.rows()).map(row -> Arrays.binarySearch(rows, row)).toArray(),
              pressure(scenario, face)));
    }
    // As a plan for messages: each row is sent, and becomes the one entry that comes back.
    transfer =
        machine
            .device()
            .haloKernels(
                new HaloPlan(
                    rows,
                    rows,
                    IntStream.rangeClosed(0, rows.length).toArray(),
                    IntStream.range(0, rows.length).toArray()));
    buffer = machine.device().doubles((long) rows.length * dimension);
    halo = new Halo(spaces.continuousLayout(machine), spaces.shared());
    force = spaces.continuousLayout(machine).vector();
  }

  private static double pressure(Scenario scenario, BoundaryFace face) {
    return scenario.on(face) instanceof Scenario.Surface surface ? surface.pressure() : 0;
  }

  /** As of the last update; zero in the components that are held. */
  Vector force() {
    return force;
  }

  /** Collective. */
  void update(Vector position) {
    double[] points = new double[rows.length * dimension];
    double[] forces = new double[points.length];
    transfer.pack(position.local(), buffer);
    buffer.read(0, points, points.length);
    for (Loaded loaded : faces) {
      int[] places = loaded.places();
      double[][] nodes = new double[places.length][];
      Arrays.setAll(
          nodes,
          node ->
              Arrays.copyOfRange(points, places[node] * dimension, (places[node] + 1) * dimension));
      double[][] areas = loaded.face().areas(nodes);
      for (int node = 0; node < places.length; node++) {
        for (int c = 0; c < dimension; c++) {
          forces[places[node] * dimension + c] -=
              ((held[rows[places[node]]] >> c) & 1) == 0 ? loaded.pressure() * areas[node][c] : 0;
        }
      }
    }
    buffer.write(0, forces, forces.length);
    force.zero();
    transfer.sum(buffer, force.local());
    halo.startSum(force);
    halo.finishSum(force);
  }

  @Override
  public void close() {
    halo.close();
  }
}
