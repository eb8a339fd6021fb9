package rankine.fem.assembly;

import java.util.Objects;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.kernel.PassKernels;
import rankine.device.pass.Tensor;
import rankine.fem.basis.ZoneMap;
import rankine.fem.pass.Maps;
import rankine.fem.pass.Passes;
import rankine.fem.pass.RowPasses;
import rankine.fem.space.Spaces;
import rankine.linalg.Layout;
import rankine.linalg.Vector;

/** Σ w |x|² over a rank's points, for a continuous x and zones of any shape. */
final class WeightedSquare {
  private final Vector byZone;
  private final Vector ones;
  private final Runnable measure;
  private @Nullable DoubleArray weights;
  private Vector field;

  /** Starts to compile its pass, for which the caller waits. */
  WeightedSquare(Spaces spaces, Passes zones, PassKernels.Indices nodeRows) {
    int length = Math.toIntExact(spaces.batching().length(spaces.zoneCount(), 1));
    Layout layout = new Layout(zones.machine, 1, length, length);
    byZone = layout.vector();
    ones = layout.vector(DoubleStream.generate(() -> 1).limit(length).toArray());
    field = ones;
    ZoneMap values = spaces.rule().values();
    measure =
        zones.add(
            "square",
            pass -> {
              Tensor x =
                  Maps.apply(
                      pass,
                      values,
                      pass.gather(
                          Passes.at(nodeRows, () -> field),
                          Maps.columns(values, spaces.dimension())));
              Tensor w =
                  pass.array(
                      () ->
                          new PassKernels.Array(Objects.requireNonNull(weights), values.rows(), 0),
                      Maps.rows(values, 1));
              pass.copy(
                  pass.sum(pass.map(at -> Expr.dot(at.fields(x), at.fields(x)).times(at.get(w)))),
                  pass.array(byZone.local().data(), RowPasses.fields(1)));
            });
  }

  double of(DoubleArray pointWeights, Vector x) {
    weights = pointWeights;
    field = x;
    measure.run();
    return x.layout().machine().device().vectorKernels().dot(byZone.local(), ones.local());
  }
}
