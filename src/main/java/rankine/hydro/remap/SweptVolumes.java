package rankine.hydro.remap;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.kernel.ZoneShape;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;

/**
 * The volumes that the mesh sweeps in one stage of Shu and Osher's scheme, and V after it. U, S and
 * V' are kept with their factor β Δτ.
 *
 * <p>On a curved wall a node's path is a chord, so the wall sweeps a volume too, though no gas may
 * cross it. V' then loses a lift L with Σ L ψ = Σ_wall S ψ, which keeps each stage both
 * conservative and exact for constants. What the chords cut off comes back by τ = 1, where V
 * differs from the mesh's only by the error with which the zones follow the wall.
 */
final class SweptVolumes {
  private final Workspace work;
  private final DoubleArray inside;

  /** β Δτ S. */
  final DoubleArray onFaces;

  /** β Δτ V'. */
  final DoubleArray growths;

  /** V°. */
  final DoubleArray startVolumes;

  private final Runnable sweep;
  private ShuOsher stage = ShuOsher.ALL.getFirst();
  private double time;
  private double length;

  /**
   * One of Shu and Osher's stages.
   *
   * @param startShare η
   * @param time θ, within the substep
   * @param lasting the product of the later stages' β
   */
  record ShuOsher(double startShare, double time, double lasting) {
    static final List<ShuOsher> ALL =
        List.of(
            new ShuOsher(0, 0, 1.0 / 6),
            new ShuOsher(3.0 / 4, 1, 2.0 / 3),
            new ShuOsher(1.0 / 3, 0.5, 1));
  }

  SweptVolumes(Workspace work) {
    this.work = work;
    ZoneShape shape = work.spaces.shape();
    inside = work.passes.array(shape.dimension() * shape.points());
    onFaces = work.passes.array(shape.dimension() * facePoints(shape));
    growths = work.passes.array(shape.points());
    startVolumes = work.passes.array(shape.points());
    sweep = work.add("sweep", this::sweep);
  }

  /** Of the two faces across one axis. */
  static int facePoints(ZoneShape shape) {
    return 2 * shape.points() / shape.weights().length;
  }

  /** For a stage of that one of so many substeps. */
  void run(ShuOsher next, int substep, int substeps) {
    stage = next;
    time = (substep + stage.time()) / substeps;
    length = (1 - stage.startShare()) / substeps;
    sweep.run();
  }

  /** η, the share of the substep's start in the stage's result. */
  Tensor startShare(Zone zone) {
    return zone.pass.scalar(() -> stage.startShare());
  }

  /** τ of the stage's mesh. */
  double pseudoTime() {
    return time;
  }

  /** β Δτ. */
  Tensor length(Zone zone) {
    return zone.pass.scalar(() -> length);
  }

  /** The share of what a stage adds that is left at the substep's end. */
  Tensor lasting(PassBuilder pass) {
    return pass.scalar(() -> stage.lasting());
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
    return byAxis(zone, onFaces);
  }

  /** The views of an array with a number at each point of each face. */
  static List<Tensor> byAxis(Zone zone, DoubleArray array) {
    Tensor all = zone.pass.array(array, new int[] {facePoints(zone.shape), 1, 1, zone.dimension});
    return IntStream.range(0, zone.dimension)
        .mapToObj(axis -> all.field(axis).within(0, zone.facePoints(axis, 1)))
        .toList();
  }

  private void sweep(Zone zone) {
    PassBuilder pass = zone.pass;
    Tensor position = work.position(zone);
    Tensor shift = zone.gather(work.shift);
    Tensor tau = pass.scalar(() -> time);
    Tensor factor = length(zone);
    Tensor x = pass.map(at -> at.get(shift).fma(at.get(tau), at.get(position)));
    Tensor u = pass.map(at -> at.get(shift).times(at.get(factor)));
    List<Tensor> lifts = sweepFaces(zone, x, u);
    Function<Iteration, Motion> mesh = zone.mesh(x, Zone.INSIDE);
    Zone.Gradients moves = zone.gradients(u, Zone.INSIDE, true);
    Tensor weights = zone.weights(Zone.INSIDE);
    Tensor swept = inside(zone);
    Tensor growth =
        pass.map(
            at -> {
              Motion motion = mesh.apply(at);
              Expr[] step = at.fields(moves.value().orElseThrow());
              Expr weight = at.get(weights);
              for (int axis = 0; axis < zone.dimension; axis++) {
                at.set(swept.field(axis), motion.sweep(axis, step).times(weight));
              }
              return motion
                  .growth(step, moves.at(at, zone.dimension))
                  .times(weight)
                  .minus(Zone.sum(at, lifts));
            });
    Tensor eta = startShare(zone);
    Tensor start = pass.array(startVolumes, zone.points(1));
    Tensor volumes = pass.array(work.volumes, zone.points(1));
    Tensor kept = pass.array(growths, zone.points(1));
    Tensor grown =
        pass.map(
            at -> {
              Expr volume = blend(at.get(eta), at.get(start), at.get(volumes)).plus(at.get(growth));
              at.set(volumes, volume);
              at.set(kept, at.get(growth));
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
      Function<Iteration, Motion> mesh = zone.mesh(x, across);
      Tensor step = zone.apply(zone.shape.values(), u.ends(across), across);
      Tensor weights = zone.weights(across);
      Tensor signs = work.neighbours.signs(zone, across);
      Function<Iteration, Expr> forwards =
          at -> mesh.apply(at).sweep(across, at.fields(step)).times(at.get(weights));
      zone.pass.set(swept.get(across), at -> forwards.apply(at).times(at.get(signs)));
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
        zone.pass.map(at -> at.get(outwards).minus(at.get(signs)).times(at.get(forwards))));
  }
}
