package rankine.device.gpu.cuda;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import rankine.support.AllocationException;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;
import rankine.support.Text;
import rankine.support.ffi.CFunction;
import rankine.support.ffi.NativeLibrary;
import rankine.support.host.Host;
import rankine.support.threads.Background;

/** Loads the CUDA driver, chooses how to call it, and turns its status codes into messages. */
public final class Driver {
  static final String FILE = "libcuda.so.1";
  private static final String VARIABLE = "RANKINE_CUDA";
  private static final String USE_CPU = ", or use -d cpu.";
  private static final int NAME_BYTES = 256;
  private static @Nullable Background<CudaCalls> loading;

  private static boolean idle;

  private Driver() {}

  /** Puts {@link IdleCalls} in the driver's place, for the rest of this process. */
  public static synchronized void idle() {
    idle = true;
    loading = new Background<>("cuda driver", () -> IdleCalls.of(CudaCalls.class));
  }

  static synchronized boolean isIdle() {
    return idle;
  }

  /** The calls of a driver that sees at least one GPU. Loading starts at the first call. */
  public static synchronized Background<CudaCalls> loading() {
    if (loading == null) {
      loading = new Background<>("cuda driver", Driver::load);
    }
    return loading;
  }

  /** Waits for the driver, and refuses if there is no usable GPU. */
  public static CudaCalls calls() {
    return loading().get();
  }

  /** Whether JCuda makes the calls. Its native half is built for x86-64 alone. */
  static boolean usesJCuda(Optional<String> asked, String architecture) {
    boolean possible = architecture.equals("amd64");
    String way = asked.orElse(possible ? "jcuda" : "foreign");
    if (!way.equals("jcuda") && !way.equals("foreign")) {
      throw new BadInputException(
          VARIABLE + " is \"" + way + "\". Set it to jcuda or foreign, or leave it unset.");
    }
    if (way.equals("jcuda") && !possible) {
      throw new BadInputException(
          Text.format(
              "%s is jcuda, but JCuda has no native library for this %s processor. Leave it unset.",
              VARIABLE, architecture));
    }
    return way.equals("jcuda");
  }

  private static CudaCalls load() {
    boolean jcuda = usesJCuda(Host.variable(VARIABLE), System.getProperty("os.arch"));
    NativeLibrary library =
        NativeLibrary.open(List.of(FILE))
            .orElseThrow(
                () ->
                    new BadInputException(
                        "-d cuda needs the NVIDIA driver, and libcuda.so.1 was not found. Run on a machine with a GPU and its driver"
                            + USE_CPU));
    // JCuda unpacks its library while the driver starts.
    Background<CudaCalls> bound =
        new Background<>(
            "cuda calls", () -> jcuda ? new JCudaCalls() : new ForeignCudaCalls(library));
    int status = library.call("cuInit", 0);
    CudaCalls calls = bound.get();
    if (status != CudaCalls.SUCCESS || calls.deviceCount() == 0) {
      throw new BadInputException(
          "-d cuda found no usable GPU ("
              + errorName(status)
              + "). Check nvidia-smi and CUDA_VISIBLE_DEVICES"
              + USE_CPU);
    }
    if (calls.version() < 12000) {
      throw new BadInputException(
          "-d cuda needs a driver for CUDA 12 or 13, and this one is older. Update it" + USE_CPU);
    }
    return calls;
  }

  /** The major version of the newest CUDA that the driver supports. */
  public static int major() {
    return calls().version() / 1000;
  }

  /** 10 × major + minor of a GPU's compute capability. */
  public static int capability(int number) {
    return 10 * calls().attribute(number, CudaCalls.COMPUTE_CAPABILITY_MAJOR)
        + calls().attribute(number, CudaCalls.COMPUTE_CAPABILITY_MINOR);
  }

  public static String name(int number) {
    byte[] name = new byte[NAME_BYTES];
    calls().name(number, name);
    return MemorySegment.ofArray(name).getString(0);
  }

  public static String uuid(int number) {
    ByteBuffer bytes = ByteBuffer.wrap(calls().uuid(number));
    return "GPU-" + new UUID(bytes.getLong(), bytes.getLong());
  }

  static void check(int status) {
    if (status != CudaCalls.SUCCESS) {
      throw new RunFailedException(
          "the CUDA driver reported "
              + errorName(status)
              + ". Check the GPU with nvidia-smi"
              + USE_CPU);
    }
  }

  static void checkAllocation(int status, boolean onDevice, long bytes) {
    if (status == CudaCalls.ERROR_OUT_OF_MEMORY) {
      throw new AllocationException(onDevice, bytes);
    }
    check(status);
  }

  /** The driver names a status, such as CUDA_ERROR_NO_DEVICE, even if it has not started. */
  private static String errorName(int status) {
    long name =
        NativeLibrary.open(FILE).fetch(_ -> {}, "cuGetErrorName", status, NativeLibrary.OUT);
    return name == 0 ? "status " + status : CFunction.text(name);
  }
}
