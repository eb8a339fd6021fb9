package rankine.device.gpu.cuda;

import static rankine.device.gpu.cuda.Driver.check;
import static rankine.support.ffi.NativeLibrary.OUT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import rankine.support.ffi.CFunction;
import rankine.support.ffi.CFunction.PreparedCall;
import rankine.support.ffi.NativeLibrary;

/**
 * The driver through java.lang.foreign, on any 64-bit processor. A name with a suffix is the symbol
 * to which cuda.h maps the plain one, which is an older function. cuDeviceGetUuid and
 * cuEventElapsedTime are meant in their first versions, which every driver has and JCuda calls too.
 */
final class ForeignCudaCalls implements CudaCalls {
  private static final int UUID_BYTES = 16;

  private final NativeLibrary library;
  private final CFunction copy;
  private final CFunction clear;
  private final CFunction record;
  private final CFunction await;
  private final CFunction synchronizeStream;
  private final CFunction synchronizeEvent;
  private final CFunction elapsed;

  ForeignCudaCalls(NativeLibrary library) {
    this.library = library;
    copy = library.function("cuMemcpyAsync");
    clear = library.function("cuMemsetD8Async");
    record = library.function("cuEventRecord");
    await = library.function("cuStreamWaitEvent");
    synchronizeStream = library.function("cuStreamSynchronize");
    synchronizeEvent = library.function("cuEventSynchronize");
    elapsed = library.function("cuEventElapsedTime");
  }

  /** Calls a function of up to four words, and allocates nothing. */
  private static void call(CFunction function, long a, long b, long c, long d) {
    check((int) function.callWords(a, b, c, d, 0, 0, 0));
  }

  private long fetch(String function, Object... arguments) {
    return library.fetch(Driver::check, function, arguments);
  }

  private long device(int gpu) {
    return fetch("cuDeviceGet", OUT, gpu);
  }

  @Override
  public String access() {
    return "java.lang.foreign";
  }

  @Override
  public int version() {
    return (int) fetch("cuDriverGetVersion", OUT);
  }

  @Override
  public int deviceCount() {
    return (int) fetch("cuDeviceGetCount", OUT);
  }

  @Override
  public int attribute(int gpu, int which) {
    return (int) fetch("cuDeviceGetAttribute", OUT, which, device(gpu));
  }

  @Override
  public void name(int gpu, byte[] name) {
    MemorySegment text = Arena.ofAuto().allocate(name.length);
    check(library.call("cuDeviceGetName", text, name.length, device(gpu)));
    MemorySegment.ofArray(name).copyFrom(text);
  }

  @Override
  public byte[] uuid(int gpu) {
    MemorySegment uuid = Arena.ofAuto().allocate(UUID_BYTES);
    check(library.call("cuDeviceGetUuid", uuid, device(gpu)));
    return uuid.toArray(ValueLayout.JAVA_BYTE);
  }

  @Override
  public long totalBytes(int gpu) {
    return fetch("cuDeviceTotalMem_v2", OUT, device(gpu));
  }

  @Override
  public Runnable context(int gpu) {
    long context = fetch("cuDevicePrimaryCtxRetain", OUT, device(gpu));
    return () -> check(library.call("cuCtxSetCurrent", context));
  }

