package rankine.linalg.dense;

import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import rankine.comm.Communicator;
import rankine.comm.Placement;
import rankine.device.cuda.CudaDevice;
import rankine.linalg.Machine;
import rankine.support.ControlGroup;
import rankine.support.Host;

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
    List<Integer> mates = Placement.gather(comm).hostMates(comm.rank());
    long host = Host.availableBytes() / mates.size();
    List<ControlGroup> groups = ControlGroup.ofThisProcess();
    List<String> paths =
        comm.allGather(
            groups.stream()
                .map(group -> group.path() + "\n")
                .collect(Collectors.joining("", "\n", "")));
    for (ControlGroup group : groups) {
      host =
          Math.min(
              host,
              group.freeBytes()
                  / mates.stream()
                      .filter(mate -> paths.get(mate).contains("\n" + group.path() + "\n"))
                      .count());
    }
    long device = 0;
    if (machine.device() instanceof CudaDevice gpu) {
      int sharing = Collections.frequency(comm.allGather(gpu.uuid()), gpu.uuid());
      device = gpu.freeBytes() / sharing - CUBLAS_BYTES;
    }
    return new Resources(
        comm.size(),
        (int) comm.max(machine.team().size()),
        machine.device() instanceof CudaDevice,
        machine.transport().name().equals("host"),
        usable(comm, host),
        usable(comm, device));
  }

  private static long usable(Communicator comm, long free) {
    return (long) Math.max(0, -comm.max((double) -free) * (1 - MARGIN));
  }

  public Resources withRanks(int count) {
    return new Resources(count, threads, gpu, stagesMessages, hostBudget, deviceBudget);
  }

  public Resources withBudgets(long host, long device) {
    return new Resources(ranks, threads, gpu, stagesMessages, host, device);
  }
}
