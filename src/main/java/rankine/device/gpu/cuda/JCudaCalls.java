package rankine.device.gpu.cuda;

import static rankine.device.gpu.cuda.Driver.check;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import jcuda.NativePointerObject;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;
import jcuda.driver.CUuuid;
import jcuda.driver.JCudaDriver;
import rankine.support.BadInputException;
import rankine.support.ffi.NativeLibrary;

/** The driver through JCuda, whose native half is built for x86-64 alone. */
final class JCudaCalls implements CudaCalls {
  JCudaCalls() {
    loadBindings("JCuda", () -> JCudaDriver.setExceptionsEnabled(false));
  }

  /**
   * JCuda unpacks its library under a fixed name in the temporary folder, where ranks and users
   * would read each other's half-written copies. So it is given a private folder for that moment.
   */
  static void loadBindings(String name, Runnable firstCall) {
    String temporary = System.getProperty("java.io.tmpdir");
    try {
      Path folder = Files.createTempDirectory("rankine-jcuda");
      try {
        System.setProperty("java.io.tmpdir", folder.toString());
        firstCall.run();
      } finally {
        System.setProperty("java.io.tmpdir", temporary);
        try (Stream<Path> files = Files.walk(folder)) {
          for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
            Files.delete(file);
          }
        }
      }
    } catch (IOException | LinkageError e) {
      throw new BadInputException(
          name
              + " did not load. It needs Linux, and "
              + temporary
              + " must be writable and allow programs; name another folder with"
              + " RANKINE_JAVA_OPTIONS=-Djava.io.tmpdir=FOLDER"
              + ", or set RANKINE_CUDA=foreign.",
          e);
    }
  }

  /** The address or handle that JCuda keeps in an object. */
  static long addressOf(NativePointerObject object) {
    return new Handle(object).value();
  }

  static CUdeviceptr pointer(long address) {
    return new CUdeviceptr().withByteOffset(address);
  }

  private static CUdevice device(int gpu) {
    CUdevice device = new CUdevice();
    check(JCudaDriver.cuDeviceGet(device, gpu));
    return device;
  }

  @Override
  public String access() {
    return "JCuda";
  }

  @Override
  public int version() {
    int[] version = {0};
    check(JCudaDriver.cuDriverGetVersion(version));
    return version[0];
  }

  @Override
  public int deviceCount() {
    int[] count = {0};
    check(JCudaDriver.cuDeviceGetCount(count));
    return count[0];
  }

  @Override
  public int attribute(int gpu, int which) {
    int[] value = {0};
    check(JCudaDriver.cuDeviceGetAttribute(value, which, device(gpu)));
    return value[0];
  }

  @Override
  public void name(int gpu, byte[] name) {
    check(JCudaDriver.cuDeviceGetName(name, name.length, device(gpu)));
  }

  @Override
  public byte[] uuid(int gpu) {
    CUuuid uuid = new CUuuid();
    check(JCudaDriver.cuDeviceGetUuid(uuid, device(gpu)));
    return uuid.bytes;
  }

  @Override
  public long totalBytes(int gpu) {
    long[] bytes = {0};
    check(JCudaDriver.cuDeviceTotalMem(bytes, device(gpu)));
    return bytes[0];
  }

  @Override
  public Runnable context(int gpu) {
    CUcontext context = new CUcontext();
    check(JCudaDriver.cuDevicePrimaryCtxRetain(context, device(gpu)));
    return () -> check(JCudaDriver.cuCtxSetCurrent(context));
  }

  @Override
  public FreeMemory freeMemory() {
    long[] free = {0};
    long[] total = {0};
    check(JCudaDriver.cuMemGetInfo(free, total));
    return new FreeMemory(free[0], total[0]);
  }

  @Override
  public void drain() {
    JCudaDriver.cuCtxSynchronize();
  }

  @Override
  public long allocate(long bytes) {
    CUdeviceptr pointer = new CUdeviceptr();
    Driver.checkAllocation(JCudaDriver.cuMemAlloc(pointer, bytes), true, bytes);
    return addressOf(pointer);
  }

  @Override
  public void free(long address) {
    JCudaDriver.cuMemFree(pointer(address));
  }

  @Override
  public long allocatePinned(long bytes) {
    Pointer pointer = new Pointer();
    Driver.checkAllocation(
        JCudaDriver.cuMemHostAlloc(pointer, bytes, MEMHOSTALLOC_DEVICEMAP), false, bytes);
    return addressOf(pointer);
  }

  @Override
  public void freePinned(long address) {
    JCudaDriver.cuMemFreeHost(pointer(address));
  }

  @Override
  public CudaStream stream(int priority) {
    CUstream stream = new CUstream();
    check(JCudaDriver.cuStreamCreateWithPriority(stream, STREAM_NON_BLOCKING, priority));
    return new Queue(stream, addressOf(stream));
  }

  @Override
  public CudaEvent event(boolean timed) {
    CUevent event = new CUevent();
    check(JCudaDriver.cuEventCreate(event, timed ? 0 : EVENT_DISABLE_TIMING));
    return new Event(event);
  }

  @Override
  public CudaModule load(byte[] code) {
    CUmodule module = new CUmodule();
    check(JCudaDriver.cuModuleLoadData(module, code));
    return new LoadedModule(module);
  }

  @Override
  public Cusparse cusparse(NativeLibrary library, CudaStream stream) {
    return JCudaCusparse.open(library, ((Queue) stream).stream);
  }

  private record Queue(CUstream stream, long address) implements CudaStream {
    @Override
    public void copy(long to, long from, long bytes) {
      check(JCudaDriver.cuMemcpyAsync(pointer(to), pointer(from), bytes, stream));
    }

    @Override
    public void clear(long at, long bytes) {
      check(JCudaDriver.cuMemsetD8Async(pointer(at), (byte) 0, bytes, stream));
    }

    @Override
    public void record(CudaEvent event) {
      check(JCudaDriver.cuEventRecord(((Event) event).event, stream));
    }

    @Override
    public void await(CudaEvent event) {
      check(JCudaDriver.cuStreamWaitEvent(stream, ((Event) event).event, 0));
    }

    @Override
    public CudaGraph capture(Runnable calls) {
      CUgraph graph = new CUgraph();
      CUgraphExec executable = new CUgraphExec();
      check(JCudaDriver.cuStreamBeginCapture(stream, CAPTURE_MODE_THREAD_LOCAL));
      calls.run();
      check(JCudaDriver.cuStreamEndCapture(stream, graph));
      check(JCudaDriver.cuGraphInstantiate(executable, graph, GRAPH_USE_NODE_PRIORITY));
      check(JCudaDriver.cuGraphDestroy(graph));
      return new Graph(executable, stream);
    }

    @Override
    public void synchronize() {
      check(JCudaDriver.cuStreamSynchronize(stream));
    }

    @Override
    public void destroy() {
      JCudaDriver.cuStreamDestroy(stream);
    }
  }

  private record Event(CUevent event) implements CudaEvent {
    @Override
    public void synchronize() {
      check(JCudaDriver.cuEventSynchronize(event));
    }

    @Override
    public float millisecondsSince(CudaEvent earlier) {
      float[] time = {0};
      check(JCudaDriver.cuEventElapsedTime(time, ((Event) earlier).event, event));
      return time[0];
    }

    @Override
    public void destroy() {
      JCudaDriver.cuEventDestroy(event);
    }
  }

  private record Graph(CUgraphExec executable, CUstream stream) implements CudaGraph {
    @Override
    public void launch() {
      check(JCudaDriver.cuGraphLaunch(executable, stream));
    }

    @Override
    public void destroy() {
      JCudaDriver.cuGraphExecDestroy(executable);
    }
  }

  private record LoadedModule(CUmodule module) implements CudaModule {
    @Override
    public CudaFunction function(
        String name, CudaStream stream, int threads, int sharedBytes, ByteBuffer argument) {
      CUfunction function = new CUfunction();
      check(JCudaDriver.cuModuleGetFunction(function, module, name));
      check(JCudaDriver.cuFuncSetAttribute(function, MAX_DYNAMIC_SHARED_SIZE_BYTES, sharedBytes));
      return new Launcher(
          function,
          threads,
          sharedBytes,
          ((Queue) stream).stream,
          Pointer.to(Pointer.to(argument)));
    }

    @Override
    public void unload() {
      JCudaDriver.cuModuleUnload(module);
    }
  }

  private record Launcher(
      CUfunction function, int threads, int sharedBytes, CUstream stream, Pointer parameters)
      implements CudaFunction {
    @Override
    public int residentBlocks() {
      int[] blocks = {0};
      check(
          JCudaDriver.cuOccupancyMaxActiveBlocksPerMultiprocessor(
              blocks, function, threads, sharedBytes));
      return blocks[0];
    }

    @Override
    public int launch(int blocks, boolean cooperative) {
      return cooperative
          ? JCudaDriver.cuLaunchCooperativeKernel(
              function, blocks, 1, 1, threads, 1, 1, sharedBytes, stream, parameters)
          : JCudaDriver.cuLaunchKernel(
              function, blocks, 1, 1, threads, 1, 1, sharedBytes, stream, parameters, null);
    }
  }

  /** JCuda shows native addresses only to subclasses. */
  private static final class Handle extends NativePointerObject {
    Handle(NativePointerObject object) {
      super(object);
    }

    long value() {
      return getNativePointer();
    }
  }
}
