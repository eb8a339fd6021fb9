package rankine.device.gpu.kernels;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rankine.device.Batching;
import rankine.device.gpu.CudaDevice;
import rankine.device.gpu.cuda.CudaCalls.CudaModule;
import rankine.device.kernel.FieldProgram;
import rankine.device.kernel.Restriction;
import rankine.device.kernel.ZoneCompiler;
import rankine.device.kernel.ZoneKernels;
import rankine.support.threads.Background;

/** Compiles a program's zone kernels, each on a thread of its own. */
public final class CudaZoneCompiler implements ZoneCompiler {
  private final CudaDevice device;
  private final FieldProgram program;

  private final ZoneSources sources;
  private final Map<String, Background<byte[]>> codes = new HashMap<>();
  private final @Nullable PatchCode patchCode;

  private record PatchCode(PatchShape shape, Background<byte[]> code) {}

  /** {@code sharedLimit} is the shared memory that a block may have, in bytes. */
  public CudaZoneCompiler(CudaDevice device, FieldProgram program, long zones, int sharedLimit) {
    this.device = device;
    this.program = program;

    sources = new ZoneSources(program, sharedLimit);
    sources.names().forEach(name -> codes.put(name, device.build(() -> sources.source(name))));
    patchCode =
        PatchShape.of(program.shape(), zones, device.multiprocessors(), sharedLimit)
            .map(shape -> new PatchCode(shape, device.build(() -> sources.source(shape, false))))
            .orElse(null);
  }

  @Override
  public Batching batching() {
    // Lanes that meet their nodes in step make the atomic sums coalesce. Together they cover one
    // patch, so that its rows lie close in the solver's vectors too.
    int patch = patchCode == null ? 1 : patchCode.shape.zones();
    return new Batching(sources.lanes(), Math.max(1, patch / sources.lanes()));
  }

  @Override
  public ZoneKernels bind(Restriction restriction, Supplier<long[]> curve) {
    Map<String, CudaModule> modules = new HashMap<>();
    codes.forEach((name, code) -> modules.put(name, device.load(code.get())));
    return new CudaZoneKernels(
        device,
        program,
        sources,
        modules,
        restriction,
        (weights, rows, tolerance, limit) ->
            Optional.ofNullable(patchCode)
                .map(
                    patch ->
                        new CudaPatchSolver(
                            device,
                            device.load(
                                (rows.projectors() == null
                                        ? patch.code
                                        : device.build(() -> sources.source(patch.shape, true)))
                                    .get()),
                            new CudaPatchSolver.Matrix(
                                restriction, curve.get(), patch.shape, weights),
                            rows,
                            tolerance,
                            limit)));
  }
}
