package rankine.device.kernel;

import rankine.device.DeviceVector;

/**
 * Conjugate gradients from zero with the diagonal as the preconditioner, steered by the device
 * itself. Each component has its own scalars and stopping test.
 */
public interface ResidentSolver {
  /** Bounds the round-off of a residual's predicted norm, relative to its terms. */
  double ROUND_OFF = 1e-15;

  /**
   * What some solves did.
   *
   * @param iterations summed over the components
   * @param excess the largest ratio of a last (r, diag⁻¹ r) to what it had to reach, among those
   *     above 1; or 0
   */
  record Result(int iterations, double excess) {}

  /** Takes up the operator's weights and the diagonal, after they were changed in place. */
  void renew();

  /**
   * Solves A x = b on the {@link Restriction#joinedRows}; x may be b. Any projectors act twice on b
   * first. Collective.
   */
  void solve(DeviceVector b, DeviceVector x);

  /** That of the solves since the last call, for which it waits. */
  Result take();
}
