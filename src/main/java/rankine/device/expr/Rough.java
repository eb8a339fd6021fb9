package rankine.device.expr;

import java.util.List;

/**
 * log and pow to about 13 digits, at a third of the cost of those of {@link Expr}. They take a
 * subnormal number for 0, and one above 2^1022 for infinite.
 */
public final class Rough {
  /** log₂((1 + s) / (1 - s)) / s in powers of s², through Chebyshev's points for |s| ≤ 0.1716. */
  private static final double[] LOG = {
    2.885390081777851,
    0.9617966941122664,
    0.5770779426598098,
    0.4122092241149395,
    0.31990680145357503,
    0.28288505896530797
  };

  /** 2^r, with (2^r - 1) / r through Chebyshev's points for |r| ≤ ½. */
  private static final double[] POWER = {
    1,
    0.6931471805599453,
    0.2402265069581299,
    0.05550410866476042,
    0.00961812915940259,
    0.0013333558179044996,
    0.00015403455852423058,
    1.5252686844856597e-05,
    1.325522488687792e-06,
    1.020312138667091e-07
  };

  private static final Expr LEAST = Expr.of(Double.MIN_NORMAL);

  private Rough() {}

  public static Expr log(Expr x) {
    if (x.op == Op.CONSTANT) {
      return x.log();
    }
    return ofAny(x, log2(x).times(Math.log(2)), Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY)
        .withSlopes(List.of(x), _ -> List.of(Expr.ONE.over(x)));
  }

  /** For an exponent that is not whole. The slope at 0 counts as 0 where the value is 0. */
  public static Expr pow(Expr x, double exponent) {
    Expr power = log2(x).times(exponent);
    if (Math.abs(exponent) > 1) {
      power = power.max(Expr.of(Double.MIN_EXPONENT)).min(Expr.of(Double.MAX_EXPONENT));
    }
    Expr whole = power.plus(Transcendental.BIAS);
    Expr rest = power.minus(whole.plus(-Transcendental.BIAS));
    Expr value = rest.polynomial(POWER).times(Expr.apply(Op.TO_EXPONENT, whole));
    return ofAny(x, value, Math.pow(0, exponent), Math.pow(Double.POSITIVE_INFINITY, exponent))
        .withSlopes(List.of(x), own -> List.of(own.over(x.max(LEAST)).times(exponent)));
  }

  private static Expr ofAny(Expr x, Expr ofUsual, double ofZero, double ofInfinity) {
    return Expr.ifLess(
        x,
        LEAST,
        Expr.ifLess(x, Expr.ZERO, Expr.of(Double.NaN), Expr.of(ofZero)),
        Expr.ifLess(Expr.of(0x1p1022), x, Expr.of(ofInfinity), ofUsual));
  }

  /** k + log₂ m, with m from √½ to √2. */
  private static Expr log2(Expr x) {
    Expr k =
        Expr.apply(Op.FROM_EXPONENT, x.times(Math.sqrt(2))).plus(-(0x1p52 + Double.MAX_EXPONENT));
    Expr scale = Expr.apply(Op.TO_EXPONENT, Expr.of(Transcendental.BIAS).minus(k));
    Expr s = x.fma(scale, Expr.of(-1)).over(x.fma(scale, Expr.ONE));
    return s.fma(s.squared().polynomial(LOG), k);
  }
}
