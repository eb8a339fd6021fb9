package rankine.device.kernel;

import rankine.device.DeviceVector;
import rankine.device.DoubleArray;

/**
 * The vectors and scalars of conjugate gradients, one solve per component. The constants are places
 * in {@code scalars}, each with room for {@link #MAX_COMPONENTS} values.
 *
 * @param q holds A p, or the preconditioned residual, and is zero in between
 * @param inverseDiagonal one component, which serves all
 * @param jacobi whether the diagonal is the preconditioner, and not only the residual's norm
 */
public record CgWorkspace(
    DeviceVector x,
    DeviceVector r,
    DeviceVector p,
    DeviceVector q,
    DeviceVector inverseDiagonal,
    DoubleArray scalars,
    double tolerance,
    boolean jacobi) {
  public static final int MAX_COMPONENTS = 4;

  /** After a {@link #norm}: (r, z) under another preconditioner than Jacobi's. */
  public static final int RZ_AFTER_NORM = 4;

  /** (p, A p). */
  public static final int CURVATURE = 16;

  /** (r, z) in this iteration; zero once the component has converged. */
  public static final int CURRENT = 20;

  /** (r, z) in the iteration before. */
  public static final int PREVIOUS = 24;

  /** The last step length, which x has yet to take. */
  public static final int ALPHA = 28;

  /** The norm at which the component stops. */
  public static final int THRESHOLD = 32;

  public static final int ITERATIONS = 36;
  public static final int SCALARS = 40;

  /**
   * The place of (r, diag⁻¹ r) as an iteration begins. Two places alternate, so that one kernel can
   * read this one and clear the next.
   */
  public static int norm(int iteration) {
    return iteration % 2 * 8;
  }
}
