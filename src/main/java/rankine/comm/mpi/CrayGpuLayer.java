package rankine.comm.mpi;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rankine.support.BadInputException;
import rankine.support.ffi.NativeLibrary;

/**
 * The GPU transport layer (GTL) of Cray's MPICH, which Cray's compilers would link. Under
 * MPICH_GPU_SUPPORT_ENABLED=1 that MPI aborts unless the layer was loaded before it.
 */
final class CrayGpuLayer {
  private static volatile boolean cuda;

  private CrayGpuLayer() {}

  /**
   * Loads the layer if the environment asks for one; returns the loader's complaints if none loads.
   */
  static Optional<String> load(Map<String, String> environment) {
    if (!"1".equals(environment.get("MPICH_GPU_SUPPORT_ENABLED"))) {
      return Optional.empty();
    }
    String root = environment.getOrDefault("CRAY_MPICH_ROOTDIR", "");
    List<String> complaints = new ArrayList<>();
    for (String folder : root.isEmpty() ? List.of("") : List.of(root + "/gtl/lib/", "")) {
      for (String vendor : List.of("cuda", "hsa")) {
        try {
          NativeLibrary.openGlobally(folder + "libmpi_gtl_" + vendor + ".so.0");
          cuda = vendor.equals("cuda");
          return Optional.empty();
        } catch (BadInputException e) {
          complaints.add(String.valueOf(e.getMessage()));
        }
      }
    }
    return Optional.of(String.join("; ", complaints.subList(0, 2)));
  }

  static boolean isForCuda() {
    return cuda;
  }
}
