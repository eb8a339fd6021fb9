package rankine.hydro.remap;

import rankine.device.expr.Expr;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.physics.mixture.Closure;

/**
 * Keeps a zone's fields within bounds. The fractions are limited first. Each material's mass and
 * energy follow its volume, and are then limited per volume of that material, which keeps a uniform
 * pressure uniform across an interface.
 */
record FieldLimits(Zone zone, FieldLayout layout, Limiter limiter) {

  /** Below this mean fraction a material is dropped, before its numbers underflow. */
  private static final double GONE = 1e-20;

  static final double UNBOUNDED = 1e100;

  /** Writes the limited fields, and their own bounds. */
  void limit(Tensor raw, Tensor least, Tensor greatest, FieldLayout.View result) {
    PassBuilder pass = zone.pass;
    Tensor fields = result.coefficients();
    if (layout.isMixed()) {
      limitMixture(raw, least, greatest, fields);
    } else {
      pass.copy(limiter.limit(raw, least, greatest), fields);
    }
    noteBounds(fields, result);
  }

  private void limitMixture(Tensor raw, Tensor least, Tensor greatest, Tensor result) {
    PassBuilder pass = zone.pass;
    Tensor means = limiter.mean(layout.advected(raw), _ -> Expr.ONE);
    Tensor share = layout.of(FieldLayout.FRACTION, means);
    Tensor unlimited = layout.of(FieldLayout.FRACTION, raw);
    Tensor clipped =
        limiter.limit(
            unlimited,
            layout.of(FieldLayout.FRACTION, least),
            layout.of(FieldLayout.FRACTION, greatest));
    Tensor fractions = limiter.summingToOne(pass.map(at -> present(at, share, clipped, share)));
    Tensor scale = pass.map(at -> ifPresent(at.get(share), at.get(fractions), Expr.ONE));
    for (int kind = FieldLayout.DENSITY; kind <= FieldLayout.ENERGY; kind++) {
      Tensor mean = layout.of(kind, means);
      Tensor own =
          pass.map(at -> at.get(mean).over(ifPresent(at.get(share), at.get(share), Expr.ONE)));
      Tensor field = layout.of(kind, raw);
      Tensor low = layout.of(kind, least);
      Tensor high = layout.of(kind, greatest);
      Tensor limited =
          limiter.limit(
              pass.map(
                  at -> at.get(fractions).minus(at.get(unlimited)).fma(at.get(own), at.get(field))),
              pass.map(at -> at.get(low).min(at.get(own))),
              pass.map(at -> at.get(high).max(at.get(own))),
              at -> at.get(scale));
      Tensor target = layout.of(kind, result);
      pass.set(target, at -> present(at, share, limited, mean));
    }
    pass.copy(fractions, layout.of(FieldLayout.FRACTION, result));
  }

  private static Expr ifPresent(Expr fraction, Expr then, Expr otherwise) {
    return Expr.ifLess(Expr.of(Closure.ABSENT), fraction, then, otherwise);
  }

  /** The field, or only its mean where the material is all but absent from the zone. */
  private static Expr present(Iteration at, Tensor share, Tensor field, Tensor mean) {
    return ifPresent(
        at.get(share),
        at.get(field),
        Expr.ifLess(at.get(share).abs(), Expr.of(GONE), Expr.ZERO, at.get(mean)));
  }

  /** Writes the range of each field's coefficients, or of its values at the points. */
  void noteBounds(Tensor fields, FieldLayout.View result) {
    zone.pass.copy(bound(zone.pass, layout, fields, false), layout.advected(result.least()));
    zone.pass.copy(bound(zone.pass, layout, fields, true), layout.advected(result.greatest()));
  }

  /** One end of that range. */
  static Tensor bound(PassBuilder pass, FieldLayout layout, Tensor fields, boolean greatest) {
    return pass.fold(
        layout.isMixed() ? ratios(pass, layout, fields, greatest ? -UNBOUNDED : UNBOUNDED) : fields,
        greatest ? Expr::max : Expr::min);
  }

  private static Tensor ratios(
      PassBuilder pass, FieldLayout layout, Tensor fields, double ifNoisy) {
    int materials = layout.materials();
    return pass.mapFields(
        at -> {
          Expr[] all = at.fields(layout.advected(fields));
          return Expr.vector(
              all.length,
              k -> {
                Expr fraction = all[FieldLayout.FRACTION * materials + k % materials];
                return k / materials == FieldLayout.FRACTION
                    ? fraction
                    : Expr.ifLess(
                        Expr.of(Closure.NOISY),
                        fraction,
                        all[k].times(Expr.ONE.over(fraction)),
                        Expr.of(ifNoisy));
              });
        });
  }
}
