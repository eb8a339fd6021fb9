package rankine.hydro.internal.remap;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import rankine.device.DoubleArray;
import rankine.device.ZoneShape;
import rankine.device.expr.Expr;
import rankine.hydro.internal.remap.pass.PassBuilder;
import rankine.hydro.internal.remap.pass.Tensor;
import rankine.hydro.internal.remap.pass.Trip;

/**
 * The volumes that the mesh sweeps in one stage of Shu and Osher's scheme, and V after it. U, S and
 * V' are kept with their factor β Δτ.
 *
 * <p>On a curved wall a node's path is a chord, so the wall sweeps a volume too, though no gas may
 * cross it. V' then loses a lift L with Σ L ψ = Σ_wall S ψ, which keeps each stage both
 * conservative and exact for constants. What the chords cut off comes back by τ = 1, where V
 * differs from the mesh's only by the error with which the zones follow the wall.
 */
final class Sweeps {
  private final Workspace work;
  private final DoubleArray inside;
  private final DoubleArray onFaces;

  /** β Δτ V'. */
  final DoubleArray growths;

  /** V°. */
  final DoubleArray startVolumes;

  private final Runnable sweep;
  private double share;
  private double time;
  private double length;

  Sweeps(Workspace work) {
    this.work = work;
    ZoneShape shape = work.spaces.shape();
    inside = work.zoneArray(shape.dimension() * shape.points());
    onFaces = work.zoneArray(shape.dimension() * facePoints(shape));
    growths = work.zoneArray(shape.points());
    startVolumes = work.zoneArray(shape.points());
    sweep = work.passes.add("sweep", this::sweep);
  }

  /** Of the two faces across one axis. */
  static int facePoints(ZoneShape shape) {
    return 2 * shape.points() / shape.weights().length;
  }

  /** For a stage with that η, on the mesh at that pseudo-time, in a substep of that length. */
  void run(double startShare, double pseudoTime, double substep) {
    share = startShare;
    time = pseudoTime;
    length = (1 - startShare) * substep;
    sweep.run();
  }

  /** η, the share of the substep's start in the stage's result. */
  Tensor startShare(Zone zone) {
    return zone.pass.scalar(() -> share);
  }

  /** η start + β input. */
  static Expr blend(Expr share, Expr start, Expr input) {
    return share.fma(start.minus(input), input);
  }

  /** U, with a field for each axis. */
  Tensor inside(Zone zone) {
    return zone.pass.array(inside, zone.points(zone.dimension));
  }

  /** S by axis, which is positive where a face moves outwards. */
  List<Tensor> onFaces(Zone zone) {
    Tensor all = zone.pass.array(onFaces, new int[] {facePoints(zone.shape), 1, 1, zone.dimension});
    return IntStream.range(0, zone.dimension)
        .mapToObj(axis -> all.field(axis).within(0, zone.facePoints(axis, 1)))
        .toList();
  }

  /** S Ŷ at the points of the faces across an axis, from both sides' coefficients. */
  static Tensor flux(Zone zone, int across, Tensor swept, Tensor own, Tensor neighbours) {
    Tensor both =
        zone.apply(
            zone.bases.bernstein(),
            zone.pass.mapFields(
                trip ->
                    new Expr[] {
                      Zone.sum(trip.fields(own.ends(across))), Zone.sum(trip.fields(neighbours))
                    }),
            across);
    return zone.pass.map(
        trip -> {
          Expr[] sides = trip.fields(both);
          return trip.get(swept).times(Expr.ifLess(Expr.ZERO, trip.get(swept), sides[1], sides[0]));
        });
  }

  private void sweep(Zone zone) {
    PassBuilder pass = zone.pass;
    Tensor position = work.position(zone);
    Tensor shift = zone.gather(work.shift);
    Tensor tau = pass.scalar(() -> time);
    Tensor factor = pass.scalar(() -> length);
    Tensor x = pass.map(trip -> trip.get(shift).fma(trip.get(tau), trip.get(position)));
    Tensor u = pass.map(trip -> trip.get(shift).times(trip.get(factor)));
    List<Tensor> lifts = sweepFaces(zone, x, u);
    Zone.Slopes mesh = zone.slopes(x, Zone.INSIDE, work.hasRadius());
    Zone.Slopes moves = zone.slopes(u, Zone.INSIDE, true);
    Tensor weights = zone.weights(Zone.INSIDE);
    Tensor swept = inside(zone);
    Tensor growth =
        pass.map(
            trip -> {
              Motion motion = work.motion(trip, mesh);
              Expr[] step = trip.fields(moves.value().orElseThrow());
              Expr weight = trip.get(weights);
              for (int axis = 0; axis < zone.dimension; axis++) {
                trip.set(swept.field(axis), motion.sweep(axis, step).times(weight));
              }
              return motion
                  .growth(step, moves.at(trip, zone.dimension))
                  .times(weight)
                  .minus(Zone.sum(trip, lifts));
            });
    Tensor eta = startShare(zone);
    Tensor start = pass.array(startVolumes, zone.points(1));
    Tensor volumes = pass.array(work.volumes, zone.points(1));
    Tensor kept = pass.array(growths, zone.points(1));
    Tensor grown =
        pass.map(
            trip -> {
              Expr volume =
                  blend(trip.get(eta), trip.get(start), trip.get(volumes)).plus(trip.get(growth));
              trip.set(volumes, volume);
              trip.set(kept, trip.get(growth));
              return volume;
            });
    work.weighCoefficients(zone, grown);
  }

  /** Sets S, and returns L by axis, if there are curved walls. */
  private List<Tensor> sweepFaces(Zone zone, Tensor x, Tensor u) {
    List<Tensor> swept = onFaces(zone);
    List<Tensor> lifts = new ArrayList<>();
    for (int axis = 0; axis < zone.dimension; axis++) {
      int across = axis;
      Zone.Slopes mesh = zone.slopes(x, across, work.hasRadius());
      Tensor step = zone.apply(zone.shape.values(), u.ends(across), across);
      Tensor weights = zone.weights(across);
      Tensor signs = work.neighbours.signs(zone, across);
      Function<Trip, Expr> forwards =
          trip -> work.motion(trip, mesh).sweep(across, trip.fields(step)).times(trip.get(weights));
      zone.pass.each(
          trip -> trip.set(swept.get(across), forwards.apply(trip).times(trip.get(signs))));
      if (work.hasCurves) {
        lifts.add(lift(zone, across, signs, zone.pass.map(forwards)));
      }
    }
    return lifts;
  }

  /**
   * The part of L from the walls across an axis.
   *
   * @param signs see {@link Neighbours#signs}
   * @param forwards w_f (A u)_a at the points of both faces, in any number of fields
   */
  static Tensor lift(Zone zone, int across, Tensor signs, Tensor forwards) {
    Tensor outwards = zone.pass.constant(new double[] {-1, 1}, zone.sides(across));
    return zone.along(
        across,
        zone.bases.lift(),
        zone.pass.map(trip -> trip.get(outwards).minus(trip.get(signs)).times(trip.get(forwards))));
  }
}
