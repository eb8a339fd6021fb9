package rankine.comm.mpi;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.Reference;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator.Parcel;
import rankine.comm.Communicator.Reducer;
import rankine.comm.Communicator.Reduction;
import rankine.comm.mpi.MpiAbi.Constant;
import rankine.support.ffi.CFunction;

/**
 * The calls of MPI that {@code Mpi} is built on, through its C functions under any of its binary
 * interfaces. Most are one function of the standard. Sums, messages and probes allocate nothing.
 */
public sealed class MpiCalls permits BindingCalls {
  /** A communicator of all ranks. */
  public enum Context {
    WORLD,

    /** A copy of the world for failures, whose messages can never match a pending collective. */
    EMERGENCY
  }

  /** How long a rank that shares its core polls, before it begins to sleep between polls. */
  private static final long SPIN_NANOS = 20_000;

  private final MpiLibrary mpi;
  private final long world;
  private final long emergency;
  private final int size;

  private final long inPlace;
  private final long anySource;
  private final long noStatus;
  private final long noStatuses;
  private final long bytes;
  private final long ints;
  private final long longs;
  private final long doubles;
  private final long sum;
  private final long max;

  private final CFunction allReduce;
  private final CFunction startAllReduce;
  private final CFunction startAll;
  private final CFunction testAll;
  private final CFunction waitAll;
  private final CFunction send;
  private final CFunction receive;
  private final CFunction probe;

  /** Where a test answers. */
  private final MemorySegment flag = Arena.ofAuto().allocate(ValueLayout.JAVA_INT);

  /** The request of a sum that sleeps while it waits; null if the ranks have cores of their own. */
  private @Nullable Requests pendingSum;

  /** Holds the values of a sum. For a few, a loop over a buffer is quicker than any bulk copy. */
  private DoubleBuffer scratch = DoubleBuffer.allocate(0);

  private long scratchAddress;

  /** Starts MPI, unless the program has. Collective. */
  MpiCalls(MpiLibrary mpi) {
    this.mpi = mpi;
    if (!mpi.isStarted()) {
      mpi.start(Constant.ONE_CALLER);
    }
    world = mpi.constant(Constant.COMM_WORLD);
    emergency = mpi.ask("MPI_Comm_dup", world);
    size = (int) mpi.ask("MPI_Comm_size", world);
    inPlace = mpi.constant(Constant.IN_PLACE);
    anySource = mpi.constant(Constant.ANY_SOURCE);
    noStatus = mpi.constant(Constant.STATUS_IGNORE);
    noStatuses = mpi.constant(Constant.STATUSES_IGNORE);
    bytes = mpi.constant(Constant.BYTE);
    ints = mpi.constant(Constant.INT);
    longs = mpi.constant(Constant.INT64_T);
    doubles = mpi.constant(Constant.DOUBLE);
    sum = mpi.constant(Constant.SUM);
    max = mpi.constant(Constant.MAX);
    allReduce = mpi.function("MPI_Allreduce");
    startAllReduce = mpi.function("MPI_Iallreduce");
    startAll = mpi.function("MPI_Startall");
    testAll = mpi.function("MPI_Testall");
    waitAll = mpi.function("MPI_Waitall");
    send = mpi.function("MPI_Isend");
    receive = mpi.function("MPI_Irecv");
    probe = mpi.function("MPI_Iprobe");
  }

  /** How the library is called, for the user. */
  public String access() {
    return mpi.abi() == MpiAbi.STANDARD ? "the standard ABI" : "its C functions";
  }

  /** Makes sums and waits give the core away while they wait. All ranks must call it, or none. */
  public void shareCores() {
    pendingSum = new Requests(1);
    pendingSum.next();
  }

  private long handle(Context context) {
    return context == Context.WORLD ? world : emergency;
  }

  public int rank() {
    return (int) mpi.ask("MPI_Comm_rank", world);
  }

  public int size() {
    return size;
  }

  /** Splits off the ranks that are members, and gives the reductions over them. */
  public Reducer among(boolean member) {
    long group = mpi.ask("MPI_Comm_split", world, member ? 1 : 0, 0);
    return (values, count, reduction) -> allReduce(group, values, count, reduction);
  }

  public void allReduce(double[] values, int count, Reduction reduction) {
    allReduce(world, values, count, reduction);
  }

