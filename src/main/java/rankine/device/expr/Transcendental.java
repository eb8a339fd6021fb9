package rankine.device.expr;

import java.util.List;

/** exp, log and pow from the operations that every back end has, so that all give the same bits. */
final class Transcendental {
  /** ln 2 in two parts; the first has few enough bits for its multiples to be exact. */
  private static final double LN2_HIGH = 0x1.62e42feep-1;

  private static final double LN2_LOW = 0x1.a39ef35793c76p-33;

  /** Beyond this, exp is 0 or infinite. */
  private static final double EXP_RANGE = 750;

  /** Added to a whole number, this leaves the number's biased exponent in the lowest bits. */
  static final double BIAS = 0x1.8p52 + Double.MAX_EXPONENT;

  private static final Expr INFINITY = Expr.of(Double.POSITIVE_INFINITY);
  private static final Expr NOT_A_NUMBER = Expr.of(Double.NaN);

  /** A number as the sum of two doubles, the second much the smaller. */
  private record Pair(Expr high, Expr low) {
    /** Exact if a is 0 or no smaller than b. */
    static Pair sum(Expr a, Expr b) {
      Expr high = a.plus(b);
      return new Pair(high, b.minus(high.minus(a)));
    }

    /** Exact. A compiler may fuse a plain product into a later sum, but not one that is fused. */
    static Pair product(Expr a, Expr b) {
      Expr high = Expr.apply(Op.FMA, a, b, Expr.ZERO);
      return new Pair(high, a.fma(b, high.negate()));
    }
  }

  private Transcendental() {}

  static Expr exp(Expr x) {
    return exp(new Pair(x, Expr.ZERO)).withSlopes(List.of(x), List::of);
  }

  static Expr log(Expr x) {
    return logOfAny(x, logOfPositive(x).high())
        .withSlopes(List.of(x), _ -> List.of(Expr.ONE.over(x)));
  }

  /** exp(y log |x|), with the product in twice the precision, as its error is the result's. */
  static Expr pow(Expr x, Expr y) {
    Pair log = logOfPositive(x.abs());
    Expr high = logOfAny(x.abs(), log.high());
    Pair product = Pair.product(y, high);
    Expr low =
        Expr.ifLess(
            product.high().abs(), Expr.of(EXP_RANGE), y.fma(log.low(), product.low()), Expr.ZERO);
    Expr size = exp(new Pair(product.high(), low));
    Expr ofNegative = ifWhole(y, ifWhole(y.times(0.5), size, size.negate()), NOT_A_NUMBER);
    Expr result = ifZero(y, Expr.ONE, Expr.ifLess(x, Expr.ZERO, ofNegative, size));
    return result.withSlopes(
        List.of(x, y),
        value -> {
          Expr atZero =
              Expr.ifLess(
                  y,
                  Expr.ONE,
                  ifZero(y, Expr.ONE, INFINITY),
                  Expr.ifLess(Expr.ONE, y, Expr.ZERO, Expr.ONE));
          return List.of(
              y.times(ifZero(x, atZero, value.over(x))),
              ifZero(value, Expr.ZERO, value.times(log(x.abs()))));
        });
  }

  private static Expr ifZero(Expr x, Expr then, Expr otherwise) {
    if (x.op == Op.CONSTANT) {
      return x.is(0) ? then : otherwise;
    }
    return Expr.ifLess(x.abs(), Expr.of(Double.MIN_VALUE), then, otherwise);
  }

  private static Expr ifWhole(Expr x, Expr then, Expr otherwise) {
    if (x.op == Op.CONSTANT) {
      return x.value == Math.rint(x.value) ? then : otherwise;
    }
    Expr size = x.abs().min(Expr.of(0x1p52));
    return ifZero(size.plus(0x1p52).plus(-0x1p52).minus(size), then, otherwise);
  }

  /** 2^k exp r, with |r| at most about ½ ln 2. */
  private static Expr exp(Pair x) {
    Expr within = x.high().max(Expr.of(-EXP_RANGE)).min(Expr.of(EXP_RANGE));
    Expr k = within.fma(1 / (LN2_HIGH + LN2_LOW), Expr.of(0x1.8p52)).plus(-0x1.8p52);
    Expr r = k.fma(-LN2_HIGH, within).plus(k.fma(-LN2_LOW, x.low()));
    double[] taylor = new double[12];
    for (int n = 0; n < taylor.length; n++) {
      taylor[n] = n == 0 ? 0.5 : taylor[n - 1] / (n + 2);
    }
    Expr mantissa = r.squared().fma(r.polynomial(taylor), r).plus(1);

    // 2^k may overflow where the result does not, so it comes in two halves.
    Expr half = k.fma(0.5, Expr.of(BIAS));
    Expr rest = k.minus(half.plus(-BIAS)).plus(BIAS);
    return mantissa.times(Expr.apply(Op.TO_EXPONENT, half)).times(Expr.apply(Op.TO_EXPONENT, rest));
  }

  private static Expr logOfAny(Expr x, Expr ofPositive) {
    return Expr.ifLess(
        x,
        Expr.of(Double.MIN_VALUE),
        Expr.ifLess(x, Expr.ZERO, NOT_A_NUMBER, INFINITY.negate()),
        Expr.ifLess(x, INFINITY, ofPositive, x));
  }

  /** k ln 2 + log m, with m from √½ to √2; to about 63 bits. */
  private static Pair logOfPositive(Expr x) {
    // Both a subnormal number and the largest come to lie well within the range.
    Expr scaled = x.times(Expr.ifLess(x, Expr.ONE, Expr.of(0x1p100), Expr.of(0x1p-100)));
    Expr exponent =
        Expr.apply(Op.FROM_EXPONENT, scaled.times(Math.sqrt(2)))
            .plus(-(0x1p52 + Double.MAX_EXPONENT));
    Expr m = scaled.times(Expr.apply(Op.TO_EXPONENT, Expr.of(BIAS).minus(exponent)));
    Expr k = exponent.plus(Expr.ifLess(x, Expr.ONE, Expr.of(-100), Expr.of(100)));
    Pair near = logNearOne(m);
    Pair sum = Pair.sum(k.times(LN2_HIGH), near.high());
    return Pair.sum(sum.high(), k.fma(LN2_LOW, near.low().plus(sum.low())));
  }

  /** 2 (s + s³/3 + s⁵/5 + ...) with s = (m - 1) / (m + 1); the first two terms as pairs. */
  private static Pair logNearOne(Expr m) {
    Expr above = m.plus(-1);
    Expr below = m.plus(1);
    Expr s = above.over(below);
    Expr lost = m.minus(below.plus(-1));
    Expr correction = s.negate().fma(lost, s.negate().fma(below, above)).over(below);
    Pair square = Pair.product(s, s);
    Pair cube = Pair.product(square.high(), s);
    Pair second = Pair.product(cube.high(), Expr.of(2.0 / 3));
    Expr z = square.high();
    double[] series = new double[11];
    for (int n = 0; n < series.length; n++) {
      series[n] = 2.0 / (2 * n + 5);
    }
    Expr low = square.low().fma(s, cube.low()).fma(2.0 / 3, second.low());
    low = cube.high().fma(Math.fma(-3, 2.0 / 3, 2) / 3, low);
    low = correction.times(2).fma(z.fma(z, z).plus(1), low);
    Pair sum = Pair.sum(s.times(2), second.high());
    return new Pair(
        sum.high(), cube.high().times(z).fma(z.polynomial(series), low.plus(sum.low())));
  }
}
