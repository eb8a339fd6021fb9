package rankine.comm;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import rankine.comm.mpi.MpiCalls;
import rankine.comm.mpi.MpiCalls.Context;
import rankine.comm.mpi.MpiCalls.Requests;
import rankine.comm.mpi.MpiProcess;
import rankine.support.host.Host;

/**
 * The ranks of an MPI job, under Open MPI, MPICH and its relatives, or the standard ABI of MPI 5.
 * Only the thread that joined it may communicate.
 */
public final class Mpi implements Communicator {
  /** How long a failed rank waits to learn whether all the others have failed too. */
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  /** MPI counts with 32 bits, so a longer parcel travels in pieces. */
  private static final long PIECE_BYTES = 1 << 30;

  private static final int LONG_WAIT_SECONDS = 120;

  /** A failed rank tells so many of the next ranks, and then those at doubling distances. */
  private static final int NEXT_TOLD = 64;

  private static final int MESSAGE_TAG = 0;
  private static final int PARCEL_TAG = 1;

  private final MpiProcess.Joined joined;
  private final MpiCalls calls;
  private final int rank;
  private final int size;

  private final Thread owner = Thread.currentThread();
  private final Placement placement;
  private final Watchdog watchdog;

  private Mpi(Launch launch) {
    Duration patience = Host.seconds(Watchdog.VARIABLE, LONG_WAIT_SECONDS);
    joined = MpiProcess.join(launch);
    calls = joined.calls();
    rank = calls.rank();
    size = calls.size();
    placement = Placement.gather(this::gather);
    watchdog = new Watchdog(placement, rank, patience, System.err::println);
    watchdog.start();
  }

  /**
   * Joins the job through the MPI library that belongs to the launcher, or the one that the
   * variable RANKINE_MPI names.
   *
   * @throws rankine.support.BadInputException if that cannot join the ranks, as each would then
   *     solve the whole problem
   */
  public static Mpi join(Launch launch) {
    Mpi mpi = new Mpi(launch);
    mpi.yieldIfCrowded();
    return mpi;
  }

  /** MPICH spins as it waits, so on a shared core each message would cost a whole time slice. */
  private void yieldIfCrowded() {
    if (!joined.library().isOpenMpi()
        && max(placement.processorShare(rank) < 1 - 1e-9 ? 1 : 0) > 0) {
      calls.shareCores();
    }
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Optional<Library> library() {
    return Optional.of(joined.library().describe(joined.access()));
  }

  @Override
  public boolean acceptsDeviceMemory() {
    return joined.library().isCudaAware();
  }

  @Override
  public Placement placement() {
    return placement;
  }

  @Override
  public void keepWaiting(long nanos) {
    if (Thread.currentThread() == owner) {
      calls.probe(Context.EMERGENCY, MESSAGE_TAG);
      watchdog.waitedOnHost(nanos);
    }
  }

  @Override
  public void allReduce(double[] values, int count, Reduction reduction) {
    watchdog.enter(Watchdog.EVERYONE);
    calls.allReduce(values, count, reduction);
    watchdog.leave();
  }

  @Override
  public Reducer among(boolean member) {
    watchdog.enter(Watchdog.EVERYONE);
    Reducer group = calls.among(member);
    watchdog.leave();
    return (values, count, reduction) -> {
      watchdog.enter(Watchdog.EVERYONE);
      group.allReduce(values, count, reduction);
      watchdog.leave();
    };
  }

  @Override
  public void broadcast(int[] values) {
    watchdog.enter(Watchdog.EVERYONE);
    calls.broadcast(values);
    watchdog.leave();
  }

  @Override
  public long[][] allGather(long[] values) {
    watchdog.enter(Watchdog.EVERYONE);
    long[][] all = gather(values);
    watchdog.leave();
    return all;
  }

  /**
   * Each rank sends its length and its values, padded to the longest. The memory is native for the
   * bindings too, which overrun their own copy of a large heap array.
   */
  private long[][] gather(long[] values) {
    double[] longest = {values.length};
    calls.allReduce(longest, 1, Reduction.MAX);
    long[] row = Arrays.copyOf(values, (int) longest[0] + 1);
    row[row.length - 1] = values.length;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment received = arena.allocate(ValueLayout.JAVA_LONG, (long) size * row.length);
      calls.allGather(arena.allocateFrom(ValueLayout.JAVA_LONG, row), row.length, received);
      long[][] byRank = new long[size][];
      for (int from = 0; from < size; from++) {
        long at = (long) Long.BYTES * from * row.length;
        MemorySegment.copy(received, ValueLayout.JAVA_LONG, at, row, 0, row.length);
        byRank[from] = Arrays.copyOf(row, (int) row[row.length - 1]);
      }
      return byRank;
    }
  }