  private void allReduce(long ranks, double[] values, int count, Reduction reduction) {
    if (scratch.capacity() <= count) {
      MemorySegment memory = Arena.ofAuto().allocate(ValueLayout.JAVA_DOUBLE, count + 1L);
      scratch = memory.asByteBuffer().order(ByteOrder.nativeOrder()).asDoubleBuffer();
      scratchAddress = memory.address();
    }
    for (int k = 0; k < count; k++) {
      scratch.put(k, values[k]);
    }
    long operation = reduction == Reduction.SUM ? sum : max;
    long buffer = scratchAddress;
    if (pendingSum == null) {
      MpiLibrary.check(
          "MPI_Allreduce",
          allReduce.callWords(inPlace, buffer, count, doubles, operation, ranks, 0));
    } else {
      long request = pendingSum.address(0);
      MpiLibrary.check(
          "MPI_Iallreduce",
          startAllReduce.callWords(inPlace, buffer, count, doubles, operation, ranks, request));
      pendingSum.await();
    }
    for (int k = 0; k < count; k++) {
      values[k] = scratch.get(k);
    }
  }

  public void broadcast(int[] values) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment buffer = arena.allocateFrom(ValueLayout.JAVA_INT, values);
      mpi.call("MPI_Bcast", buffer, values.length, ints, 0, world);
      MemorySegment.copy(buffer, ValueLayout.JAVA_INT, 0, values, 0, values.length);
    }
  }

  /** So many longs from each rank. */
  public void allGather(MemorySegment sent, int count, MemorySegment received) {
    mpi.call("MPI_Allgather", sent, count, longs, received, count, longs, world);
  }

  /** Requests that wait to be started. No parcel may reach 2 GB, here and in {@link #post}. */
  public Requests persistent(List<Parcel> outgoing, List<Parcel> incoming, int tag) {
    Requests requests = new Requests(outgoing.size() + incoming.size());
    requests.add(mpi.function("MPI_Recv_init"), incoming, tag, world);
    requests.add(mpi.function("MPI_Send_init"), outgoing, tag, world);
    return requests;
  }

  public Requests post(Context context, List<Parcel> outgoing, List<Parcel> incoming, int tag) {
    Requests requests = new Requests(outgoing.size() + incoming.size());
    requests.add(receive, incoming, tag, handle(context));
    requests.add(send, outgoing, tag, handle(context));
    return requests;
  }

  public Requests barrier(Context context) {
    Requests request = new Requests(1);
    mpi.call("MPI_Ibarrier", handle(context), request.next());
    return request;
  }

  /** Whether a message from any rank is waiting. */
  public boolean probe(Context context, int tag) {
    MpiLibrary.check(
        "MPI_Iprobe",
        probe.callWords(anySource, tag, handle(context), flag.address(), noStatus, 0, 0));
    return flag.get(ValueLayout.JAVA_INT, 0) != 0;
  }

  public void abort(int status) {
    mpi.call("MPI_Abort", world, status);
  }

  public void finish() {
    mpi.call("MPI_Finalize");
  }

  /** An array of MPI_Request: operations under way, or persistent ones. */
  public final class Requests {
    private final MemorySegment array;

    /** MPI holds only addresses, so these keep the collector from freeing the memory. */
    private final List<Parcel> parcels = new ArrayList<>();

    private int count;

    Requests(int capacity) {
      array = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG, capacity);
    }

    private long address(int index) {
      return array.address() + (long) index * mpi.abi().handleBytes();
    }

    long next() {
      return address(count++);
    }

    void add(CFunction function, List<Parcel> more, int tag, long communicator) {
      parcels.addAll(more);
      for (Parcel parcel : more) {
        MemorySegment memory = parcel.memory();
        int length = Math.toIntExact(memory.byteSize());
        MpiLibrary.check(
            "a message",
            function.call(memory, length, bytes, parcel.peer(), tag, communicator, next()));
      }
    }

    private void callOnAll(String name, CFunction function, long third, long fourth) {
      try {
        MpiLibrary.check(name, function.callWords(count, array.address(), third, fourth, 0, 0, 0));
      } finally {
        Reference.reachabilityFence(this);
      }
    }

    public void start() {
      callOnAll("MPI_Startall", startAll, 0, 0);
    }

    public boolean test() {
      callOnAll("MPI_Testall", testAll, flag.address(), noStatuses);
      return flag.get(ValueLayout.JAVA_INT, 0) != 0;
    }

    public void await() {
      if (pendingSum == null) {
        callOnAll("MPI_Waitall", waitAll, noStatuses, 0);
        return;
      }
      // A yield would not do: mpiexec gives each rank a session, and Linux yields only within one.
      for (long start = System.nanoTime(); !test(); ) {
        if (System.nanoTime() - start > SPIN_NANOS) {
          LockSupport.parkNanos(1);
        }
      }
    }

    public void free() {
      while (count > 0) {
        mpi.call("MPI_Request_free", address(--count));
      }
      parcels.clear();
    }
  }
}
