package rankine.device.kernel;

import rankine.device.DeviceVector;

/** The vector work of conjugate gradients, on a {@link CgWorkspace}. Sums are this rank's share. */
public interface CgKernels {
  /**
   * r = b; x = p = q = 0, which a device may leave implicit; the first norm; every component is
   * wanted.
   */
  void start(DeviceVector b);

  /** x += α p; then, unless the component has converged, β = (r, z) / previous and p = z + β p. */
  void direction(int iteration);

  /** α = (r, z) / (p, A p); r -= α q; q = 0; the next norm. */
  void residual(int iteration);

  /** solution = x + α p, after so many iterations. It changes nothing else. */
  void finish(int iterations, DeviceVector solution);
}
