package rankine.linalg.solver;

import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.kernel.WallKernels;
import rankine.linalg.Operator;
import rankine.linalg.Vector;

/**
 * Where a solution is sought: the range of the walls' projector P, or everywhere.
 *
 * @param walls null if there are none; each component is then a space of its own
 */
public record Subspace(@Nullable WallKernels walls) {
  boolean couplesComponents() {
    return walls != null;
  }

  /** P A, which on the subspace is P A P. */
  public Operator around(Operator operator) {
    return walls == null
        ? operator
        : (x, y, tally) -> {
          operator.apply(x, y, tally);
          project(y);
        };
  }

  /**
   * Projects a right-hand side twice, as it may lie almost wholly along the normals, and leave only
   * round-off the first time.
   */
  public void enter(DeviceVector b) {
    for (int pass = 0; walls != null && pass < 2; pass++) {
      walls.project(b);
    }
  }

  public void project(Vector vector) {
    if (walls != null) {
      walls.project(vector.local());
    }
  }

  /** Turns the components' inner products into the subspace's. */
  public void pool(DoubleArray scalars, int place, int components) {
    if (walls != null) {
      walls.pool(scalars, place, components);
    }
  }
}
