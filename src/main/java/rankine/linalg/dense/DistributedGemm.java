package rankine.linalg.dense;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import rankine.device.Precision;
import rankine.device.cpu.CpuDenseKernels;
import rankine.device.cpu.CpuDevice;
import rankine.device.cpu.OpenBlas;
import rankine.device.dense.Allocation;
import rankine.device.dense.Block;
import rankine.device.dense.DenseKernels;
import rankine.device.dense.MemoryLedger;
import rankine.device.gpu.CudaDevice;
import rankine.device.gpu.cuda.CudaBuffers;
import rankine.device.gpu.kernels.ResidentKernels;
import rankine.device.gpu.kernels.StreamedKernels;
import rankine.linalg.Machine;
import rankine.linalg.exchange.NcclTransport;
import rankine.support.Text;

/**
 * Runs a plan, any number of times. Buffers are allocated by the first product and kept for the
 * next. All memory passes through ledgers that refuse to exceed the plan's figures.
 */
public final class DistributedGemm implements AutoCloseable {
  private final Machine machine;
  private final GemmPlan plan;
  private final int rank;
  private final MemoryLedger host;
  private final MemoryLedger device;
  private final @Nullable CudaBuffers gpu;

  private final DenseKernels kernels;
  private final Map<String, Allocation> buffers = new HashMap<>();
  private final List<Allocation> operands = new ArrayList<>();
  private boolean closed;

  /**
   * What one product did on this rank.
   *
   * @param movedBytes received in the plan's steps
   * @param redistributedBytes received in changes of layout
   */
  public record Outcome(long movedBytes, long redistributedBytes, double redistributionSeconds) {}

  /** Collective. On the host, it multiplies with OpenBLAS if that is installed. */
  public DistributedGemm(Machine machine, GemmPlan plan) {
    this(machine, plan, plan.residence() == Residence.HOST ? OpenBlas.find() : Optional.empty());
  }

  /**
   * Collective. On the host, it multiplies with that library, or else with the Vector API kernel.
   */
  public DistributedGemm(Machine machine, GemmPlan plan, Optional<OpenBlas> blas) {
    if (plan.resources().ranks() != machine.comm().size()
        || plan.resources().gpu() != machine.device().accelerator().isPresent()) {
      throw new IllegalArgumentException("the plan is for another machine: " + plan.resources());
    }
    this.machine = machine;
    this.plan = plan;
    rank = machine.comm().rank();
    host = new MemoryLedger(MemoryLedger.HOST_GRANULE, (long) plan.hostBytes(rank));
    device = new MemoryLedger(MemoryLedger.DEVICE_GRANULE, (long) plan.deviceBytes(rank));
    gpu = machine.device() instanceof CudaDevice cuda ? new CudaBuffers(cuda, host, device) : null;

    kernels =
        switch (plan.residence()) {
          case HOST -> new CpuDenseKernels((CpuDevice) machine.device(), host, blas);
          case DEVICE -> new ResidentKernels(gpu());
          case STREAMED -> new StreamedKernels(gpu(), machine.team(), plan.streamTiles());
        };
  }

  private CudaBuffers gpu() {
    return Objects.requireNonNull(gpu);
  }

  /** The library or kernel of the local products. */
  public String describe() {
    return kernels.describe();
  }

  public MemoryLedger hostMemory() {
    return host;
  }

  public MemoryLedger deviceMemory() {
    return device;
  }

  private Share share(Operand operand) {
    return plan.distribution().share(plan.problem(), operand, rank);
  }

  private GemmMatrix.@Nullable Window window() {
    return plan.residence() == Residence.DEVICE
        ? new GemmMatrix.Window(gpu(), plan.stagingBytes())
        : null;
  }

  /** Zeros in the plan's layout and memory. The plan has room for one of each operand at a time. */
  public GemmMatrix allocate(Operand operand) {
    requireOpen();
    Precision precision = plan.problem().precision();
    operands.removeIf(memory -> !memory.isOpen());
    operands.add(kernels.allocate(share(operand).entries() * precision.bytes()));
    return GemmMatrix.owning(share(operand), precision, operands.getLast(), window());
  }

  /**
   * An operand in the caller's native memory, such as a ScaLAPACK array with its leading dimension.
   */
  public GemmMatrix wrap(Operand operand, MemorySegment memory, long leading) {
    Share share = share(operand);
    long rows = share.rows().count();
    long columns = share.columns().count();
    Precision precision = plan.problem().precision();
    if (!memory.isNative()
        || leading < Math.max(1, rows)
        || (share.entries() > 0
            && memory.byteSize() / precision.bytes() < rows + (columns - 1) * leading)) {
      throw new IllegalArgumentException(
          Text.format(
              "%s needs native memory for %d x %d entries, with a leading dimension of at least its rows",
              operand, rows, columns));
    }
    return new GemmMatrix(
        share, new Block(precision, memory, rows, columns, leading), null, window());
  }

