package rankine.device;

import java.util.Optional;
import java.util.function.Supplier;
import rankine.device.kernel.AssemblyKernels;
import rankine.device.kernel.BatchKernels;
import rankine.device.kernel.CgKernels;
import rankine.device.kernel.CgWorkspace;
import rankine.device.kernel.DslashKernels;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.HaloKernels;
import rankine.device.kernel.HaloPlan;
import rankine.device.kernel.LatticeShape;
import rankine.device.kernel.LinePlan;
import rankine.device.kernel.LineSolves;
import rankine.device.kernel.PassKernels;
import rankine.device.kernel.PointProgram;
import rankine.device.kernel.ProbeKernels;
import rankine.device.kernel.Projectors;
import rankine.device.kernel.Restriction;
import rankine.device.kernel.SparseKernels;
import rankine.device.kernel.SurfaceKernel;
import rankine.device.kernel.VectorKernels;
import rankine.device.kernel.WallKernels;
import rankine.device.kernel.ZoneCompiler;

/**
 * A processor with its memory. Kernels run in the order of their calls and may return before they
 * have finished; reading an array waits for them. Closing frees everything that was allocated.
 */
public interface Device extends AutoCloseable {
  /** The hardware and the path taken on it, for the user. */
  String describe();

  /** Whether any loop stays on scalar code, as the JVM did not compile its SIMD form. */
  default boolean lacksSimdCode() {
    return false;
  }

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

  LineSolves lineSolves(LinePlan plan);

  /** The mean size of lattices, in zones with that many rows each, from which line solves pay. */
  int leastLatticeZones(int rowsPerZone);

  /** What an iteration with line solves costs on a large mesh, in those of the Jacobi solver. */
  double iterationCost(LinePlan plan);

  HaloKernels haloKernels(HaloPlan plan);

  WallKernels wallKernels(Projectors projectors);

  SurfaceKernel surfaceKernel(SurfaceKernel.Table table);

  /** The probes' kernels, for zones with so many nodes. */
  ProbeKernels probeKernels(Restriction restriction, int nodes);

  /** The arrangement of zones that suits its passes. */
  Batching passBatching();

  /** The compiler of passes over that many zones, so arranged. */
  PassKernels passKernels(Batching batching, int zones);

  SparseKernels sparseKernels();

  BatchKernels batchKernels();

  /**
   * The kernels of dslash on a rank's lattice, whose {@code border} lists the sites that neighbours
   * read.
   */
  DslashKernels dslashKernels(LatticeShape shape, int[] border);

  /** A buffer for messages, in the device's own memory or in the host's. */
  Mailbox mailbox(int length, boolean inDeviceMemory);

  /** Starts to generate and compile the kernels for about that many zones, in the background. */
  ZoneCompiler compile(FieldProgram program, long zones);

  /**
   * Starts to compile the kernels of full assembly, for about that many points. The supplier waits
   * for them.
   */
  Supplier<AssemblyKernels> compile(PointProgram program, long points);

  /**
   * Records the kernel calls that {@code calls} makes, for cheap replay. They must not read or
   * write arrays from the host. Nothing runs until the result does.
   */
  Runnable record(Runnable calls);

  /** Whether kernels run beside the host, so that looking at a result costs a round trip. */
  boolean isAsynchronous();

  /** A stopwatch with so many accounts, which runs as long as the present scope is open. */
  default Stopwatch stopwatch(int accounts) {
    return Stopwatch.ofHost(accounts);
  }

  /** Waits for all kernels. */
  void synchronize();

  /** What a device with its own memory can tell and do; empty if it works in the host's memory. */
  default Optional<Accelerator> accelerator() {
    return Optional.empty();
  }

  /** The bytes in use in a memory apart from the host's. */
  long usedBytes();

  @Override
  void close();
}
