package rankine.device.gpu.cuda;

import java.util.ArrayList;
import java.util.List;
import rankine.support.BadInputException;
import rankine.support.Text;
import rankine.support.ffi.NativeLibrary;

/** Chooses between the libraries of CUDA 12 and 13, by what the driver and the GPU can run. */
public final class Toolkit {
  static final int OLDEST = 12;
  static final int NEWEST = 13;

  /** CUDA 13 has dropped the GPUs below this compute capability, such as the P100 and the V100. */
  static final int OLDEST_GPU_OF_13 = 75;

  private Toolkit() {}

  /** Whether the driver or the GPU rules out CUDA 13. */
  static boolean needsOldest(int driverMajor, int capability) {
    return capability < OLDEST_GPU_OF_13 || driverMajor == OLDEST;
  }

  /** Where a library such as "libnvrtc" may be, the newest usable version first. */
  public static List<String> candidates(String library, int driverMajor, int capability) {
    int newest = capability < OLDEST_GPU_OF_13 ? OLDEST : Math.min(driverMajor, NEWEST);
    List<String> paths = new ArrayList<>();
    for (int major = newest; major >= OLDEST; major--) {
      String file = library + ".so." + major;
      paths.addAll(Nvrtc.toolkitPaths(file));
      paths.add("/usr/local/cuda-" + major + "/lib64/" + file);
    }
    return paths;
  }

  /**
   * Opens that library, or refuses.
   *
   * @param need what the message begins with
   * @param condaPackage the package that has it
   */
  static NativeLibrary open(
      String library, int driverMajor, int capability, String need, String condaPackage) {
    boolean oldGpu = capability < OLDEST_GPU_OF_13;
    boolean onlyOldest = needsOldest(driverMajor, capability);
    return NativeLibrary.open(candidates(library, driverMajor, capability))
        .orElseThrow(
            () ->
                new BadInputException(
                    Text.format(
                        "%s, and %s.so.%s was not found%s. Install the CUDA %s toolkit or conda-forge's %s%s, and set CUDA_HOME to it; or use -d cpu.",
                        need,
                        library,
                        onlyOldest ? "12" : "13 or .12",
                        oldGpu ? " (CUDA 13 has dropped this GPU, sm_" + capability + ")" : "",
                        onlyOldest ? "12" : "12 or 13",
                        condaPackage,
                        onlyOldest ? "=12" : "")));
  }
}
