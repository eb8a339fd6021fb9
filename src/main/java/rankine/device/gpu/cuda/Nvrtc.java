package rankine.device.gpu.cuda;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import rankine.device.gpu.kernels.KernelSource;
import rankine.support.RunFailedException;
import rankine.support.Text;
import rankine.support.ffi.NativeLibrary;
import rankine.support.host.Host;

/**
 * NVIDIA's run-time compiler, of CUDA 12 or 13. JNvrtc is tied to one of them, so it is not used.
 */
public final class Nvrtc {
  private final int driverMajor;

  /** Compiles for a driver of that major version. */
  public Nvrtc(int driverMajor) {
    this.driverMajor = driverMajor;
  }

  /** The newest NVRTC whose code both the driver and the GPU can run. */
  NativeLibrary library(int capability) {
    NativeLibrary library =
        Toolkit.open(
            "libnvrtc",
            driverMajor,
            capability,
            "-d cuda needs NVRTC to compile its kernels",
            "cuda-nvrtc");
    // NVRTC opens its builtins by their bare name, which the loader finds under CUDA_HOME only if
    // they are loaded already. If they are not beside it, NVRTC looks for itself.
    Path file = library.fileOf("nvrtcVersion");
    NativeLibrary.open(
        List.of(file.resolveSibling("libnvrtc-builtins.so." + version(library)).toString()));
    return library;
  }

  /** Such as "12.9". */
  static String version(NativeLibrary library) {
    int[] version = CudaProbe.ask(library, "nvrtcVersion", 2);
    return version[0] + "." + version[1];
  }

  /** Where a library of the CUDA toolkit may be; the bare name leaves it to the system's loader. */
  static List<String> toolkitPaths(String name) {
    List<String> paths = new ArrayList<>();
    for (String variable : List.of("CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX")) {
      Host.variable(variable)
          .ifPresent(root -> paths.addAll(List.of(root + "/lib64/" + name, root + "/lib/" + name)));
    }
    paths.addAll(List.of(name, "/usr/local/cuda/lib64/" + name));
    return paths;
  }

  /** Machine code for a compute capability, such as 90. */
  public byte[] compile(KernelSource source, int capability) {
    NativeLibrary library = library(capability);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment handle = arena.allocate(ValueLayout.ADDRESS);
      call(library, "nvrtcCreateProgram", handle, source.text(), source.name() + ".cu", 0, 0, 0);
      MemorySegment program = handle.get(ValueLayout.ADDRESS, 0);
      try {
        MemorySegment options = arena.allocate(ValueLayout.ADDRESS, 2);
        options.setAtIndex(
            ValueLayout.ADDRESS, 0, arena.allocateFrom("--gpu-architecture=sm_" + capability));
        options.setAtIndex(ValueLayout.ADDRESS, 1, arena.allocateFrom("--std=c++17"));
        if (library.call("nvrtcCompileProgram", program, 2, options) != 0) {
          throw new RunFailedException(
              Text.format(
                  "%s could not compile %s.cu for sm_%d; set CUDA_HOME to a toolkit that knows this GPU. It said: %s",
                  library.name(),
                  source.name(),
                  capability,
                  fetch(library, arena, program, "nvrtcGetProgramLog").getString(0).strip()));
        }
        return fetch(library, arena, program, "nvrtcGetCUBIN").toArray(ValueLayout.JAVA_BYTE);
      } finally {
        call(library, "nvrtcDestroyProgram", handle);
      }
    }
  }

  private static MemorySegment fetch(
      NativeLibrary library, Arena arena, MemorySegment program, String getter) {
    MemorySegment size = arena.allocate(ValueLayout.JAVA_LONG);
    call(library, getter + "Size", program, size);
    MemorySegment content = arena.allocate(size.get(ValueLayout.JAVA_LONG, 0));
    call(library, getter, program, content);
    return content;
  }

  private static void call(NativeLibrary library, String function, Object... arguments) {
    int status = library.call(function, arguments);
    if (status != 0) {
      throw new RunFailedException(
          function + " failed: " + library.describe("nvrtcGetErrorString", status));
    }
  }
}
