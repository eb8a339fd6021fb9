package rankine.comm.shared;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.comm.ForwardingCommunicator;
import rankine.comm.Placement;
import rankine.support.Ints;
import rankine.support.Notices;
import rankine.support.threads.ThreadBarrier;

/**
 * Another communicator, with its fixed messages between the ranks of a host in shared memory, and
 * its short sums too if there is one host. Those then take about a microsecond.
 */
public final class NodeCommunicator implements ForwardingCommunicator {
  /** Each rank reads all others' slots, which loses to MPI's trees from about here. */
  private static final int MOST_RANKS_IN_A_SUM = 64;

  /** Longer messages gain nothing, and would fill the small shared memory of a container. */
  private static final long LONGEST_MESSAGE_BYTES = 1 << 18;

  /** The same holds for a rank's stretch of the sharedWindow. */
  private static final int LONGEST_STRETCH = 1 << 17;

  private final Communicator inner;

  /** By rank: whether it is on this host. */
  private final boolean[] near;

  /** For sums; null unless the job has one host. */
  private final @Nullable ThreadBarrier barrier;

  private NodeCommunicator(Communicator inner, boolean[] near, @Nullable ThreadBarrier barrier) {
    this.inner = inner;
    this.near = near;
    this.barrier = barrier;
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
    DoubleBuffer slots;
    try {
      slots = share(inner, leader, ThreadBarrier.doubles(mates));
    } catch (IOException e) {
      notices.note(
          "all messages go through MPI, as the ranks cannot share memory: " + e.getMessage());
      return inner;
    }
    boolean sumsHere = mates == near.length && mates <= MOST_RANKS_IN_A_SUM;
    return new NodeCommunicator(
        inner, near, sumsHere ? new ThreadBarrier(slots, mates, inner.rank(), 1) : null);
  }

  /** The leader's memory. Collective, and fails on all ranks if it fails on one. */
  private static DoubleBuffer share(Communicator comm, int leader, int doubles) throws IOException {
    long name = comm.allGather(freshName())[leader];
    DoubleBuffer memory = null;
    String obstacle = "";
    for (boolean creates : new boolean[] {true, false}) {
      try {
        if (creates == (comm.rank() == leader) && obstacle.isEmpty()) {
          memory = creates ? SharedMemory.create(name, doubles) : SharedMemory.open(name);
        }
      } catch (IOException e) {
        obstacle = e.toString();
      }
      obstacle = comm.firstMessage(obstacle).orElse("");
    }
    if (comm.rank() == leader) {
      SharedMemory.unlink(name);
    }
    if (memory == null || !obstacle.isEmpty()) {
      throw new IOException(obstacle);
    }
    return memory;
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
    if (barrier == null || count > ThreadBarrier.MOST_VALUES) {
      inner.allReduce(values, count, reduction);
    } else if (reduction == Reduction.SUM) {
      barrier.sum(0, values, count);
    } else {
      barrier.max(0, values, count);
    }
  }

  @Override
  public boolean hasSharedWindowFor(long doubles) {
    return barrier != null && doubles <= LONGEST_STRETCH;
  }

  @Override
  public Optional<SharedWindow> sharedWindow(int threads, int doubles) {
    if (!hasSharedWindowFor((long) max(doubles))) {
      return Optional.empty();
    }
    long[] teams = allGather(threads);
    long[] stretches = allGather(Ints.roundUp(doubles, SharedMemory.ALIGNMENT));
    int parts = total(teams, size());
    int slots = ThreadBarrier.doubles(parts);
    try {
      DoubleBuffer memory = share(inner, 0, slots + total(stretches, size()));
      return Optional.of(
          new SharedWindow(
              MemorySegment.ofBuffer(memory),
              slots + total(stretches, rank()),
              new ThreadBarrier(memory, parts, total(teams, rank()), threads)));
    } catch (IOException e) {
      throw SharedMemory.failure(e);
    }
  }

  private static int total(long[] byRank, int ranks) {
    return Math.toIntExact(Arrays.stream(byRank, 0, ranks).sum());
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
