package rankine.hydro.internal.remap;

import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.fem.Orders;
import rankine.hydro.internal.remap.pass.PassBuilder;
import rankine.hydro.internal.remap.pass.Tensor;

/**
 * Looks along the straight path x + τ u: whether a zone folds on it, and how many substeps it
 * needs.
 */
final class Path {
  /** The pseudo-time is looked at in so many steps. */
  private static final int STEPS = 4;

  /** The rate of a point at which the path folds, or anything is not a number. */
  private static final Expr FOLDS = Expr.of(Double.MAX_VALUE);

  private final Workspace work;
  private final DoubleArray rates;
  private final Runnable look;

  Path(Workspace work) {
    this.work = work;
    rates = work.zoneArray(1);
    look = work.passes.add("path", this::look);
  }

  /** The substeps that stability asks for, unrounded; vast if the path folds. Collective. */
  double rate() {
    look.run();
    return work.mixture.machine().comm().max(work.passes.kernels.largest(rates));
  }

  private void look(Zone zone) {
    PassBuilder pass = zone.pass;
    int dimension = zone.dimension;
    Zone.Slopes first =
        zone.slopes(zone.gather(work.mixture.initialPosition()), Zone.INSIDE, false);
    Tensor firstDeterminant =
        pass.map(trip -> Motion.at(trip, work.symmetry, dimension, first).determinant());
    Zone.Slopes mesh = zone.slopes(work.position(zone), Zone.INSIDE, work.hasRadius());
    Zone.Slopes moves = zone.slopes(zone.gather(work.shift), Zone.INSIDE, true);
    Orders orders = work.spaces.orders();
    double reach = Math.pow(Math.max(orders.kinematic(), orders.thermo() + 1) + 1, 2) / 2;
    Tensor atPoints =
        pass.map(
            trip -> {
              Motion start = Motion.at(trip, work.symmetry, dimension, mesh);
              Expr[] u = trip.fields(moves.value().orElseThrow());
              Expr[][] slopes = moves.at(trip, dimension);
              Expr floor = start.determinant().min(trip.get(firstDeterminant)).times(0.25);
              Expr largest = Expr.ZERO;
              for (int step = 0; step <= STEPS; step++) {
                Motion motion = start.after((double) step / STEPS, u, slopes);
                Expr swept = Zone.sum(Zone.vector(dimension, a -> motion.sweep(a, u).abs()));
                Expr rate =
                    swept.fma(reach, motion.growth(u, slopes).abs().times(2)).over(motion.volume());
                rate = Expr.ifLess(rate, FOLDS, rate, FOLDS);
                rate = Expr.ifLess(Expr.ZERO, motion.volume(), rate, FOLDS);
                largest = largest.max(Expr.ifLess(floor, motion.determinant(), rate, FOLDS));
              }
              return largest;
            });
    pass.copy(pass.fold(atPoints, Expr::max), pass.array(rates, zone.whole(1)));
  }
}
