package rankine.device.gpu.cuda;

import java.nio.ByteBuffer;
import rankine.support.ffi.NativeLibrary;

/**
 * All that Rankine asks of the CUDA driver and of cuSPARSE. A failure is thrown, unless the method
 * returns the status or releases something. Memory is named by its address: the GPUs and the pinned
 * memory of a 64-bit process share one address space, so one copy serves every direction.
 */
public interface CudaCalls {
  // The values of cuda.h.
  int SUCCESS = 0;
  int ERROR_OUT_OF_MEMORY = 2;
  int ERROR_COOPERATIVE_LAUNCH_TOO_LARGE = 720;
  int ERROR_NOT_SUPPORTED = 801;
  int MULTIPROCESSOR_COUNT = 16;
  int COMPUTE_CAPABILITY_MAJOR = 75;
  int COMPUTE_CAPABILITY_MINOR = 76;
  int MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97;
  int MAX_DYNAMIC_SHARED_SIZE_BYTES = 8;
  int MEMHOSTALLOC_DEVICEMAP = 2;
  int STREAM_NON_BLOCKING = 1;
  int CAPTURE_MODE_THREAD_LOCAL = 1;
  int EVENT_DISABLE_TIMING = 2;
  int GRAPH_USE_NODE_PRIORITY = 8;

  // The values of library_types.h and cusparse.h.
  int R_64F = 1;
  int INDEX_32I = 2;
  int INDEX_BASE_ZERO = 0;
  int SPMV_ALG_DEFAULT = 0;
  int NON_TRANSPOSE = 0;
  int TRANSPOSE = 1;

  /** The way in which the calls are made, such as "JCuda". */
  String access();

  /** 1000 × major + 10 × minor of the newest CUDA that the driver supports. */
  int version();

  int deviceCount();

  int attribute(int gpu, int which);

  /** Fills in a GPU's name, as a C string. */
  void name(int gpu, byte[] name);

  /** The 16 bytes that identify a card; the slices of one under MIG have the same. */
  byte[] uuid(int gpu);

  long totalBytes(int gpu);

  /** Retains a GPU's primary context. The result makes it current on the thread that runs it. */
  Runnable context(int gpu);

  /** The memory that is free on the current context's GPU. */
  FreeMemory freeMemory();

  /** Waits for all streams of the current context, before a release. */
  void drain();

  long allocate(long bytes);

  void free(long address);

  /** Host memory that kernels can reach, at the same address. */
  long allocatePinned(long bytes);

  void freePinned(long address);

  /** A stream that does not wait for the default one. 0 is the usual priority, and less is more. */
  CudaStream stream(int priority);

  /** An event that keeps its time costs more. */
  CudaEvent event(boolean timed);

  CudaModule load(byte[] code);

  /** A handle of that cuSPARSE, which works in the stream. */
  Cusparse cusparse(NativeLibrary library, CudaStream stream);

  /** The free bytes of a GPU, and all that it has. */
  record FreeMemory(long bytes, long total) {}

  /** A queue of work on a GPU. */
  interface CudaStream {
    /** The CUstream, for other C libraries. */
    long address();

    void copy(long to, long from, long bytes);

    void clear(long address, long bytes);

    /** Makes the event happen when the work queued so far has ended. */
    void record(CudaEvent event);

    /** Makes later work wait for the event. */
    void await(CudaEvent event);

    /** The work that the calls queue here, kept to be launched later. */
    CudaGraph capture(Runnable calls);

    void synchronize();

    void destroy();
  }

  /** A moment in a stream's work. */
  interface CudaEvent {
    void synchronize();

    /** Both must keep their times, and have happened. */
    float millisecondsSince(CudaEvent earlier);

    void destroy();
  }

  /** Work that was captured once, to be launched often. */
  interface CudaGraph {
    /** Queues its work in the stream from which it was captured. */
    void launch();

    void destroy();
  }

  /** Compiled kernels on a GPU. */
  interface CudaModule {
    /**
     * A kernel that is launched in the stream.
     *
     * @param argument a direct buffer with its one argument, which each launch copies
     */
    CudaFunction function(
        String name, CudaStream stream, int threads, int sharedBytes, ByteBuffer argument);

    void unload();
  }

  /** A kernel with its stream, its block and its argument. */
  interface CudaFunction {
    /** How many blocks a multiprocessor can run at once. */
    int residentBlocks();

    /** The status of a launch. */
    int launch(int blocks, boolean cooperative);
  }

  /** Compressed rows of doubles with 32-bit indices, by the addresses of their three arrays. */
  record Csr(int rows, int columns, long entries, long starts, long indices, long values) {}

  /** cuSPARSE on one stream. */
  interface Cusparse {
    /** The product with the matrix, under {@link #NON_TRANSPOSE} or {@link #TRANSPOSE}. */
    Spmv spmv(Csr matrix, int operation, int inputs, int outputs);

    void destroy();
  }

  /** The descriptors of y = A x. */
  interface Spmv {
    long workBytes();

    /** Deals the entries to the blocks once, which cuSPARSE can do since CUDA 12.4. */
    void preprocess(long work);

    void multiply(long x, long y, long work);

    void destroy();
  }
}
