package rankine.device.gpu.cuda;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import rankine.device.DoubleArray;
import rankine.device.KernelDump;
import rankine.device.gpu.CudaDevice;
import rankine.device.gpu.kernels.KernelSource;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;
import rankine.support.Text;
import rankine.support.ffi.NativeLibrary;
import rankine.support.threads.Team;

/** The versions of NVIDIA's libraries, the GPUs' names, and whether a kernel runs. */
public final class CudaProbe {
  private static final int TRIAL_THREADS = 64;

  static final KernelSource TRIAL =
      new KernelSource(
          "trial", "extern \"C\" __global__ void count(double* total) { atomicAdd(total, 1.0); }");

  private CudaProbe() {}

  public static Optional<String> driver() {
    return driverVersion().map(version -> "for CUDA " + version / 1000 + "." + version % 1000 / 10);
  }

  private static Optional<Integer> driverVersion() {
    return NativeLibrary.open(List.of(Driver.FILE))
        .map(library -> ask(library, "cuDriverGetVersion", 1)[0]);
  }

  /** Refuses, as a run would, if there is no usable GPU. */
  public static String gpus() {
    StringJoiner all = new StringJoiner("; ");
    for (int number = 0; number < CudaDevice.visibleCount(); number++) {
      long bytes = Driver.calls().totalBytes(number);
      all.add(number + ": " + Driver.name(number) + ", " + Text.bytes((double) bytes));
    }
    return all.toString();
  }

  /** The NVRTC that a run on the first GPU would take, or on a recent one if there is none. */
  public static Optional<String> compiler() {
    int driver = driverVersion().map(version -> version / 1000).orElse(Toolkit.NEWEST);
    return NativeLibrary.open(Toolkit.candidates("libnvrtc", driver, firstCapability()))
        .map(library -> Nvrtc.version(library) + ", " + library.name());
  }

  private static int firstCapability() {
    try {
      return Driver.capability(0);
    } catch (BadInputException noGpu) {
      return Toolkit.OLDEST_GPU_OF_13;
    }
  }

  /** Compiles a kernel, past the cache, and runs it on the first GPU. Refuses as a run would. */
  public static String kernel() {
    int capability = Driver.capability(0);
    byte[] code = new Nvrtc(Driver.major()).compile(TRIAL, capability);
    try (CudaDevice device = new CudaDevice(0, new Team(1), KernelDump.NOWHERE, _ -> {})) {
      // The device has begun to compile these, which must end before it closes.
      device.vectorKernels();
      double[] sum = {0};
      DoubleArray total = device.doubles(sum);
      new Kernel(device.load(code), "count", device.stream(), TRIAL_THREADS, 0)
          .put(total)
          .launch(1);
      total.read(0, sum, 1);
      if (sum[0] != TRIAL_THREADS) {
        throw new RunFailedException("a trial kernel gave " + sum[0] + " for " + TRIAL_THREADS);
      }
    }
    return "compiled for sm_"
        + capability
        + ", launched through "
        + Driver.calls().access()
        + ", and right on GPU 0";
  }

  public static Optional<String> nccl() {
    return NativeLibrary.open(Nvrtc.toolkitPaths("libnccl.so.2"))
        .map(
            library -> {
              int version = ask(library, "ncclGetVersion", 1)[0];
              // Before 2.9 the major version counted thousands.
              int unit = version < 10_000 ? 1000 : 10_000;
              return version / unit
                  + "."
                  + version % unit / 100
                  + "."
                  + version % 100
                  + ", "
                  + library.name();
            });
  }

  /** Calls a function whose arguments all point to ints that it fills. */
  static int[] ask(NativeLibrary library, String function, int count) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment values = arena.allocate(ValueLayout.JAVA_INT, count);
      if (library.call(function, values.elements(ValueLayout.JAVA_INT).toArray()) != 0) {
        throw new RunFailedException(function + " failed in " + library.name());
      }
      return values.toArray(ValueLayout.JAVA_INT);
    }
  }
}
