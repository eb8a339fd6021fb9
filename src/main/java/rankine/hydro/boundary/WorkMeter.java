package rankine.hydro.boundary;

import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.pass.Passes;
import rankine.fem.pass.RowPasses;
import rankine.linalg.Layout;
import rankine.linalg.Vector;

/**
 * The work that a pass's items do in an attempt at a step. It stays on the device until the attempt
 * ends.
 */
final class WorkMeter {
  private final Vector done;
  private final Vector shares;

  /** An item counts with that share on this rank. */
  WorkMeter(Passes passes, IntToDoubleFunction share) {
    int length = Math.toIntExact(passes.batching.length(passes.count, 1));
    Layout layout = new Layout(passes.machine, 1, length, length);
    done = layout.vector();
    shares =
        layout.vector(
            IntStream.range(0, length)
                .mapToDouble(item -> item < passes.count ? share.applyAsDouble(item) : 0)
                .toArray());
  }

  /** Adds each item's power at a stage. */
  void add(PassBuilder pass, Stage stage, Tensor power) {
    Tensor sum = pass.array(done.local().data(), RowPasses.fields(1));
    Tensor duration = pass.scalar(() -> stage.duration);
    pass.each(at -> at.set(sum, at.get(power).fma(at.get(duration), at.get(sum))));
  }

  /** This rank's work since the last call. */
  double take() {
    if (done.layout().rows() == 0) {
      return 0;
    }
    double work =
        done.layout().machine().device().vectorKernels().dot(done.local(), shares.local());
    done.zero();
    return work;
  }
}
