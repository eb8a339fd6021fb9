package rankine.linalg.dense;

import java.util.List;
import rankine.comm.Communicator;
import rankine.linalg.Machine;
import rankine.linalg.MemoryPool;

/**
 * What a product may use. The budgets are bytes for each rank.
 *
 * @param threads the most that any rank has
 * @param stagesMessages whether data in a GPU's memory passes through the host on its way to
 *     another rank
 */
public record Resources(
    int ranks,
    int threads,
    boolean gpu,
    boolean stagesMessages,
    long hostBudget,
    long deviceBudget) {
  public static final long UNLIMITED = Long.MAX_VALUE;

  /** The part of free memory that is left to the JVM, MPI and the libraries' code. */
  private static final double MARGIN = 0.05;

  /** What cuBLAS takes of a GPU for its handle and its kernels. */
  private static final long CUBLAS_BYTES = 256 << 20;

  /**
   * Collective: what is free now on the poorest rank, with hosts and GPUs divided among their
   * ranks.
   */
  public static Resources free(Machine machine) {
    Communicator comm = machine.comm();
    List<MemoryPool> pools = MemoryPool.gather(machine);
    return new Resources(
        comm.size(),
        (int) comm.max(machine.team().size()),
        machine.device().accelerator().isPresent(),
        machine.transport().name().equals("host"),
        usable(comm, smallestShare(pools, MemoryPool.Kind.HOST)),
        usable(comm, smallestShare(pools, MemoryPool.Kind.DEVICE) - CUBLAS_BYTES));
  }

  private static double smallestShare(List<MemoryPool> pools, MemoryPool.Kind kind) {
    return pools.stream()
        .filter(pool -> pool.kind() == kind)
        .mapToDouble(MemoryPool::share)
        .min()
        .orElse(0);
  }

  private static long usable(Communicator comm, double free) {
    return (long) Math.max(0, -comm.max(-free) * (1 - MARGIN));
  }

  public Resources withRanks(int count) {
    return new Resources(count, threads, gpu, stagesMessages, hostBudget, deviceBudget);
  }

  public Resources withBudgets(long host, long device) {
    return new Resources(ranks, threads, gpu, stagesMessages, host, device);
  }
}
