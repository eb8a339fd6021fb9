package rankine.cli.solve;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import rankine.cli.flags.Flags;
import rankine.cli.machine.Hardware;
import rankine.comm.Communicator;
import rankine.hydro.MemoryEstimate;
import rankine.linalg.MemoryPool;
import rankine.mesh.MeshPlan;
import rankine.mesh.Partitioning;
import rankine.support.AllocationException;
import rankine.support.RunFailedException;
import rankine.support.Text;
import rankine.support.host.Host;

/** Compares a job's estimate with the memory that is there, before anything large is allocated. */
public final class MemoryCheck {
  private final Job job;
  private final Communicator comm;
  private final List<MemoryPool> pools;

  /** Measures what is free now. Collective. */
  MemoryCheck(Job job, Hardware hardware) {
    this.job = job;
    comm = hardware.machine().comm();
    // The process already holds part of what the estimate counts.
    double held = (double) Host.residentBytes();
    pools =
        MemoryPool.gather(hardware.machine()).stream()
            .map(pool -> pool.kind() == MemoryPool.Kind.HOST ? pool.refunded(held) : pool)
            .toList();
  }

  /** Collective: if any rank is short, all refuse with its figures. */
  void refuseIfShort() {
    refuseTogether(comm, complaint(job, pools));
  }

  /** Collective: all ranks refuse with the first complaint that any of them has. */
  public static void refuseTogether(Communicator comm, Optional<String> own) {
    Optional<String> complaint = comm.firstMessage(own.orElse(""));
    if (complaint.isPresent()) {
      throw new RunFailedException("this run does not fit: " + complaint.get());
    }
  }

  public static Optional<String> complaint(Job job, List<MemoryPool> pools) {
    MemoryEstimate estimate = job.memory(job.ranks());
    for (MemoryPool pool : pools) {
      if (missing(pool, estimate) > 0) {
        return Optional.of(pool.compare(need(pool, estimate)) + ". " + remedy(job, pools));
      }
    }
    if (estimate.indexShare() > 1) {
      return Optional.of(tooLong(estimate.indexShare()) + ". " + remedy(job, pools));
    }
    if (job.mesh().nodes(Math.max(2, job.settings().orders().kinematic())).bitLength()
        > Long.SIZE - 3) {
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

  /** The fewest ranks above the job's that would do, if each had what a rank has here. */
  private static String remedy(Job job, List<MemoryPool> pools) {
    if (job.options().get(Flags.ZONES_PER_RANK) > 0) {
      return "Under -epm more ranks do not shrink a rank's share: lower -epm, or give each rank more memory.";
    }
    int low = job.ranks();
    int high = Integer.MAX_VALUE;
    MeshPlan mesh = job.mesh();
    Job balanced =
        job.on(new MeshPlan(mesh.base(), mesh.levels(), 0, new Partitioning.Graph()), job.ranks());
    if (!fits(balanced, pools, high)) {
      return "No number of ranks would do with that memory for each. Lower -rs, -rp or the order.";
    }
    while (high - low > 1) {
      int middle = low + (high - low) / 2;
      if (fits(balanced, pools, middle)) {
        high = middle;
      } else {
        low = middle;
      }
    }
    return Text.format(
        "%s would do, each with the memory that a rank has here%s; or lower -rs or -rp.",
        Text.count(high, "rank"),
        fits(job, pools, high) ? "" : " and with levels moved from -rp to -rs");
  }

  private static boolean fits(Job job, List<MemoryPool> pools, int ranks) {
    MemoryEstimate estimate = job.memory(ranks);
    return estimate.indexShare() <= 1
        && pools.stream().allMatch(pool -> missing(pool, estimate) <= 0);
  }

  /** The same figures, for an allocation that failed all the same. */
  RunFailedException explain(Throwable failure) {
    boolean onDevice = failure instanceof AllocationException allocation && allocation.onDevice();
    MemoryEstimate estimate = job.memory(job.ranks());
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
            comm.rank(),
            failure.getMessage(),
            tightest.compare(need(tightest, estimate)),
            surprise,
            remedy(job, pools)),
        failure);
  }
}
