package rankine.device;

/** Zone kernels that are being compiled while the mesh is built. */
public interface ZoneCompiler {
  Batching batching();

  /** Waits for the kernels, and attaches them to a mesh arranged by {@link #batching}. */
  ZoneKernels bind(Restriction restriction);
}
