package rankine.device.expr;

import java.util.Arrays;
import java.util.List;

/** Circular functions from plain arithmetic, to a few ulps for angles up to about 1e9. */
public final class Trigonometry {
  /** π/2 as the sum of three doubles. */
  private static final double[] RIGHT_ANGLE = {
    0x1.921fb54442d18p0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110
  };

  private Trigonometry() {}

  public static Expr sin(Expr x) {
    return turned(x, 0).withSlopes(List.of(x), _ -> List.of(cos(x)));
  }

  public static Expr cos(Expr x) {
    return turned(x, 1).withSlopes(List.of(x), _ -> List.of(sin(x).negate()));
  }

  /** sin(x + quarters π/2), by Taylor's series within π/4 of a multiple of π/2. */
  private static Expr turned(Expr x, int quarters) {
    Expr k = x.times(2 / Math.PI).rounded();
    Expr r = x;
    for (double part : RIGHT_ANGLE) {
      r = k.fma(-part, r);
    }
    double[] odd = new double[8];
    double[] even = new double[8];
    for (int n = 0; n < odd.length; n++) {
      even[n] = (n == 0 ? -1 : -odd[n - 1]) / (2 * n + 2);
      odd[n] = even[n] / (2 * n + 3);
    }
    Expr square = r.squared();
    Expr sine = r.times(square).fma(square.polynomial(odd), r);
    Expr cosine = square.fma(square.polynomial(even), Expr.ONE);
    Expr turns = k.plus(quarters);
    Expr quadrant = turns.fma(0.25, Expr.of(-0.375)).rounded().fma(-4, turns);
    Expr value = Expr.ifLess(quadrant.plus(-2).abs().plus(-1).abs(), Expr.of(0.5), cosine, sine);
    return Expr.ifLess(quadrant, Expr.of(1.5), value, value.negate());
  }

  /** The angle of the point (x, y), from -π to π. */
  public static Expr atan2(Expr y, Expr x) {
    Expr larger = x.abs().max(y.abs());
    Expr ratio =
        Expr.ifLess(
            larger, Expr.of(Double.MIN_VALUE), Expr.ZERO, y.abs().min(x.abs()).over(larger));
    Expr octant = atanUpToOne(ratio);
    Expr quadrant = Expr.ifLess(x.abs(), y.abs(), Expr.of(Math.PI / 2).minus(octant), octant);
    Expr half = Expr.ifLess(x, Expr.ZERO, Expr.of(Math.PI).minus(quadrant), quadrant);
    return Expr.ifLess(y, Expr.ZERO, half.negate(), half)
        .withSlopes(
            List.of(y, x),
            _ -> {
              Expr square = x.fma(x, y.squared());
              return List.of(x.over(square), y.negate().over(square));
            });
  }

  /** Halving the angle twice leaves a tangent below 0.2, for which the series is short. */
  private static Expr atanUpToOne(Expr tangent) {
    Expr t = tangent;
    for (int halving = 0; halving < 2; halving++) {
      t = t.over(t.fma(t, Expr.ONE).sqrt().plus(1));
    }
    double[] series = new double[12];
    Arrays.setAll(series, n -> (n % 2 == 0 ? 4.0 : -4.0) / (2 * n + 1));
    return t.times(t.squared().polynomial(series));
  }
}
