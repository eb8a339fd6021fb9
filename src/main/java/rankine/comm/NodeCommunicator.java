package rankine.comm;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rankine.support.Notices;

/**
 * Another communicator, with its fixed messages between the ranks of a host in shared memory, and
 * its short sums too if there is one host. Those then take about a microsecond.
 */
public final class NodeCommunicator implements ForwardingCommunicator {
  /** The doubles in a rank's slot for a sum: the sum's number, and then its values. */
  private static final int SLOT = SharedMemory.ALIGNMENT;

  /** Each rank reads all others' slots, which loses to MPI's trees from about here. */
  private static final int MOST_RANKS_IN_A_SUM = 64;

  /** Longer messages gain nothing, and would fill the small shared memory of a container. */
  private static final long LONGEST_MESSAGE_BYTES = 1 << 18;

  private final Communicator inner;

  /** By rank: whether it is on this host. */
  private final boolean[] near;

  /** Two slots for each rank, used in turn. */
  private final @Nullable DoubleBuffer slots;

  private final double[] theirs;
  private long sums;

  private NodeCommunicator(Communicator inner, boolean[] near, @Nullable DoubleBuffer slots) {
    this.inner = inner;
    this.near = near;
    this.slots = slots;
    theirs = new double[slots == null ? 0 : SLOT * near.length];
  }

  /**
   * Collective. Returns the communicator itself if no two ranks have a host in common, or if ranks
   * share a processor, as a waiting rank here keeps its own busy.
   */
  public static Communicator over(Communicator inner, Placement placement, Notices notices) {
    List<String> hosts = placement.hosts();
    if (hosts.stream().distinct().count() == hosts.size()
        || inner.max(placement.processorShare(inner.rank()) < 0.999 ? 1 : 0) > 0) {
      return inner;
    }
    boolean[] near = new boolean[hosts.size()];
    int mates = 0;
    for (int rank = 0; rank < near.length; rank++) {
      near[rank] = hosts.get(rank).equals(hosts.get(inner.rank()));
      mates += near[rank] ? 1 : 0;
    }
    int leader = hosts.indexOf(hosts.get(inner.rank()));
    long name = inner.allGather(freshName())[leader];
    DoubleBuffer slots = null;
    String obstacle = "";
    for (boolean creates : new boolean[] {true, false}) {
      try {
        if (creates == (inner.rank() == leader) && obstacle.isEmpty()) {
          slots = creates ? SharedMemory.create(name, 2 * SLOT * mates) : SharedMemory.open(name);
        }
      } catch (IOException e) {
        obstacle = e.toString();
      }
      obstacle = inner.firstMessage(obstacle).orElse("");
    }
    if (inner.rank() == leader) {
      SharedMemory.unlink(name);
    }
    if (!obstacle.isEmpty()) {
      notices.note("all messages go through MPI, as the ranks cannot share memory: " + obstacle);
      return inner;
    }
    boolean sumsHere = mates == near.length && mates <= MOST_RANKS_IN_A_SUM;
    return new NodeCommunicator(inner, near, sumsHere ? slots : null);
  }

  private static long freshName() {
    return ThreadLocalRandom.current().nextLong() ^ (ProcessHandle.current().pid() << Integer.SIZE);
  }

  @Override
  public Communicator inner() {
    return inner;
  }

  @Override
  public void allReduce(double[] values, int count, Reduction reduction) {
    if (slots == null || count >= SLOT) {
      inner.allReduce(values, count, reduction);
      return;
    }
    int first = (int) (++sums & 1) * theirs.length;
    int own = first + SLOT * inner.rank();
    for (int k = 0; k < count; k++) {
      slots.put(own + 1 + k, values[k]);
    }
    SharedMemory.publish(slots, own, (double) sums);
    SharedMemory.await(slots, first, near.length, SLOT, (double) sums);
    slots.get(first, theirs);
    System.arraycopy(theirs, 1, values, 0, count);
    for (int at = SLOT + 1; at < theirs.length; at += SLOT) {
      for (int k = 0; k < count; k++) {
        values[k] =
            reduction == Reduction.SUM
                ? values[k] + theirs[at + k]
                : Math.max(values[k], theirs[at + k]);
      }
    }
  }

  @Override
  public Messages messages(int[] neighbours, MemorySegment[] outgoing, MemorySegment[] incoming) {
    IntPredicate shares =
        i ->
            near[neighbours[i]]
                && Math.max(outgoing[i].byteSize(), incoming[i].byteSize())
                    <= LONGEST_MESSAGE_BYTES;
    int[] here = IntStream.range(0, neighbours.length).filter(shares).toArray();
    int[] away = IntStream.range(0, neighbours.length).filter(shares.negate()).toArray();
    if (here.length == 0) {
      return inner.messages(neighbours, outgoing, incoming);
    }
    Messages shared =
        new SharedMessages(
            inner, freshName(), pick(neighbours, here), pick(outgoing, here), pick(incoming, here));
    return away.length == 0
        ? shared
        : new Both(
            inner.messages(pick(neighbours, away), pick(outgoing, away), pick(incoming, away)),
            shared);
  }

  private static int[] pick(int[] all, int[] chosen) {
    return Arrays.stream(chosen).map(i -> all[i]).toArray();
  }

  private static MemorySegment[] pick(MemorySegment[] all, int[] chosen) {
    return Arrays.stream(chosen).mapToObj(i -> all[i]).toArray(MemorySegment[]::new);
  }

  /** MPI's messages finish first, as they advance only while MPI is called. */
  private record Both(Messages mpi, Messages shared) implements Messages {
    @Override
    public void start() {
      mpi.start();
      shared.start();
    }

    @Override
    public void finish() {
      mpi.finish();
      shared.finish();
    }

    @Override
    public void close() {
      mpi.close();
      shared.close();
    }
  }
}
