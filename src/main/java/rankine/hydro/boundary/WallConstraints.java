package rankine.hydro.boundary;

import java.util.BitSet;
import java.util.Optional;
import rankine.device.kernel.WallKernels;
import rankine.linalg.Vector;

/**
 * The walls, beside the components that the spaces hold, as a solve and a remap need them.
 *
 * @param projectors of the walls that follow no axis
 * @param pinned rows that a remesh must leave in place
 */
public record WallConstraints(
    Optional<WallKernels> projectors, Optional<Curves> curves, BitSet pinned) {
  /** For walls that all follow the axes, and stand still. */
  public static WallConstraints none() {
    return new WallConstraints(Optional.empty(), Optional.empty(), new BitSet());
  }

  /** The nodes that slide along curved walls. The methods are collective. */
  public interface Curves {
    /** Sets their projectors to the walls' tangents at that position. */
    void turnTo(Vector position);

    /** Turns them to that position, and projects the vector at these nodes alone. */
    void project(Vector position, Vector vector);

    /** Sets their projectors to the identity, and those of the pistons for that position. */
    void release(Vector position);
  }
}