  @Override
  public FreeMemory freeMemory() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment total = arena.allocate(ValueLayout.JAVA_LONG);
      long free = fetch("cuMemGetInfo_v2", OUT, total);
      return new FreeMemory(free, total.get(ValueLayout.JAVA_LONG, 0));
    }
  }

  @Override
  public void drain() {
    library.call("cuCtxSynchronize");
  }

  @Override
  public long allocate(long bytes) {
    return library.fetch(
        status -> Driver.checkAllocation(status, true, bytes), "cuMemAlloc_v2", OUT, bytes);
  }

  @Override
  public void free(long address) {
    library.call("cuMemFree_v2", address);
  }

  @Override
  public long allocatePinned(long bytes) {
    return library.fetch(
        status -> Driver.checkAllocation(status, false, bytes),
        "cuMemHostAlloc",
        OUT,
        bytes,
        MEMHOSTALLOC_DEVICEMAP);
  }

  @Override
  public void freePinned(long address) {
    library.call("cuMemFreeHost", address);
  }

  @Override
  public CudaStream stream(int priority) {
    return new Stream(fetch("cuStreamCreateWithPriority", OUT, STREAM_NON_BLOCKING, priority));
  }

  @Override
  public CudaEvent event(boolean timed) {
    return new Event(fetch("cuEventCreate", OUT, timed ? 0 : EVENT_DISABLE_TIMING));
  }

  @Override
  public CudaModule load(byte[] code) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment image = arena.allocate(code.length, Long.BYTES);
      return new LoadedModule(
          fetch("cuModuleLoadData", OUT, image.copyFrom(MemorySegment.ofArray(code))));
    }
  }

  @Override
  public Cusparse cusparse(NativeLibrary cusparse, CudaStream stream) {
    return new ForeignCusparse(cusparse, stream.address());
  }

  private final class Stream implements CudaStream {
    private final long stream;

    Stream(long stream) {
      this.stream = stream;
    }

    @Override
    public long address() {
      return stream;
    }

    @Override
    public void copy(long to, long from, long bytes) {
      call(copy, to, from, bytes, stream);
    }

    @Override
    public void clear(long address, long bytes) {
      call(clear, address, 0, bytes, stream);
    }

    @Override
    public void record(CudaEvent event) {
      call(record, ((Event) event).event, stream, 0, 0);
    }

    @Override
    public void await(CudaEvent event) {
      call(await, stream, ((Event) event).event, 0, 0);
    }

    @Override
    public CudaGraph capture(Runnable calls) {
      check(library.call("cuStreamBeginCapture_v2", stream, CAPTURE_MODE_THREAD_LOCAL));
      calls.run();
      long graph = fetch("cuStreamEndCapture", stream, OUT);
      long executable = fetch("cuGraphInstantiateWithFlags", OUT, graph, GRAPH_USE_NODE_PRIORITY);
      check(library.call("cuGraphDestroy", graph));
      CFunction launch = library.function("cuGraphLaunch");
      return new CudaGraph() {
        @Override
        public void launch() {
          call(launch, executable, stream, 0, 0);
        }

        @Override
        public void destroy() {
          library.call("cuGraphExecDestroy", executable);
        }
      };
    }

    @Override
    public void synchronize() {
      call(synchronizeStream, stream, 0, 0, 0);
    }

    @Override
    public void destroy() {
      library.call("cuStreamDestroy_v2", stream);
    }
  }

  private final class Event implements CudaEvent {
    private final long event;
    private final MemorySegment time = Arena.ofAuto().allocate(ValueLayout.JAVA_FLOAT);

    Event(long event) {
      this.event = event;
    }

    @Override
    public void synchronize() {
      call(synchronizeEvent, event, 0, 0, 0);
    }

    @Override
    public float millisecondsSince(CudaEvent earlier) {
      call(elapsed, time.address(), ((Event) earlier).event, event, 0);
      return time.get(ValueLayout.JAVA_FLOAT, 0);
    }

    @Override
    public void destroy() {
      library.call("cuEventDestroy_v2", event);
    }
  }

  private final class LoadedModule implements CudaModule {
    private final long module;

    LoadedModule(long module) {
      this.module = module;
    }

    @Override
    public CudaFunction function(
        String name, CudaStream stream, int threads, int sharedBytes, ByteBuffer argument) {
      long function = fetch("cuModuleGetFunction", OUT, module, name);
      check(
          library.call("cuFuncSetAttribute", function, MAX_DYNAMIC_SHARED_SIZE_BYTES, sharedBytes));
      MemorySegment parameters =
          Arena.ofAuto().allocateFrom(ValueLayout.ADDRESS, MemorySegment.ofBuffer(argument));
      // The grid's and the block's three extents lie between the function and the shared bytes.
      Object[] arguments = {
        function, 0, 1, 1, threads, 1, 1, sharedBytes, stream.address(), parameters
      };
      PreparedCall plain = library.function("cuLaunchKernel").prepare(arguments);
      PreparedCall together = library.function("cuLaunchCooperativeKernel").prepare(arguments);
      return new CudaFunction() {
        @Override
        public int residentBlocks() {
          return (int)
              fetch(
                  "cuOccupancyMaxActiveBlocksPerMultiprocessor",
                  OUT,
                  function,
                  threads,
                  sharedBytes);
        }

        @Override
        public int launch(int blocks, boolean cooperative) {
          return (int) (cooperative ? together : plain).with(1, blocks).call();
        }
      };
    }

    @Override
    public void unload() {
      library.call("cuModuleUnload", module);
    }
  }
}