  /**
   * Collective: C ← α op(A) op(B) + β C. With β = 0, C is not read; with α = 0, A and B are not.
   */
  public Outcome multiply(double alpha, GemmMatrix a, GemmMatrix b, double beta, GemmMatrix c) {
    requireOpen();
    require(Operand.A, a);
    require(Operand.B, b);
    require(Operand.C, c);
    if (c == a || c == b) {
      throw new IllegalArgumentException("C is overwritten, so it cannot be A or B too");
    }
    Outcome outcome = new Outcome(0, 0, 0);
    if (alpha == 0 || plan.problem().sizes().volume() == 0) {
      kernels.combine(0, c.local(), beta, c.local());
    } else if (plan.cyclic().isPresent()) {
      outcome = multiplyCyclic(alpha, a, b, beta, c);
    } else {
      outcome = new Outcome(runSteps(alpha, a, b, beta, c), 0, 0);
    }
    kernels.synchronize();
    return outcome;
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException("this product is closed");
    }
  }

  private void require(Operand operand, GemmMatrix matrix) {
    if (!matrix.share().equals(share(operand))
        || matrix.local().precision() != plan.problem().precision()
        || !matrix.local().memory().scope().isAlive()) {
      throw new IllegalArgumentException(
          operand + " is closed, or not in the plan's layout and precision");
    }
  }

  private MemorySegment buffer(String name, long bytes, LongFunction<Allocation> allocator) {
    return buffers.computeIfAbsent(name, _ -> allocator.apply(bytes)).memory();
  }

  private long runSteps(double alpha, GemmMatrix a, GemmMatrix b, double beta, GemmMatrix c) {
    if (rank >= plan.split().ranks()) {
      return 0;
    }
    MemorySegment workspace = buffer("tiles", (long) plan.workspaceBytes(), kernels::allocate);
    return new Pipeline(plan, rank, kernels, courier(workspace), workspace)
        .run(alpha, a, b, beta, c);
  }

  private Courier courier(MemorySegment workspace) {
    if (plan.residence() != Residence.DEVICE) {
      return machine.comm()::post;
    }
    if (plan.resources().stagesMessages()) {
      return Courier.staged(
          machine.comm(), gpu(), workspace, buffer("mirror", workspace.byteSize(), gpu()::pinned));
    }
    return machine.transport() instanceof NcclTransport transport
        ? transport.nccl()::post
        : Courier.gpuAware(machine.comm(), gpu());
  }

  /** The product is formed in the plan's own layout, and added to β C on its way back. */
  private Outcome multiplyCyclic(
      double alpha, GemmMatrix a, GemmMatrix b, double beta, GemmMatrix c) {
    long start = System.nanoTime();
    Redistribution redistribution =
        new Redistribution(
            machine.comm(),
            plan.problem(),
            buffer("staging", 2 * plan.stagingBytes(), kernels::allocate));
    long received =
        redistribution.move(Operand.A, plan.distribution(), a, plan.split(), copy(Operand.A), 0)
            + redistribution.move(
                Operand.B, plan.distribution(), b, plan.split(), copy(Operand.B), 0);
    long arrived = System.nanoTime();
    long moved = runSteps(alpha, copy(Operand.A), copy(Operand.B), 0, copy(Operand.C));
    long multiplied = System.nanoTime();
    received +=
        redistribution.move(Operand.C, plan.split(), copy(Operand.C), plan.distribution(), c, beta);
    return new Outcome(
        moved, received, 1e-9 * (double) (arrived - start + System.nanoTime() - multiplied));
  }

  private GemmMatrix copy(Operand operand) {
    Share share = plan.split().share(plan.problem(), operand, rank);
    Precision precision = plan.problem().precision();
    MemorySegment memory =
        buffer(operand.name(), share.entries() * precision.bytes(), kernels::allocate);
    return new GemmMatrix(
        share,
        Block.packed(precision, memory, share.rows().count(), share.columns().count()),
        null,
        null);
  }

  /** Gives the buffers back at once. The operands stay, and the next product allocates anew. */
  public void release() {
    buffers.values().forEach(Allocation::close);
    buffers.clear();
    kernels.release();
  }

  /** Gives back the buffers, and the operands that {@link #allocate} made. */
  @Override
  public void close() {
    if (!closed) {
      closed = true;
      release();
      operands.forEach(Allocation::close);
      kernels.close();
    }
  }
}
