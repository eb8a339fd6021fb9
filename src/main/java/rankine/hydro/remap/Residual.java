package rankine.hydro.remap;

import java.util.Arrays;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;

/**
 * The part of a pure zone's energy that no polynomial holds. Its pressure resists the zone's
 * hourglass modes, so a remap that dropped it would cost an order of convergence however little it
 * moved the mesh. It stays at its points, and fades as the mesh moves by half a zone.
 */
final class Residual {
  /** It is gone where other materials have this share of the zone. */
  private static final double IMPURE = 1e-8;

  private final Workspace work;
  private final DoubleArray energies;
  private final Runnable note;

  Residual(Workspace work) {
    this.work = work;
    energies = work.passes.array(work.spaces.shape().points());
    note = work.add("residual", this::note);
  }

  /** After the fields are first filled. Its sum over a zone is zero. */
  void note() {
    note.run();
  }

  private void note(Zone zone) {
    PassBuilder pass = zone.pass;
    Tensor fields = work.layout.view(zone, () -> work.current).coefficients();
    Tensor purity = purity(zone, fields);
    Tensor held =
        zone.evaluate(
            pass.map(at -> Expr.sum(at.fields(work.layout.of(FieldLayout.ENERGY, fields)))));
    Tensor whole = work.mixture.energies(zone, work::state);
    Tensor volumes = pass.array(work.volumes, zone.points(1));
    Tensor volume = pass.sum(volumes);
    Tensor speed = pass.array(work.speeds, zone.whole(zone.dimension));
    Tensor share =
        pass.map(
            at ->
                Expr.sum(at.fields(speed))
                    .over(at.get(volume))
                    .fma(-2, Expr.ONE)
                    .max(Expr.ZERO)
                    .times(at.get(purity)));
    Tensor kept = pass.array(energies, zone.points(1));
    pass.set(
        kept, at -> at.get(whole).minus(at.get(volumes).times(at.get(held))).times(at.get(share)));
  }

  /** 1 in a pure zone, and 0 in a mixed one. */
  private Tensor purity(Zone zone, Tensor fields) {
    if (!work.layout.isMixed()) {
      return zone.pass.constant(new double[] {1}, zone.whole(1));
    }
    Tensor least = zone.pass.fold(work.layout.of(FieldLayout.FRACTION, fields), Expr::min);
    return zone.pass.map(
        at ->
            Arrays.stream(at.fields(least))
                .reduce(Expr.ZERO, Expr::max)
                .plus(-1)
                .fma(1 / IMPURE, Expr.ONE)
                .max(Expr.ZERO)
                .min(Expr.ONE));
  }

  /** Adds as much of it as takes at most half of any point's energy above its law's least. */
  void restore(Zone zone, Tensor fields, Heating.Points points) {
    PassBuilder pass = zone.pass;
    Tensor kept = pass.array(energies, zone.points(1));
    Tensor allowed =
        pass.fold(
            pass.map(
                at -> {
                  Expr[] room = points.room(at);
                  Expr[] masses = at.fields(points.masses());
                  Expr[] shares = points.shares(at);
                  Expr spare = Expr.ZERO;
                  for (int l = 0; l < room.length; l++) {
                    spare = Expr.ifLess(Expr.of(0.5), shares[l], room[l].times(masses[l]), spare);
                  }
                  spare = spare.max(Expr.ZERO);
                  Expr taken = at.get(kept).times(-2);
                  return Expr.ifLess(spare, taken, spare.over(taken), Expr.ONE);
                }),
            Expr::min);
    Tensor purity = purity(zone, fields);
    pass.each(
        at ->
            at.setLine(
                points.energies(),
                Tensor.FIELD,
                Expr.axpy(
                    at.get(kept).times(at.get(allowed)).times(at.get(purity)),
                    Expr.vector(points.materials().size(), l -> points.shares(at)[l].rounded()),
                    at.fields(points.energies()))));
  }
}
