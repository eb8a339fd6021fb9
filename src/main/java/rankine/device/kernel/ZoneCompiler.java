package rankine.device.kernel;

import java.util.function.Supplier;
import rankine.device.Batching;

/** Zone kernels that are being compiled while the mesh is built. */
public interface ZoneCompiler {
  Batching batching();

  /**
   * Waits for the kernels, and attaches them to a mesh arranged by {@link #batching}.
   *
   * @param curve each zone's own place on a curve, on which an aligned power of two is a box; only
   *     a device that works on groups of neighbours asks for it
   */
  ZoneKernels bind(Restriction restriction, Supplier<long[]> curve);
}
