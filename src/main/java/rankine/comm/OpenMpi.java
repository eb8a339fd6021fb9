package rankine.comm;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;
import rankine.support.Text;

/** The ranks of an Open MPI job. Only the thread that started it may communicate. */
public final class OpenMpi implements Communicator {
  /** How long a failed rank waits to learn whether all the others have failed too. */
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  /** MPI counts with 32 bits, so a longer parcel travels in pieces. */
  private static final long PIECE_BYTES = 1 << 30;

  private static final int PARCEL_TAG = 1;

  private final MpiBindings mpi;
  private final Object world;

  /** A copy of the world for failures, whose messages can never match a pending collective. */
  private final Object emergency;

  private final int rank;
  private final int size;
  private final Method allReduce;
  private final Object doubles;
  private final Object bytes;
  private final Object sum;
  private final Object max;

  private final Map<String, Method> methods = new HashMap<>();

  private OpenMpi(MpiBindings mpi) {
    this.mpi = mpi;
    mpi.call("MPI", "InitThread", null, new String[0], mpi.constant("THREAD_FUNNELED"));
    world = mpi.constant("COMM_WORLD");
    emergency = onWorld("dup");
    rank = (int) onWorld("getRank");
    size = (int) onWorld("getSize");
    allReduce = mpi.method("Comm", "allReduce", 4);
    doubles = mpi.constant("DOUBLE");
    bytes = mpi.constant("BYTE");
    sum = mpi.constant("SUM");
    max = mpi.constant("MAX");
  }

  /** Joins the job, or refuses: without MPI every process would solve the whole problem. */
  public static OpenMpi join(Launch launch) {
    launch.checkWiring(System.getenv());
    OpenMpi joined;
    try {
      joined = new OpenMpi(new MpiBindings());
    } catch (BadInputException | RunFailedException | LinkageError e) {
      throw new BadInputException(
          Text.format(
              "started by %s, but Open MPI's Java bindings do not work: %s. %s",
              launch.launcher(), Objects.requireNonNullElse(e.getMessage(), e), MpiBindings.REMEDY),
          e);
    }
    if (launch.size() != 0 && joined.size != launch.size()) {
      joined.leave();
      throw new BadInputException(
          Text.format(
              "%s started %d processes, but Open MPI sees %d. Use the mpirun that belongs to the"
                  + " bindings, or srun --mpi=pmix.",
              launch.launcher(), launch.size(), joined.size));
    }
    return joined;
  }

  private Object onWorld(String method, Object... arguments) {
    return mpi.call("Comm", method, world, arguments);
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
  public boolean acceptsDeviceMemory() {
    return mpi.isCudaAware();
  }

  @Override
  public void allReduce(double[] values, int count, Reduction reduction) {
    MpiBindings.invoke(
        allReduce, world, values, count, doubles, reduction == Reduction.SUM ? sum : max);
  }

  @Override
  public long[][] allGather(long[] values) {
    Object ints = mpi.constant("INT");
    Object longs = mpi.constant("LONG");
    int[] counts = new int[size];
    onWorld("allGather", new int[] {values.length}, 1, ints, counts, 1, ints);
    int[] starts = starts(counts);
    LongBuffer all = direct(starts[size]);
    onWorld(
        "allGatherv",
        direct(values.length).put(0, values),
        values.length,
        longs,
        all,
        counts,
        starts,
        longs);
    return split(all, starts);
  }

  @Override
  public long[][] allToAll(long[][] outgoing) {
    Object ints = mpi.constant("INT");
    Object longs = mpi.constant("LONG");
    int[] sendCounts = Arrays.stream(outgoing).mapToInt(values -> values.length).toArray();
    int[] counts = new int[size];
    onWorld("allToAll", sendCounts, 1, ints, counts, 1, ints);
    int[] sendStarts = starts(sendCounts);
    LongBuffer sent = direct(sendStarts[size]);
    for (int to = 0; to < size; to++) {
      sent.put(sendStarts[to], outgoing[to]);
    }
    int[] starts = starts(counts);
    LongBuffer received = direct(starts[size]);
    onWorld("allToAllv", sent, sendCounts, sendStarts, longs, received, counts, starts, longs);
    return split(received, starts);
  }

  /**
   * In the collectives with counts by rank, the bindings overrun their copy of a large heap array.
   */
  private static LongBuffer direct(int length) {
    return ByteBuffer.allocateDirect(Math.multiplyExact(length + 1, Long.BYTES))
        .order(ByteOrder.nativeOrder())
        .asLongBuffer();
  }

  private static int[] starts(int[] counts) {
    int[] starts = new int[counts.length + 1];
    for (int i = 0; i < counts.length; i++) {
      starts[i + 1] = Math.addExact(starts[i], counts[i]);
    }
    return starts;
  }

  private static long[][] split(LongBuffer all, int[] starts) {
    long[][] parts = new long[starts.length - 1][];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = new long[starts[i + 1] - starts[i]];
      all.get(starts[i], parts[i]);
    }
    return parts;
  }

