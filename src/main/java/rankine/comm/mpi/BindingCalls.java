package rankine.comm.mpi;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import rankine.comm.Communicator.Parcel;
import rankine.comm.Communicator.Reducer;
import rankine.comm.Communicator.Reduction;

/** MPI's calls through Open MPI's Java bindings. */
final class BindingCalls implements MpiCalls {
  private final MpiBindings mpi;
  private final Object world;
  private final Object emergency;
  private final int size;
  private final Method allReduce;
  private final Object bytes;
  private final Object ints;
  private final Object longs;
  private final Object doubles;
  private final Object sum;
  private final Object max;

  /** Starts MPI. Collective. */
  BindingCalls(MpiBindings mpi) {
    this.mpi = mpi;
    mpi.call("MPI", "InitThread", null, new String[0], mpi.constant("THREAD_FUNNELED"));
    world = mpi.constant("COMM_WORLD");
    emergency = onWorld("dup");
    size = (int) onWorld("getSize");
    allReduce = mpi.method("Comm", "allReduce", 4);
    bytes = mpi.constant("BYTE");
    ints = mpi.constant("INT");
    longs = mpi.constant("LONG");
    doubles = mpi.constant("DOUBLE");
    sum = mpi.constant("SUM");
    max = mpi.constant("MAX");
  }

  @Override
  public String access() {
    return "its Java bindings";
  }

  @Override
  public void shareCores() {
    // Open MPI yields by itself when its mpirun starts more ranks than there are cores.
  }

  private Object onWorld(String method, Object... arguments) {
    return mpi.call("Comm", method, world, arguments);
  }

  private Object communicator(Context context) {
    return context == Context.WORLD ? world : emergency;
  }

  @Override
  public int rank() {
    return (int) onWorld("getRank");
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void allReduce(double[] values, int count, Reduction reduction) {
    allReduce(world, values, count, reduction);
  }

  private void allReduce(Object ranks, double[] values, int count, Reduction reduction) {
    MpiBindings.invoke(
        allReduce, ranks, values, count, doubles, reduction == Reduction.SUM ? sum : max);
  }

  @Override
  public Reducer among(boolean member) {
    Object group = mpi.call("Intracomm", "split", world, member ? 1 : 0, 0);
    return (values, count, reduction) -> allReduce(group, values, count, reduction);
  }

  @Override
  public void broadcast(int[] values) {
    onWorld("bcast", values, values.length, ints, 0);
  }

  @Override
  public int[] allGather(int value) {
    int[] all = new int[size];
    onWorld("allGather", new int[] {value}, 1, ints, all, 1, ints);
    return all;
  }

  @Override
  public int[] allToAll(int[] values) {
    int[] received = new int[size];
    onWorld("allToAll", values, 1, ints, received, 1, ints);
    return received;
  }

  @Override
  public void allGather(MemorySegment sent, int count, Parts received) {
    LongBuffer all = asLongs(received.memory());
    onWorld(
        "allGatherv",
        asLongs(sent),
        count,
        longs,
        all,
        received.counts(),
        received.starts(),
        longs);
  }

  @Override
  public void allToAll(Parts sent, Parts received) {
    onWorld(
        "allToAllv",
        asLongs(sent.memory()),
        sent.counts(),
        sent.starts(),
        longs,
        asLongs(received.memory()),
        received.counts(),
        received.starts(),
        longs);
  }

  private static LongBuffer asLongs(MemorySegment memory) {
    return memory.asByteBuffer().order(ByteOrder.nativeOrder()).asLongBuffer();
  }

  @Override
  public Requests persistent(List<Parcel> outgoing, List<Parcel> incoming, int tag) {
    List<Object> requests = new ArrayList<>();
    add("recvInit", world, incoming, tag, requests);
    add("sendInit", world, outgoing, tag, requests);
    return new RequestArray("Prequest", requests);
  }

  @Override
  public Requests post(Context context, List<Parcel> outgoing, List<Parcel> incoming, int tag) {
    List<Object> requests = new ArrayList<>();
    add("iRecv", communicator(context), incoming, tag, requests);
    add("iSend", communicator(context), outgoing, tag, requests);
    return new RequestArray("Request", requests);
  }

  private void add(
      String method, Object communicator, List<Parcel> parcels, int tag, List<Object> requests) {
    for (Parcel parcel : parcels) {
      ByteBuffer buffer = parcel.memory().asByteBuffer();
      requests.add(
          mpi.call(
              "Comm", method, communicator, buffer, buffer.capacity(), bytes, parcel.peer(), tag));
    }
  }

  @Override
  public Requests barrier(Context context) {
    return new RequestArray(
        "Request", List.of(mpi.call("Comm", "iBarrier", communicator(context))));
  }

  @Override
  public boolean probe(Context context, int tag) {
    Object anySource = mpi.constant("ANY_SOURCE");
    return !Boolean.FALSE.equals(mpi.call("Comm", "iProbe", communicator(context), anySource, tag));
  }

  @Override
  public void abort(int status) {
    onWorld("abort", status);
  }

  @Override
  public void finish() {
    mpi.call("MPI", "Finalize", null);
  }

  /** An array of mpi.Request, or of its persistent kind. */
  private final class RequestArray implements Requests {
    private final Method startAll = mpi.method("Prequest", "startAll", 1);
    private final Method testAll = mpi.method("Request", "testAll", 1);
    private final Method waitAll = mpi.method("Request", "waitAll", 1);
    private final Object[] requests;
    private final Object[] arguments;

    RequestArray(String type, List<Object> list) {
      requests = list.toArray((Object[]) Array.newInstance(mpi.type(type), 0));
      arguments = new Object[] {requests};
    }

    @Override
    public void start() {
      MpiBindings.invoke(startAll, null, arguments);
    }

    @Override
    public boolean test() {
      return (boolean) MpiBindings.invoke(testAll, null, arguments);
    }

    @Override
    public void await() {
      MpiBindings.invoke(waitAll, null, arguments);
    }

    @Override
    public void free() {
      for (Object request : requests) {
        mpi.call("Request", "free", request);
      }
    }
  }
}
