package rankine.hydro.setup;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import rankine.comm.Communicator;
import rankine.device.Accelerator;
import rankine.hydro.MemoryEstimate;
import rankine.linalg.Machine;
import rankine.linalg.MemoryPool;
import rankine.mesh.MeshPlan;
import rankine.mesh.Partitioning;
import rankine.support.AllocationException;
import rankine.support.RunFailedException;
import rankine.support.Text;
import rankine.support.host.Host;

/**
 * Compares a run's estimate with the memory that is there, before anything large is allocated.
 *
 * @param perRank whether the mesh grows with the ranks, as under -epm
 * @param estimator for a mesh and a count of ranks
 */
public record MemoryCheck(
    MeshPlan mesh,
    int ranks,
    boolean perRank,
    BiFunction<MeshPlan, Integer, MemoryEstimate> estimator,
    List<MemoryPool> pools) {
  /** Measures what is free now. A GPU that is still starting counts whole. Collective. */
  public static List<MemoryPool> pools(Machine machine) {
    // The process already holds part of what the estimate counts.
    double held = (double) Host.residentBytes();
    return MemoryPool.gather(machine, Accelerator::totalBytes).stream()
        .map(pool -> pool.kind() == MemoryPool.Kind.HOST ? pool.refunded(held) : pool)
        .toList();
  }

  /** Collective: all ranks refuse with the first complaint that any of them has. */
  public static void refuseTogether(Communicator comm, Optional<String> own) {
    Optional<String> complaint = comm.firstMessage(own.orElse(""));
    if (complaint.isPresent()) {
      throw new RunFailedException("this run does not fit: " + complaint.get());
    }
  }

  /** Refuses a run that does not fit beside what is on its GPU already. Collective. */
  public void demandRoomOnDevice(Machine machine) {
    Optional<Accelerator> gpu = machine.device().accelerator();
    if (gpu.isPresent()) {
      List<MemoryPool> now = new ArrayList<>(pools);
      now.replaceAll(
          pool ->
              pool.kind() == MemoryPool.Kind.DEVICE
                  ? new MemoryPool(
                      pool.name(), pool.kind(), (double) gpu.get().freeBytes(), pool.ranks())
                  : pool);
      refuseTogether(
          machine.comm(), new MemoryCheck(mesh, ranks, perRank, estimator, now).complaint());
    }
  }

  /** Why the run does not fit, with the remedy. */
  public Optional<String> complaint() {
    MemoryEstimate estimate = estimator.apply(mesh, ranks);
    for (MemoryPool pool : pools) {
      if (missing(pool, estimate) > 0) {
        return Optional.of(pool.compare(need(pool, estimate)) + ". " + remedy());
      }
    }
    if (estimate.indexShare() > 1) {
      return Optional.of(tooLong(estimate.indexShare()) + ". " + remedy());
    }
    if (estimate.nodeBits() > Long.SIZE - 3) {
      return Optional.of("it has more nodes than 64 bits can number. Lower -rs or -rp.");
    }
    return Optional.empty();
  }

  public static String tooLong(double indexShare) {
    return Text.format(
        "a rank's arrays would be %.2f times too long for 32-bit indices", indexShare);
  }

  /** What one rank takes from a pool. */
  private static double need(MemoryPool pool, MemoryEstimate estimate) {
    return switch (pool.kind()) {
      case DEVICE -> estimate.device();
      case HOST -> estimate.host();
      case HEAP -> estimate.heap();
    };
  }

  private static double missing(MemoryPool pool, MemoryEstimate estimate) {
    return pool.missing(need(pool, estimate));
  }

  /** The fewest ranks above the run's that would do, if each had what a rank has here. */
  private String remedy() {
    if (perRank) {
      return "Under -epm more ranks do not shrink a rank's share: lower -epm, or give each rank more memory.";
    }
    int low = ranks;
    int high = Integer.MAX_VALUE;
    MeshPlan balanced = new MeshPlan(mesh.base(), mesh.levels(), 0, new Partitioning.Graph());
    if (!fits(balanced, high)) {
      return "No number of ranks would do with that memory for each. Lower -rs, -rp or the order.";
    }
    while (high - low > 1) {
      int middle = low + (high - low) / 2;
      if (fits(balanced, middle)) {
        high = middle;
      } else {
        low = middle;
      }
    }
    return Text.format(
        "%s would do, each with the memory that a rank has here%s; or lower -rs or -rp.",
        Text.count(high, "rank"), fits(mesh, high) ? "" : " and with levels moved from -rp to -rs");
  }

  private boolean fits(MeshPlan plan, int count) {
    MemoryEstimate estimate = estimator.apply(plan, count);
    return estimate.indexShare() <= 1
        && pools.stream().allMatch(pool -> missing(pool, estimate) <= 0);
  }

  /** The same figures, for an allocation that failed all the same. */
  public RunFailedException explain(int rank, Throwable failure) {
    boolean onDevice = failure instanceof AllocationException allocation && allocation.onDevice();
    MemoryEstimate estimate = estimator.apply(mesh, ranks);
    MemoryPool tightest =
        pools.stream()
            .filter(pool -> (pool.kind() == MemoryPool.Kind.DEVICE) == onDevice)
            .max(Comparator.comparingDouble(pool -> missing(pool, estimate)))
            .orElseThrow();
    String surprise =
        missing(tightest, estimate) > 0
            ? ""
            : "; that was enough at the start, so another process took some or the estimate is low";
    return new RunFailedException(
        Text.format(
            "out of memory on rank %d (%s): %s%s. %s",
            rank,
            failure.getMessage(),
            tightest.compare(need(tightest, estimate)),
            surprise,
            remedy()),
        failure);
  }
}
