package rankine.fem.assembly;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.kernel.PassKernels;
import rankine.device.pass.Tensor;
import rankine.fem.basis.ZoneMap;
import rankine.fem.pass.Maps;
import rankine.fem.pass.Meter;
import rankine.fem.pass.Passes;
import rankine.fem.space.Spaces;
import rankine.linalg.Vector;

/** Σ w |x|² over a rank's points, for a continuous x and zones of any shape. */
final class WeightedSquare {
  private final Meter total;
  private final Runnable measure;
  private @Nullable DoubleArray weights;
  private @Nullable Vector field;

  /** Starts to compile its pass, for which the caller waits. */
  WeightedSquare(Spaces spaces, Passes zones, PassKernels.Indices nodeRows) {
    total = new Meter(zones);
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
                          Passes.at(nodeRows, () -> Objects.requireNonNull(field)),
                          Maps.columns(values, spaces.dimension())));
              Tensor w = pass.current(() -> Objects.requireNonNull(weights), Maps.rows(values, 1));
              Tensor inZone =
                  pass.sum(pass.map(at -> Expr.dot(at.fields(x), at.fields(x)).times(at.get(w))));
              total.add(pass, at -> at.get(inZone));
            });
  }

  double of(DoubleArray pointWeights, Vector x) {
    weights = pointWeights;
    field = x;
    measure.run();
    return total.take();
  }
}
