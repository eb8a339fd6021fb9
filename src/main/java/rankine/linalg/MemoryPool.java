package rankine.linalg;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import rankine.comm.Communicator;
import rankine.device.Accelerator;
import rankine.support.Text;
import rankine.support.host.ControlGroup;
import rankine.support.host.Host;

/**
 * A memory that some ranks draw on together.
 *
 * @param name for the user
 * @param free the bytes that it can still give
 */
public record MemoryPool(String name, Kind kind, double free, long ranks) {
  /** The Java heap is part of the host's memory, with a limit of its own. */
  public enum Kind {
    DEVICE,
    HOST,
    HEAP
  }

  /** This rank's GPU, host, control groups and heap, as they are now. Collective. */
  public static List<MemoryPool> gather(Machine machine) {
    return gather(machine, Accelerator::freeBytes);
  }

  /** As {@link #gather(Machine)}, with that measure of a GPU. */
  public static List<MemoryPool> gather(Machine machine, ToLongFunction<Accelerator> room) {
    Communicator comm = machine.comm();
    int[] mates = comm.placement().hostMates(comm.rank());
    List<MemoryPool> pools = new ArrayList<>();
    Accelerator gpu = machine.device().accelerator().orElse(null);
    if (gpu != null) {
      pools.add(
          new MemoryPool(
              "GPU " + gpu.number() + " of " + Host.name(),
              Kind.DEVICE,
              (double) room.applyAsLong(gpu),
              Collections.frequency(comm.gatherAmong(mates, gpu.uuid()), gpu.uuid())));
    }

    pools.add(
        new MemoryPool(
            "host " + Host.name(), Kind.HOST, (double) Host.availableBytes(), mates.length));
    List<ControlGroup> groups = ControlGroup.ofThisProcess();
    List<String> paths =
        comm.gatherAmong(
            mates, groups.stream().map(ControlGroup::path).collect(Collectors.joining("\n")));
    for (ControlGroup group : groups) {
      long inside =
          paths.stream().filter(ofMate -> ofMate.lines().anyMatch(group.path()::equals)).count();
      pools.add(
          new MemoryPool(
              "the cgroup limit on " + Host.name(), Kind.HOST, (double) group.freeBytes(), inside));
    }
    pools.add(
        new MemoryPool(
            "the Java heap (raise it with RANKINE_JAVA_OPTIONS=-Xmx...)",
            Kind.HEAP,
            (double) Runtime.getRuntime().maxMemory(),
            1));
    return pools;
  }

  /** The pool as it would be if each rank gave that many bytes back. */
  public MemoryPool refunded(double each) {
    return new MemoryPool(name, kind, free + each * (double) ranks, ranks);
  }

  /** One rank's even part of what is free. */
  public double share() {
    return free / (double) ranks;
  }

  /** The bytes that lack when each rank takes that many; not positive if they fit. */
  public double missing(double each) {
    return each * (double) ranks - free;
  }

  /** The need beside what is free, and what is missing if anything is. */
  public String compare(double each) {
    return Text.format(
        "it needs %s (%s x %s) of %s, which has %s%s",
        Text.bytes(each * (double) ranks),
        Text.count(ranks, "rank"),
        Text.bytes(each),
        name,
        Text.bytes(free),
        missing(each) > 0 ? "; " + Text.bytes(missing(each)) + " is missing" : "");
  }
}
