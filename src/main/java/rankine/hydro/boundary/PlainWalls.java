package rankine.hydro.boundary;

import java.util.Arrays;
import java.util.Optional;
import rankine.comm.Communicator;
import rankine.fem.space.BoundaryFace;
import rankine.fem.space.Spaces;
import rankine.linalg.SmallMatrices;

/**
 * Walls at rest that all lie across the axes, as a box's do. They only hold components, and need no
 * normals.
 */
final class PlainWalls {
  private PlainWalls() {}

  /**
   * By row, a bit for each component that is held; nothing if any rank has another kind of wall.
   * Collective.
   */
  static Optional<byte[]> held(Faces boundary) {
    Spaces spaces = boundary.spaces();
    int dimension = spaces.dimension();
    // A bit for each axis and direction of a normal, and then one for a fixed node.
    byte[] marks = new byte[spaces.rows()];
    boolean plain =
        boundary.axis().isEmpty()
            && boundary.scenario().conditions().stream()
                .allMatch(condition -> condition.velocity().isEmpty());
    for (int k = 0; plain && k < boundary.all().size(); k++) {
      BoundaryFace face = boundary.all().get(k);
      int mark =
          switch (boundary.on(face).constraint()) {
            case NONE -> 0;
            case FIXED -> 1 << (2 * dimension);
            case SLIP -> side(face, boundary);
          };
      plain = mark >= 0;
      for (int row : face.rows()) {
        marks[row] |= (byte) mark;
      }
    }
    Communicator comm = boundary.machine().comm();
    if (comm.max(plain ? 0 : 1) > 0) {
      return Optional.empty();
    }
    spaces.shared().mergeBits(marks);
    byte[] held = new byte[marks.length];
    for (int row = 0; row < held.length; row++) {
      int mark = marks[row];
      int axes = (mark | (mark >> dimension)) & ((1 << dimension) - 1);
      held[row] = (byte) (mark >> (2 * dimension) != 0 ? (1 << dimension) - 1 : axes);
      // Opposite normals meet at the tip of a slit.
      plain &= (mark & (mark >> dimension) & axes) == 0;
    }
    return comm.max(plain ? 0 : 1) > 0 ? Optional.empty() : Optional.of(held);
  }

  /** The bit of a face's normal; negative if that lies along no axis. */
  private static int side(BoundaryFace face, Faces boundary) {
    double[][] x = boundary.positions();
    int[] rows = face.rows();
    for (int axis = 0; axis < x.length; axis++) {
      int node = 1;
      while (node < rows.length && x[axis][rows[node]] == x[axis][rows[0]]) {
        node++;
      }
      if (node == rows.length) {
        // The first nodes along each of the face's axes give its orientation.
        int[] ends = {
          rows[1 % rows.length], rows[(boundary.spaces().orders().kinematic() + 1) % rows.length]
        };
        double[][] tangents = new double[x.length - 1][];
        Arrays.setAll(
            tangents,
            t -> SmallMatrices.plus(boundary.position(ends[t]), -1, boundary.position(rows[0])));
        return 1
            << (axis + (face.outward() * SmallMatrices.cross(tangents)[axis] > 0 ? x.length : 0));
      }
    }
    return -1;
  }
}
