package rankine.fem.assembly;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import rankine.device.Batching;
import rankine.device.kernel.StateFields;
import rankine.fem.basis.Orders;
import rankine.fem.space.Spaces;
import rankine.linalg.Machine;
import rankine.linalg.Machines;
import rankine.linalg.Vector;
import rankine.mesh.BaseMesh;
import rankine.mesh.BoxMesh;
import rankine.mesh.MeshPlan;
import rankine.mesh.Partitioning;
import rankine.mesh.partition.Metis;
import rankine.mesh.partition.Partitioner;
import rankine.mesh.topology.SimplexBoxes;

/** Velocities whose divergence is known, on sheared meshes of every kind of zone. */
class SmoothnessIndicatorTest {
  static Stream<Arguments> cases() {
    return Stream.of("cpu", "cuda")
        .flatMap(
            device ->
                Stream.of(
                    Arguments.of(device, 1, false, 3, 1, 1),
                    Arguments.of(device, 2, false, 1, 4, 1),
                    Arguments.of(device, 2, false, 4, 2, device.equals("cpu") ? 3 : 1),
                    Arguments.of(device, 3, false, 2, 4, device.equals("cpu") ? 2 : 1),
                    Arguments.of(device, 2, true, 3, 1, 1),
                    Arguments.of(device, 3, true, 2, 1, device.equals("cpu") ? 2 : 1)));
  }

  @Tag("gpu")
  @ParameterizedTest
  @MethodSource("cases")
  void aKinkShowsOnlyInTheZonesBesideIt(
      String device, int dimension, boolean simplicial, int degree, int lanes, int ranks) {
    if (device.equals("cuda")) {
      Machines.assumeGpu();
    }
    BaseMesh mesh =
        simplicial
            ? SimplexBoxes.shuffled(dimension, 1)
            : new BoxMesh(
                Arrays.copyOf(new long[] {1, 1, 1}, dimension),
                Arrays.copyOf(new double[] {1, 1, 1}, dimension));
    MeshPlan plan = new MeshPlan(mesh, 2, 0, new Partitioning.Graph());
    Machines.onRanks(
        ranks,
        device,
        1,
        machine ->
            check(
                machine,
                new Spaces(
                    Partitioner.partition(plan, machine.comm(), Metis::find, Machines.SILENT),
                    new Orders(degree, degree - 1, -1),
                    new Batching(lanes, 1),
                    machine.comm(),
                    machine.team())));
  }

  /** v = 3 x + (8 max(x - ½, 0), 0, 0), on the unit box sheared along its last axis and doubled. */
  private static boolean check(Machine machine, Spaces spaces) {
    int dimension = spaces.dimension();
    double[][] x = spaces.nodePositions(machine.team());
    double[][] v = new double[dimension][spaces.rows()];
    for (int row = 0; row < spaces.rows(); row++) {
      x[dimension - 1][row] += dimension > 1 ? x[dimension - 1][row] + 0.3 * x[0][row] : 0;
      for (int c = 0; c < dimension; c++) {
        v[c][row] = 3 * x[c][row] + (c == 0 ? 8 * Math.max(x[0][row] - 0.5, 0) : 0);
      }
    }
    Vector position = spaces.continuousLayout(machine).vector();
    Vector velocity = spaces.continuousLayout(machine).vector();
    position.write(x);
    velocity.write(v);

    int count = StateFields.smoothness(dimension).count();
    try (SmoothnessIndicator roughness = new SmoothnessIndicator(machine, spaces)) {
      roughness.await();
      roughness.measure(position, velocity);
      double[] result = new double[(int) roughness.result().length()];
      roughness.result().read(0, result, result.length);
      for (int zone = 0; zone < spaces.zoneCount(); zone++) {
        double centre = spaces.mesh().centre(spaces.globalZone(zone))[0];
        double jump = result[spaces.batching().at(zone, count, 0)];
        if (Math.abs(centre - 0.5) > 0.25) {
          assertEquals(0, jump, 1e-11);
        } else {
          // The simplices at a node need not lie half on each side.
          assertEquals(4, jump, spaces.isSimplicial() ? 3.5 : 1e-11);
        }
        assertEquals(
            3 * dimension + (centre > 0.5 ? 8 : 0),
            result[spaces.batching().at(zone, count, 1)],
            1e-11);
        assertEquals(jump > 1e-11, result[spaces.batching().at(zone, count, 2)] > 1e-9);
        double trace = 0;
        for (int axis = 0; axis < dimension; axis++) {
          trace += result[spaces.batching().at(zone, count, StateFields.direction(axis, axis))];
        }
        assertEquals(1, trace, 1e-13);
        if (jump > 1 && !spaces.isSimplicial()) {
          // The front lies across the first axis.
          assertEquals(
              1, result[spaces.batching().at(zone, count, StateFields.direction(0, 0))], 1e-5);
        }
      }
    }
    return true;
  }
}
