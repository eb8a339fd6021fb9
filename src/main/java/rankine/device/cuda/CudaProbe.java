package rankine.device.cuda;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import jcuda.driver.CUdevice;
import jcuda.driver.JCudaDriver;
import rankine.support.NativeLibrary;
import rankine.support.RunFailedException;
import rankine.support.Text;

/** The versions of NVIDIA's libraries and the GPUs' names, found without making a context. */
public final class CudaProbe {
  private static final int NEWEST = 13;
  private static final int OLDEST = 12;

  private CudaProbe() {}

  public static Optional<String> driver() {
    return driverVersion().map(version -> "for CUDA " + version / 1000 + "." + version % 1000 / 10);
  }

  private static Optional<Integer> driverVersion() {
    return NativeLibrary.open(List.of("libcuda.so.1"))
        .map(library -> ask(library, "cuDriverGetVersion", 1)[0]);
  }

  /** Refuses, as a run would, if there is no usable GPU. */
  public static String gpus() {
    StringJoiner all = new StringJoiner("; ");
    for (int number = 0; number < CudaDevice.visibleCount(); number++) {
      CUdevice device = new CUdevice();
      byte[] name = new byte[256];
      long[] bytes = {0};
      Driver.check(JCudaDriver.cuDeviceGet(device, number));
      Driver.check(JCudaDriver.cuDeviceGetName(name, name.length, device));
      Driver.check(JCudaDriver.cuDeviceTotalMem(bytes, device));
      all.add(
          number
              + ": "
              + MemorySegment.ofArray(name).getString(0)
              + ", "
              + Text.bytes((double) bytes[0]));
    }
    return all.toString();
  }

  /** The NVRTC that a run would take: the newest that is not newer than the driver. */
  public static Optional<String> compiler() {
    int newest = driverVersion().map(version -> version / 1000).orElse(NEWEST);
    return NativeLibrary.open(
            IntStream.iterate(newest, major -> major >= OLDEST, major -> major - 1)
                .boxed()
                .flatMap(major -> Nvrtc.toolkitPaths("libnvrtc.so." + major).stream())
                .toList())
        .map(
            library -> {
              int[] version = ask(library, "nvrtcVersion", 2);
              return version[0] + "." + version[1] + ", " + library.name();
            });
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
  private static int[] ask(NativeLibrary library, String function, int count) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment values = arena.allocate(ValueLayout.JAVA_INT, count);
      if (library.call(function, values.elements(ValueLayout.JAVA_INT).toArray()) != 0) {
        throw new RunFailedException(function + " failed in " + library.name());
      }
      return values.toArray(ValueLayout.JAVA_INT);
    }
  }
}
