package rankine.device.gpu.cuda;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator.Parcel;
import rankine.comm.Communicator.Transfer;
import rankine.device.DoubleArray;
import rankine.device.gpu.CudaDevice;
import rankine.device.gpu.cuda.CudaCalls.CudaEvent;
import rankine.device.gpu.cuda.CudaCalls.CudaGraph;
import rankine.device.gpu.cuda.CudaCalls.CudaStream;
import rankine.support.RunFailedException;
import rankine.support.ffi.CFunction;
import rankine.support.ffi.NativeLibrary;

/** NCCL 2 on one GPU. Exchanges run on a stream of their own, beside the kernels that follow. */
public final class Nccl implements AutoCloseable {
  /** The size of an ncclUniqueId. */
  public static final int IDENTITY_INTS = 32;

  private static final int BYTE = 0;
  private static final int FLOAT64 = 8;
  private static final int SUM = 0;
  private static final ValueLayout INT = ValueLayout.JAVA_INT;

  private final NativeLibrary library = find().orElseThrow();
  private final CudaDevice device;
  private final CudaStream kernels;
  private final CudaStream messages;
  private final CudaEvent packed;
  private final CudaEvent arrived;
  private final CFunction allReduce = library.function("ncclAllReduce");
  private final CFunction send = library.function("ncclSend");
  private final CFunction receive = library.function("ncclRecv");
  private final CFunction groupStart = library.function("ncclGroupStart");
  private final CFunction groupEnd = library.function("ncclGroupEnd");
  private final List<CudaGraph> graphs = new ArrayList<>();
  private volatile long communicator;

  public Nccl(CudaDevice device) {
    this.device = device;
    kernels = device.stream();
    // The highest priority lets messages start while a long kernel fills the card.
    messages = Driver.calls().stream(Integer.MIN_VALUE);
    packed = device.event();
    arrived = device.event();
  }

  private static Optional<NativeLibrary> find() {
    return NativeLibrary.open(Nvrtc.toolkitPaths("libnccl.so.2"));
  }

  public static boolean isInstalled() {
    return find().isPresent();
  }

  private void check(long status) {
    if ((int) status != 0) {
      throw new RunFailedException(
          "NCCL reported: " + library.describe("ncclGetErrorString", status));
    }
  }

  /** The calls in this thread's CUDA context, for another thread to run while this one waits. */
  public Runnable forAnyThread(Runnable calls) {
    return () -> {
      device.makeCurrent();
      calls.run();
    };
  }

  /** Fills in a new identity; all ranks must join with that of one of them. */
  public void createIdentity(int[] identity) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment created = arena.allocate(INT, IDENTITY_INTS);
      check(library.call("ncclGetUniqueId", created));
      MemorySegment.ofArray(identity).copyFrom(created);
    }
  }

  public void join(int[] identity, int rank, int size) {
    MemoryLayout byValue =
        MemoryLayout.structLayout(MemoryLayout.sequenceLayout(IDENTITY_INTS, INT));
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment handle = arena.allocate(ValueLayout.JAVA_LONG);
      MethodHandle start =
          library.function(
              "ncclCommInitRank",
              FunctionDescriptor.of(INT, ValueLayout.ADDRESS, INT, byValue, INT));
      check(
          (int)
              NativeLibrary.invoke(
                  start, handle, size, arena.allocateFrom(ValueLayout.JAVA_INT, identity), rank));
      communicator = handle.get(ValueLayout.JAVA_LONG, 0);
    }
  }

  /** Queues a sum over the ranks, in place. */
  public void sum(DoubleArray values, int at, int count) {
    long address = CudaArray.address(values, at);
    check(
        allReduce.callWords(
            address, address, count, FLOAT64, SUM, communicator, kernels.address()));
  }

  /** Queues a trade with each neighbour, to begin when the kernels queued so far have run. */
  public void startExchange(
      int[] neighbours,
      int[] sendStarts,
      DoubleArray outgoing,
      int[] receiveStarts,
      DoubleArray incoming) {
    startGroup();
    for (int i = 0; i < neighbours.length; i++) {
      transfer(send, neighbours[i], outgoing, sendStarts[i], sendStarts[i + 1]);
      transfer(receive, neighbours[i], incoming, receiveStarts[i], receiveStarts[i + 1]);
    }
    endGroup(arrived);
  }

  /** The messages of a group begin when the kernels queued so far have run. */
  private void startGroup() {
    kernels.record(packed);
    messages.await(packed);
    check(groupStart.call());
  }

  private void endGroup(CudaEvent done) {
    check(groupEnd.call());
    messages.record(done);
  }

  private void transfer(CFunction way, int neighbour, DoubleArray buffer, int from, int to) {
    queue(way, neighbour, CudaArray.address(buffer, from), (long) Double.BYTES * (to - from));
  }

  private void queue(CFunction way, int peer, long address, long bytes) {
    if (bytes > 0) {
      check(way.callWords(address, bytes, BYTE, peer, communicator, messages.address(), 0));
    }
  }

  /** Makes later kernels wait for the trade. */
  public void finishExchange() {
    kernels.await(arrived);
  }

  /**
   * Queues parcels in the GPU's memory, to leave when the kernels queued so far have run. Those
   * queued after {@code finish} wait for them. Several transfers may be under way.
   */
  public Transfer post(List<Parcel> outgoing, List<Parcel> incoming) {
    CudaEvent done = Driver.calls().event(false);
    startGroup();
    for (Parcel parcel : outgoing) {
      queue(send, parcel.peer(), parcel.memory().address(), parcel.memory().byteSize());
    }
    for (Parcel parcel : incoming) {
      queue(receive, parcel.peer(), parcel.memory().address(), parcel.memory().byteSize());
    }
    endGroup(done);
    return new Transfer() {
      @Override
      public boolean advance() {
        return true;
      }

      @Override
      public void finish() {
        kernels.await(done);
        done.destroy();
      }
    };
  }

  /**
   * Calls that may communicate, to be run often. The first run makes them, as NCCL connects to a
   * peer at the first message. Later ones launch their graph.
   */
  public Runnable record(Runnable calls) {
    return new Runnable() {
      private boolean connected;
      private @Nullable CudaGraph graph;

      @Override
      public void run() {
        if (!connected) {
          connected = true;
          calls.run();
          return;
        }
        if (graph == null) {
          graph = kernels.capture(calls);
          graphs.add(graph);
        }
        graph.launch();
      }
    };
  }

  /** Ends whatever is under way without waiting for the peers, in place of {@link #close}. */
  public void abort() {
    if (communicator != 0) {
      // Its status may be that of the failure which is being cleared away.
      library.call("ncclCommAbort", communicator);
      messages.synchronize();
      kernels.synchronize();
    }
    messages.destroy();
  }

  @Override
  public void close() {
    kernels.synchronize();
    // NCCL's end waits until no graph holds its operations.
    graphs.forEach(CudaGraph::destroy);
    check(library.call("ncclCommDestroy", communicator));
    messages.destroy();
  }
}