  @Override
  public Messages messages(int[] neighbours, MemorySegment[] outgoing, MemorySegment[] incoming) {
    Requests requests =
        calls.persistent(parcels(neighbours, outgoing), parcels(neighbours, incoming), MESSAGE_TAG);
    return new Messages() {
      @Override
      public void start() {
        requests.start();
      }

      @Override
      public boolean advance() {
        return requests.test();
      }

      @Override
      public void finish() {
        watchdog.enter(neighbours);
        requests.await();
        watchdog.leave();
      }

      @Override
      public void close() {
        requests.free();
      }
    };
  }

  private static List<Parcel> parcels(int[] peers, MemorySegment[] memory) {
    List<Parcel> parcels = new ArrayList<>();
    for (int i = 0; i < peers.length; i++) {
      parcels.add(new Parcel(peers[i], memory[i]));
    }
    return parcels;
  }

  @Override
  public Transfer post(List<Parcel> outgoing, List<Parcel> incoming) {
    Requests requests = calls.post(Context.WORLD, pieces(outgoing), pieces(incoming), PARCEL_TAG);
    return new Transfer() {
      private boolean done;

      @Override
      public boolean advance() {
        done = done || requests.test();
        return done;
      }

      @Override
      public void finish() {
        if (!done) {
          watchdog.enter(peers(outgoing, incoming));
          requests.await();
          watchdog.leave();
          done = true;
        }
      }
    };
  }

  private static int[] peers(List<Parcel> outgoing, List<Parcel> incoming) {
    int[] peers = new int[incoming.size() + outgoing.size()];
    for (int i = 0; i < peers.length; i++) {
      peers[i] = (i < incoming.size() ? incoming.get(i) : outgoing.get(i - incoming.size())).peer();
    }
    return peers;
  }

  private static List<Parcel> pieces(List<Parcel> parcels) {
    List<Parcel> pieces = new ArrayList<>();
    for (Parcel parcel : parcels) {
      MemorySegment memory = parcel.memory();
      for (long at = 0; at < memory.byteSize(); at += PIECE_BYTES) {
        long bytes = Math.min(PIECE_BYTES, memory.byteSize() - at);
        pieces.add(new Parcel(parcel.peer(), memory.asSlice(at, bytes)));
      }
    }
    return pieces;
  }

  /** Ends this rank's part in a job that went well. */
  public void leave() {
    calls.finish();
  }

  /**
   * Ends the job after a failure on this rank, having one failed rank run {@code report}. If all
   * ranks fail they leave in order; otherwise each failed rank that hears of no lower one reports
   * and aborts the rest.
   */
  public void fail(int status, Runnable report) {
    if (poll(PATIENCE, calls.barrier(Context.EMERGENCY)::test)) {
      if (rank == 0) {
        report.run();
      }
      leave();
      return;
    }
    MemorySegment oneByte = Arena.global().allocate(1);
    List<Parcel> notices = new ArrayList<>();
    for (int higher : toldOfFailure(rank, size)) {
      notices.add(new Parcel(higher, oneByte));
    }
    calls.post(Context.EMERGENCY, notices, List.of(), MESSAGE_TAG);
    if (poll(Duration.ofSeconds(1), () -> calls.probe(Context.EMERGENCY, MESSAGE_TAG))) {
      poll(PATIENCE.multipliedBy(2), () -> false); // A lower rank reports and aborts.
    }
    report.run();
    calls.abort(status);
  }

  /**
   * The higher ranks that a failed one tells: all in a small job, and 64 + log₂ P in a large one.
   */
  static int[] toldOfFailure(int rank, int size) {
    return LongStream.iterate(
            1, step -> rank + step < size, step -> step < NEXT_TOLD ? step + 1 : 2 * step)
        .mapToInt(step -> rank + (int) step)
        .toArray();
  }

  private static boolean poll(Duration limit, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > limit.toNanos()) {
        return false;
      }
      LockSupport.parkNanos(1_000_000);
    }
    return true;
  }
}
