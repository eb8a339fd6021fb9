package rankine.cli;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import rankine.comm.Communicator;
import rankine.device.cuda.CudaDevice;
import rankine.hydro.MemoryEstimate;
import rankine.mesh.MeshPlan;
import rankine.mesh.Partitioning;
import rankine.support.AllocationException;
import rankine.support.ControlGroup;
import rankine.support.Host;
import rankine.support.RunFailedException;
import rankine.support.Text;

/** Compares a job's estimate with the memory that is there, before anything large is allocated. */
final class MemoryCheck {
  private final Job job;
  private final Communicator comm;
  private final List<Pool> pools = new ArrayList<>();

  /**
   * Memory that some ranks draw on together.
   *
   * @param need what one rank takes from it
   */
  record Pool(
      String name,
      boolean onDevice,
      double free,
      long ranks,
      ToDoubleFunction<MemoryEstimate> need) {
    double missing(MemoryEstimate estimate) {
      return (double) ranks * need.applyAsDouble(estimate) - free;
    }
  }

  /** Measures what is free now. Collective. */
  MemoryCheck(Job job, Hardware hardware) {
    this.job = job;
    comm = hardware.machine().comm();
    // The process already holds part of what the estimate counts.
    double held = (double) Host.residentBytes();
    ToDoubleFunction<MemoryEstimate> host = MemoryEstimate::host;
    List<Integer> mates = hardware.placement().hostMates(comm.rank());
    List<ControlGroup> groups = ControlGroup.ofThisProcess();
    List<String> allGroups =
        comm.allGather(
            groups.stream()
                .map(group -> group.path() + "\n")
                .collect(Collectors.joining("", "\n", "")));
    List<String> uuids = comm.allGather(hardware.gpu().map(CudaDevice::uuid).orElse(""));
    hardware
        .gpu()
        .ifPresent(
            gpu ->
                pools.add(
                    new Pool(
                        "GPU " + gpu.number() + " of " + Host.name(),
                        true,
                        (double) gpu.freeBytes(),
                        Collections.frequency(uuids, gpu.uuid()),
                        MemoryEstimate::device)));
    pools.add(
        new Pool(
            "host " + Host.name(),
            false,
            (double) Host.availableBytes() + held * mates.size(),
            mates.size(),
            host));
    for (ControlGroup group : groups) {
      long inside =
          mates.stream()
              .filter(mate -> allGroups.get(mate).contains("\n" + group.path() + "\n"))
              .count();
      pools.add(
          new Pool(
              "the cgroup limit on " + Host.name(),
              false,
              (double) group.freeBytes() + held * (double) inside,
              inside,
              host));
    }
    pools.add(
        new Pool(
            "the Java heap (raise it with RANKINE_JAVA_OPTIONS=-Xmx...)",
            false,
            (double) Runtime.getRuntime().maxMemory(),
            1,
            MemoryEstimate::heap));
  }

  /** Collective: if any rank is short, all refuse with its figures. */
  void refuseIfShort() {
    Optional<String> complaint =
        comm.allGather(complaint(job, pools).orElse("")).stream()
            .filter(text -> !text.isEmpty())
            .findFirst();
    if (complaint.isPresent()) {
      throw new RunFailedException(complaint.get());
    }
  }

  static Optional<String> complaint(Job job, List<Pool> pools) {
    MemoryEstimate estimate = job.memory(job.ranks());
    for (Pool pool : pools) {
      if (pool.missing(estimate) > 0) {
        return Optional.of(
            "this run does not fit: "
                + figures(pool, estimate)
                + " "
                + remedy(job, pools, job.ranks()));
      }
    }
    if (estimate.indexShare() > 1) {
      return Optional.of(
          Text.format(
              "this run does not fit: a rank's arrays would be %.1f times too long for 32-bit indices. %s",
              estimate.indexShare(), remedy(job, pools, job.ranks())));
    }
    if (job.mesh().nodes(Math.max(2, job.settings().orders().kinematic())).bitLength()
        > Long.SIZE - 3) {
      return Optional.of(
          "this run does not fit: it has more nodes than 64 bits can number. Lower -rs or -rp.");
    }
    return Optional.empty();
  }

  private static String figures(Pool pool, MemoryEstimate estimate) {
    double each = pool.need().applyAsDouble(estimate);
    return Text.format(
        "it needs %s (%s x %s) of %s, which has %s; %s.",
        Text.bytes(each * (double) pool.ranks()),
        Text.count(pool.ranks(), "rank"),
        Text.bytes(each),
        pool.name(),
        Text.bytes(pool.free()),
        pool.missing(estimate) > 0
            ? Text.bytes(pool.missing(estimate)) + " is missing"
            : "that was enough at the start, so another process took some or the estimate is low");
  }

  /** The fewest ranks above {@code tooFew} that would do, if each had what a rank has here. */
  private static String remedy(Job job, List<Pool> pools, int tooFew) {
    if (job.options().get(Flags.ZONES_PER_RANK) > 0) {
      return "Under -epm more ranks do not shrink a rank's share: lower -epm, or give each rank more memory.";
    }
    int low = tooFew;
    int high = Integer.MAX_VALUE;
    MeshPlan mesh = job.mesh();
    Job balanced =
        new Job(
            job.options(),
            new MeshPlan(mesh.base(), mesh.levels(), 0, new Partitioning.Graph()),
            job.settings(),
            job.ranks());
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

  private static boolean fits(Job job, List<Pool> pools, int ranks) {
    MemoryEstimate estimate = job.memory(ranks);
    return estimate.indexShare() <= 1
        && pools.stream().allMatch(pool -> pool.missing(estimate) <= 0);
  }

  /** The same figures, for an allocation that failed all the same. */
  RunFailedException explain(Throwable failure) {
    boolean onDevice = failure instanceof AllocationException allocation && allocation.onDevice();
    MemoryEstimate estimate = job.memory(job.ranks());
    Pool tightest =
        pools.stream()
            .filter(pool -> pool.onDevice() == onDevice)
            .max(Comparator.comparingDouble(pool -> pool.missing(estimate)))
            .orElseThrow();
    return new RunFailedException(
        Text.format(
            "out of memory on rank %d (%s): %s %s",
            comm.rank(),
            failure.getMessage(),
            figures(tightest, estimate),
            remedy(job, pools, job.ranks())),
        failure);
  }
}