  @Override
  public void broadcast(int[] values) {
    onWorld("bcast", values, values.length, mpi.constant("INT"), 0);
  }

  @Override
  public Messages messages(int[] neighbours, MemorySegment[] outgoing, MemorySegment[] incoming) {
    int count = neighbours.length;
    Object[] requests =
        (Object[]) java.lang.reflect.Array.newInstance(mpi.type("Prequest"), 2 * count);
    for (int i = 0; i < count; i++) {
      requests[i] = request("recvInit", incoming[i], neighbours[i]);
      requests[count + i] = request("sendInit", outgoing[i], neighbours[i]);
    }
    Method startAll = mpi.method("Prequest", "startAll", 1);
    Method waitAll = mpi.method("Request", "waitAll", 1);
    Object[] arguments = {requests};
    return new Messages() {
      @Override
      public void start() {
        MpiBindings.invoke(startAll, null, arguments);
      }

      @Override
      public void finish() {
        MpiBindings.invoke(waitAll, null, arguments);
      }

      @Override
      public void close() {
        for (Object request : requests) {
          mpi.call("Request", "free", request);
        }
      }
    };
  }

  private Object request(String kind, MemorySegment memory, int neighbour) {
    int count = Math.toIntExact(memory.byteSize() / Double.BYTES);
    Buffer buffer = memory.asByteBuffer().order(ByteOrder.nativeOrder()).asDoubleBuffer();
    return onWorld(kind, buffer, count, doubles, neighbour, 0);
  }

  @Override
  public Transfer post(List<Parcel> outgoing, List<Parcel> incoming) {
    List<Object> posted = new ArrayList<>();
    incoming.forEach(parcel -> post("iRecv", parcel, posted));
    outgoing.forEach(parcel -> post("iSend", parcel, posted));
    Object[] arguments = {
      posted.toArray((Object[]) java.lang.reflect.Array.newInstance(mpi.type("Request"), 0))
    };
    return new Transfer() {
      private boolean done = posted.isEmpty();

      @Override
      public boolean advance() {
        done =
            done || (boolean) MpiBindings.invoke(method("Request", "testAll", 1), null, arguments);
        return done;
      }

      @Override
      public void finish() {
        if (!done) {
          MpiBindings.invoke(method("Request", "waitAll", 1), null, arguments);
          done = true;
        }
      }
    };
  }

  private void post(String kind, Parcel parcel, List<Object> posted) {
    for (long at = 0; at < parcel.memory().byteSize(); at += PIECE_BYTES) {
      ByteBuffer piece =
          parcel
              .memory()
              .asSlice(at, Math.min(PIECE_BYTES, parcel.memory().byteSize() - at))
              .asByteBuffer();
      posted.add(
          MpiBindings.invoke(
              method("Comm", kind, 5),
              world,
              piece,
              piece.capacity(),
              bytes,
              parcel.peer(),
              PARCEL_TAG));
    }
  }

  private Method method(String type, String name, int arity) {
    return methods.computeIfAbsent(name, _ -> mpi.method(type, name, arity));
  }

  /** Ends this rank's part in a job that went well. */
  public void leave() {
    mpi.call("MPI", "Finalize", null);
  }

  /**
   * Ends the job after a failure on this rank, having one failed rank run {@code report}. If all
   * ranks fail they leave in order; otherwise the lowest failed rank aborts the rest.
   */
  public void fail(int status, Runnable report) {
    Object barrier = mpi.call("Comm", "iBarrier", emergency);
    Method test = mpi.method("Request", "test", 0);
    if (poll(PATIENCE, () -> MpiBindings.invoke(test, barrier))) {
      if (rank == 0) {
        report.run();
      }
      leave();
      return;
    }
    Method send = mpi.method("Comm", "iSend", 5);
    for (int higher = rank + 1; higher < size; higher++) {
      MpiBindings.invoke(
          send, emergency, ByteBuffer.allocateDirect(1), 1, mpi.constant("BYTE"), higher, 0);
    }
    Object anySource = mpi.constant("ANY_SOURCE");
    if (poll(Duration.ofSeconds(1), () -> mpi.call("Comm", "iProbe", emergency, anySource, 0))) {
      poll(PATIENCE.multipliedBy(2), () -> false); // A lower rank reports and aborts.
    }
    report.run();
    onWorld("abort", status);
  }

  private static boolean poll(Duration limit, Supplier<Object> condition) {
    long start = System.nanoTime();
    while (Boolean.FALSE.equals(condition.get())) {
      if (System.nanoTime() - start > limit.toNanos()) {
        return false;
      }
      LockSupport.parkNanos(1_000_000);
    }
    return true;
  }
}
