package rankine.hydro.remap;

import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.basis.Orders;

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
    rates = work.passes.array(1);
    look = work.add("path", this::look);
  }

  /** The substeps that stability asks for, unrounded; vast if the path folds. Collective. */
  double rate() {
    look.run();
    return work.largest(rates);
  }

  private void look(Zone zone) {
    PassBuilder pass = zone.pass;
    int dimension = zone.dimension;
    Tensor firstDeterminant = work.firstDeterminants(zone);
    Tensor position = work.position(zone);
    Tensor shift = zone.gather(work.shift);
    List<Tensor> lifts =
        IntStream.range(0, work.hasCurves ? dimension : 0)
            .mapToObj(axis -> liftSoFar(zone, axis, position, shift))
            .toList();
    Function<Iteration, Motion> mesh = zone.mesh(position, Zone.INSIDE);
    Zone.Gradients moves = zone.gradients(shift, Zone.INSIDE, true);
    Tensor weights = zone.weights(Zone.INSIDE);
    Orders orders = work.spaces.orders();
    double reach = Math.pow(Math.max(orders.kinematic(), orders.thermo() + 1) + 1, 2) / 2;
    Tensor atPoints =
        pass.map(
            at -> {
              Motion start = mesh.apply(at);
              Expr[] u = at.fields(moves.value().orElseThrow());
              Expr[][] gradients = moves.at(at, dimension);
              Expr floor = start.determinant().min(at.get(firstDeterminant)).times(0.25);
              Expr largest = Expr.ZERO;
              for (int step = 0; step <= STEPS; step++) {
                Motion motion = start.after((double) step / STEPS, u, gradients);
                Expr swept = Expr.sum(Expr.vector(dimension, a -> motion.sweep(a, u).abs()));
                Expr volume = motion.volume();
                for (Tensor lift : lifts) {
                  volume = volume.minus(at.get(lift.field(step)).over(at.get(weights)));
                }
                Expr rate =
                    swept.fma(reach, motion.growth(u, gradients).abs().times(2)).over(volume);
                rate = Expr.ifLess(rate, FOLDS, rate, FOLDS);
                rate = Expr.ifLess(motion.volume().abs().times(0.5), volume, rate, FOLDS);
                largest = largest.max(Expr.ifLess(floor, motion.determinant(), rate, FOLDS));
              }
              return largest;
            });
    pass.copy(pass.fold(atPoints, Expr::max), pass.array(rates, zone.whole(1)));
  }

  /** ∫ L dτ of the walls across an axis by the trapezoidal rule, with a field for each look. */
  private Tensor liftSoFar(Zone zone, int across, Tensor position, Tensor shift) {
    Function<Iteration, Motion> mesh = zone.mesh(position, across);
    Zone.Gradients moves = zone.gradients(shift, across, true);
    Tensor weights = zone.weights(across);
    Tensor swept =
        zone.pass.mapFields(
            at -> {
              Motion start = mesh.apply(at);
              Expr[] u = at.fields(moves.value().orElseThrow());
              Expr[][] gradients = moves.at(at, zone.dimension);
              Expr[] rates =
                  Expr.vector(
                      STEPS + 1,
                      step -> start.after((double) step / STEPS, u, gradients).sweep(across, u));
              Expr half = at.get(weights).times(0.5 / STEPS);
              Expr[] sums = Expr.vector(STEPS + 1, _ -> Expr.ZERO);
              for (int step = 1; step <= STEPS; step++) {
                sums[step] = rates[step - 1].plus(rates[step]).fma(half, sums[step - 1]);
              }
              return sums;
            });
    return SweptVolumes.lift(zone, across, work.neighbours.signs(zone, across), swept);
  }
}
