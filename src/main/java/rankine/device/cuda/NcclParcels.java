package rankine.device.cuda;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.List;
import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;
import rankine.comm.Communicator;
import rankine.comm.Communicator.Parcel;
import rankine.comm.Communicator.Transfer;
import rankine.support.NativeLibrary;
import rankine.support.RunFailedException;

/** Parcels of any size from GPU to GPU, in an NCCL communicator and a stream of their own. */
public final class NcclParcels implements AutoCloseable {
  private static final int BYTE = 0;
  private static final ValueLayout INT = ValueLayout.JAVA_INT;
  private static final ValueLayout WORD = ValueLayout.JAVA_LONG;

  private final NativeLibrary library =
      NativeLibrary.open(Nvrtc.toolkitPaths("libnccl.so.2")).orElseThrow();
  private final MethodHandle send = transfer("ncclSend");
  private final MethodHandle receive = transfer("ncclRecv");
  private final MethodHandle groupStart =
      library.function("ncclGroupStart", FunctionDescriptor.of(INT));
  private final MethodHandle groupEnd =
      library.function("ncclGroupEnd", FunctionDescriptor.of(INT));
  private final CUstream kernels;
  private final CUstream messages = new CUstream();
  private final long communicator;

  /** Collective. */
  public NcclParcels(Communicator comm, CudaDevice device) {
    kernels = device.stream();
    // The highest priority lets messages start while a long product fills the card.
    Driver.check(
        JCudaDriver.cuStreamCreateWithPriority(
            messages, CUstream_flags.CU_STREAM_NON_BLOCKING, Integer.MIN_VALUE));
    MemoryLayout byValue =
        MemoryLayout.structLayout(MemoryLayout.sequenceLayout(Nccl.IDENTITY_INTS, INT));
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment created = arena.allocate(byValue);
      check(library.call("ncclGetUniqueId", created));
      int[] identity = created.toArray(ValueLayout.JAVA_INT);
      comm.broadcast(identity);
      MemorySegment handle = arena.allocate(WORD);
      check(
          NativeLibrary.invoke(
              library.function(
                  "ncclCommInitRank",
                  FunctionDescriptor.of(INT, ValueLayout.ADDRESS, INT, byValue, INT)),
              handle,
              comm.size(),
              arena.allocateFrom(ValueLayout.JAVA_INT, identity),
              comm.rank()));
      communicator = handle.get(ValueLayout.JAVA_LONG, 0);
    }
  }

  private MethodHandle transfer(String name) {
    return library.function(
        name, FunctionDescriptor.of(INT, ValueLayout.ADDRESS, WORD, INT, INT, WORD, WORD));
  }

  private void check(Object status) {
    if ((int) status != 0) {
      throw new RunFailedException(
          "NCCL reported: "
              + library.describe("ncclGetErrorString", (int) status)
              + ". Try --transport host.");
    }
  }

  /**
   * The parcels leave after the kernels queued so far; those queued after {@code finish} wait for
   * them.
   */
  public Transfer post(List<Parcel> outgoing, List<Parcel> incoming) {
    await(messages, mark(kernels));
    check(NativeLibrary.invoke(groupStart));
    outgoing.forEach(parcel -> queue(send, parcel));
    incoming.forEach(parcel -> queue(receive, parcel));
    check(NativeLibrary.invoke(groupEnd));
    CUevent arrived = mark(messages);
    return new Transfer() {
      @Override
      public boolean advance() {
        return true;
      }

      @Override
      public void finish() {
        await(kernels, arrived);
      }
    };
  }

  private void queue(MethodHandle way, Parcel parcel) {
    check(
        NativeLibrary.invoke(
            way,
            parcel.memory(),
            parcel.memory().byteSize(),
            BYTE,
            parcel.peer(),
            communicator,
            Driver.address(messages)));
  }

  private static CUevent mark(CUstream stream) {
    CUevent event = new CUevent();
    Driver.check(JCudaDriver.cuEventCreate(event, CUevent_flags.CU_EVENT_DISABLE_TIMING));
    Driver.check(JCudaDriver.cuEventRecord(event, stream));
    return event;
  }

  private static void await(CUstream stream, CUevent mark) {
    Driver.check(JCudaDriver.cuStreamWaitEvent(stream, mark, 0));
    Driver.check(JCudaDriver.cuEventDestroy(mark));
  }

  @Override
  public void close() {
    Driver.check(JCudaDriver.cuStreamSynchronize(messages));
    check(library.call("ncclCommDestroy", communicator));
    JCudaDriver.cuStreamDestroy(messages);
  }
}
