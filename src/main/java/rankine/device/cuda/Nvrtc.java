package rankine.device.cuda;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import rankine.support.BadInputException;
import rankine.support.Host;
import rankine.support.NativeLibrary;
import rankine.support.RunFailedException;
import rankine.support.Text;

/**
 * NVIDIA's run-time compiler, of CUDA 12 or 13. JNvrtc is tied to one of them, so it is not used.
 */
final class Nvrtc {
  private final NativeLibrary library;

  /** Finds the newest NVRTC whose code a driver of that major version can run. */
  Nvrtc(int driverMajor) {
    List<String> candidates = new ArrayList<>();
    for (int major = driverMajor; major >= 12; major--) {
      candidates.addAll(toolkitPaths("libnvrtc.so." + major));
    }
    library =
        NativeLibrary.open(candidates)
            .orElseThrow(
                () ->
                    new BadInputException(
                        "-d cuda needs NVRTC to compile its kernels, and libnvrtc.so."
                            + driverMajor
                            + " was not found. Install the CUDA toolkit or conda-forge's cuda-nvrtc, and set CUDA_HOME to it."));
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
  byte[] compile(KernelSource source, int capability) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment handle = arena.allocate(ValueLayout.ADDRESS);
      call(
          "nvrtcCreateProgram",
          handle,
          arena.allocateFrom(source.text()),
          arena.allocateFrom(source.name() + ".cu"),
          0,
          MemorySegment.NULL,
          MemorySegment.NULL);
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
                  fetch(arena, program, "nvrtcGetProgramLog").getString(0).strip()));
        }
        return fetch(arena, program, "nvrtcGetCUBIN").toArray(ValueLayout.JAVA_BYTE);
      } finally {
        call("nvrtcDestroyProgram", handle);
      }
    }
  }

  private MemorySegment fetch(Arena arena, MemorySegment program, String getter) {
    MemorySegment size = arena.allocate(ValueLayout.JAVA_LONG);
    call(getter + "Size", program, size);
    MemorySegment content = arena.allocate(size.get(ValueLayout.JAVA_LONG, 0));
    call(getter, program, content);
    return content;
  }

  private void call(String function, Object... arguments) {
    int status = library.call(function, arguments);
    if (status != 0) {
      throw new RunFailedException(
          function + " failed: " + library.describe("nvrtcGetErrorString", status));
    }
  }
}
