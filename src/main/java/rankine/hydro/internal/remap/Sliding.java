package rankine.hydro.internal.remap;

import java.util.Arrays;
import java.util.List;
import rankine.fem.BoundaryFace;
import rankine.fem.Spaces;
import rankine.linalg.Small;
import rankine.linalg.Vector;

/**
 * How a remesh may move the nodes: as the walls let the gas slide, but not at all on a face that
 * this would take out of its surface, as that would leak volume.
 */
final class Sliding {
  /** A node whose free directions make a smaller angle with a face slides within it. */
  private static final double FLAT = 1e-8;

  /** By row: bit c is set if component c does not move. */
  final byte[] held;

  /** Whether a node that the gas can move is pinned, on any rank. */
  final boolean pinsFreeNodes;

  /** Collective. */
  Sliding(Mixture mixture, FaceTable faces, Remap.Walls walls, Vector scratch) {
    Spaces spaces = mixture.spaces();
    int dimension = spaces.dimension();
    double[][][] free = freeDirections(spaces, walls, scratch);
    double[][] positions = mixture.initialPosition().read();
    double[] pins = new double[spaces.rows()];
    walls.pinned().stream().forEach(row -> pins[row] = 1);
    for (BoundaryFace face : BoundaryFace.those(spaces, faces::isBoundary)) {
      if (leaks(face, face.gather(positions), free)) {
        Arrays.stream(face.rows()).forEach(row -> pins[row] = 1);
      }
    }
    spaces.shared().merge(pins, Math::max);
    held = spaces.restriction().fixed().clone();
    boolean any = false;
    for (int row = 0; row < held.length; row++) {
      if (pins[row] > 0) {
        held[row] = (byte) ((1 << dimension) - 1);
        any |= Small.norm(Small.flat(projector(free, row))) > FLAT;
      }
    }
    pinsFreeNodes = mixture.machine().comm().max(any ? 1 : 0) > 0;
  }

  /** P times each unit vector, by component and row. */
  private static double[][][] freeDirections(Spaces spaces, Remap.Walls walls, Vector scratch) {
    double[][][] free = new double[spaces.dimension()][spaces.dimension()][spaces.rows()];
    for (int axis = 0; axis < free.length; axis++) {
      Arrays.fill(free[axis][axis], 1);
      spaces.constrain(free[axis]);
      if (walls.projectors().isPresent()) {
        scratch.write(free[axis]);
        walls.projectors().get().project(scratch.local());
        free[axis] = scratch.read();
      }
    }
    return free;
  }

  private static double[][] projector(double[][][] free, int row) {
    return Small.matrix(free.length, (a, b) -> free[b][a][row]);
  }

  private static boolean leaks(BoundaryFace face, double[][] points, double[][][] free) {
    List<double[][]> projectors =
        Arrays.stream(face.rows()).mapToObj(row -> projector(free, row)).toList();
    for (int node = 0; node < points.length; node++) {
      double[] normal = Small.unit(face.normalAt(node, points));
      for (double[][] projector : projectors) {
        if (Small.norm(Small.times(projector, normal)) > FLAT) {
          return true;
        }
      }
    }
    return false;
  }
}
