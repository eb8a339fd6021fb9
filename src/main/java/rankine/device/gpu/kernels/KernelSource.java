package rankine.device.gpu.kernels;

import rankine.device.kernel.CgWorkspace;
import rankine.device.kernel.SurfaceKernel;
import rankine.device.kernel.VectorKernels;
import rankine.support.Text;

/** A complete CUDA program: definitions for this run, then the project's .cu files. */
public record KernelSource(String name, String text) {
  public static KernelSource vectors() {
    Definitions definitions =
        new Definitions()
            .integer("MAX_TERMS", VectorKernels.MAX_TERMS)
            .integer("MAX_COMPONENTS", CgWorkspace.MAX_COMPONENTS)
            .integer("RZ_AFTER_NORM", CgWorkspace.RZ_AFTER_NORM)
            .integer("CURVATURE", CgWorkspace.CURVATURE)
            .integer("CURRENT", CgWorkspace.CURRENT)
            .integer("PREVIOUS", CgWorkspace.PREVIOUS)
            .integer("ALPHA", CgWorkspace.ALPHA)
            .integer("THRESHOLD", CgWorkspace.THRESHOLD)
            .integer("ITERATIONS", CgWorkspace.ITERATIONS)
            .integer("VERTEX", SurfaceKernel.VERTEX)
            .integer("FACET", SurfaceKernel.FACET)
            .real("OUTSIDE", SurfaceKernel.OUTSIDE);
    return of("vectors", definitions, "vectors.cu", "probes.cu", "surface.cu");
  }

  static KernelSource of(String name, Definitions definitions, String... files) {
    StringBuilder text =
        new StringBuilder(Text.resource(KernelSource.class, "common.cuh")).append(definitions);
    for (String file : files) {
      text.append(Text.resource(KernelSource.class, file));
    }
    return new KernelSource(name, text.toString());
  }
}
