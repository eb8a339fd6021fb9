package rankine.device;

import java.util.Optional;
import java.util.function.Supplier;

/**
 * A processor with its memory. Kernels run in the order of their calls and may return before they
 * have finished; reading an array waits for them. Closing frees everything that was allocated.
 */
public interface Device extends AutoCloseable {
  /** The hardware and the path taken on it, for the user. */
  String describe();

  /** A new array of zeros. */
  DoubleArray doubles(long length);

  default DoubleArray doubles(double[] values) {
    DoubleArray array = doubles(values.length);
    array.write(0, values, values.length);
    return array;
  }

  /** Opens a scope, whose memory can be freed while the device stays open. */
  default MemoryScope scope() {
    return MemoryScope.COLLECTED;
  }

  VectorKernels vectorKernels();

  CgKernels cgKernels(CgWorkspace workspace);

  /** Empty if the device has none; the fast solver then works zone by zone, from a zero guess. */
  default Optional<FastKernels> fastKernels() {
    return Optional.empty();
  }

  HaloKernels haloKernels(HaloPlan plan);

  /** For these rows, each with its square matrix over the components, by rows. */
  WallKernels wallKernels(int[] rows, DoubleArray matrices);

  /** For the limited viscosity. */
  default RoughnessKernels roughnessKernels(RoughnessKernels.Mesh mesh) {
    throw new UnsupportedOperationException("this device has no limited viscosity");
  }

  /** For zones with so many nodes. */
  default ProbeKernels probeKernels(Restriction restriction, int nodes) {
    throw new UnsupportedOperationException(describe() + " has no kernels for probes");
  }

  /** For that many zones, so arranged. */
  default PassKernels passKernels(Batching batching, int zones) {
    throw new UnsupportedOperationException(describe() + " cannot run zone passes");
  }

  SparseKernels sparseKernels();

  BatchKernels batchKernels();

  /** For a rank's lattice, whose {@code border} lists the sites that neighbours read. */
  DslashKernels dslashKernels(LatticeShape shape, int[] border);

  /** A buffer for messages, in the device's own memory or in the host's. */
  Mailbox mailbox(int length, boolean inDeviceMemory);

  /** Starts to generate and compile the kernels for about that many zones, in the background. */
  ZoneCompiler compile(ZoneProgram program, long zones);

  /**
   * The same with named fields. A device that does not override this has only the numbered ones.
   */
  default ZoneCompiler compile(FieldProgram program, long zones) {
    return compile(ZoneProgram.of(program), zones);
  }

  /** The same for full assembly at about that many points. The supplier waits for the kernels. */
  Supplier<AssemblyKernels> compile(PointProgram program, long points);

  /**
   * Records the kernel calls that {@code calls} makes, for cheap replay. They must not read or
   * write arrays from the host. Nothing runs until the result does.
   */
  Runnable record(Runnable calls);

  /** Whether kernels run beside the host, so that looking at a result costs a round trip. */
  boolean isAsynchronous();

  /** Waits for all kernels. */
  void synchronize();

  /** Empty if the device works in the host's memory. */
  default Optional<Accelerator> accelerator() {
    return Optional.empty();
  }

  /** The bytes in use in a memory apart from the host's. */
  long usedBytes();

  @Override
  void close();
}
