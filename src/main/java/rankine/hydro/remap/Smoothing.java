package rankine.hydro.remap;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import rankine.device.expr.Expr;
import rankine.device.kernel.PassKernels;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.hydro.boundary.Openings;
import rankine.hydro.boundary.WallConstraints;
import rankine.linalg.Vector;

/**
 * The smooth target: k² damped Jacobi sweeps on the displacement s = x - x0, over the links between
 * neighbouring nodes on the zones' lattice lines, each weighed by ω = 1 / its first length. A
 * {@link Barrier} keeps them from crushing zones.
 */
final class Smoothing {
  private final Workspace work;
  private final WallConstraints walls;
  private final PassKernels.Indices held;
  private final Barrier barrier;

  /** The inverse of the diagonal, which is Σ ω unless the barrier adds to it. */
  private final Vector scales;

  private final Optional<Runnable> back;
  private final Runnable pull;
  private final Runnable scale;

  Smoothing(Workspace work, WallConstraints walls, Optional<Openings> openings) {
    this.work = work;
    this.walls = walls;
    byte[] bits = work.spaces.restriction().fixed().clone();
    walls.pinned().stream().forEach(row -> bits[row] = (byte) ((1 << work.spaces.dimension()) - 1));
    back = openings.map(open -> OpenNodes.holdIn(bits, work, open));
    held = work.nodeSums.held(bits);
    scales = work.shift.layout().withComponents(1).vector();
    pull = work.add("smooth", this::pull);
    scale = work.add("scale", this::scale);
    barrier = new Barrier(work);
  }

  /** Sets u. Collective. */
  void aim() {
    boolean isTight = barrier.prepare();
    work.shift.zero();
    Vector position = work.state().position();
    walls.curves().ifPresent(curves -> curves.turnTo(position));
    if (back.isPresent()) {
      back.get().run();
      walls.projectors().ifPresent(kernels -> kernels.project(work.shift.local()));
    }
    int degree = work.spaces.orders().kinematic();
    for (int sweep = 0; sweep < degree * degree; sweep++) {
      pull.run();
      if (isTight) {
        barrier.press();
      }
      if (isTight || sweep == 0) {
        work.sumAndInvert(scales);
      }
      scale.run();
      work.nodeSums.sum(0, held, work.scratch);
      walls.projectors().ifPresent(kernels -> kernels.project(work.scratch.local()));
      work.shift.combine(work.shift, 0.5, work.scratch);
    }
    if (walls.curves().isPresent()) {
      // The tangent at a chord's middle leads back to the wall.
      work.scratch.combine(position, 0.5, work.shift);
      walls.curves().get().project(work.scratch, work.shift);
    }
  }

  private void scale(Zone zone) {
    Tensor factors = zone.gather(scales);
    Tensor pulls = work.terms(zone).part(Tensor.FIELD, 0, zone.dimension);
    zone.pass.set(pulls, at -> at.get(pulls).times(at.get(factors)));
  }

  /** Σ_j ω_ij (s_j - s_i) with s = x - x0 + u, and in the last field Σ_j ω_ij. */
  private void pull(Zone zone) {
    PassBuilder pass = zone.pass;
    int dimension = zone.dimension;
    Tensor position = work.position(zone);
    Tensor first = zone.gather(work.mixture.initialPosition);
    Tensor shift = zone.gather(work.shift);
    Tensor s = pass.map(at -> at.get(position).minus(at.get(first)).plus(at.get(shift)));
    List<Tensor> pulls = new ArrayList<>();
    List<Tensor> weights = new ArrayList<>();
    for (int axis = 0; axis < dimension; axis++) {
      int along = axis;
      Tensor links = linkWeights(pass, first, along);
      pulls.add(
          pass.mapLines(
                  along,
                  at -> {
                    Expr[] line = at.line(s, along);
                    return List.<Expr[]>of(
                        overLinks(at.line(links, along), (i, j) -> line[j].minus(line[i])));
                  })
              .getFirst());
      weights.add(
          pass.mapLines(
                  along,
                  at -> List.<Expr[]>of(overLinks(at.line(links, along), (_, _) -> Expr.ONE)))
              .getFirst());
    }
    Tensor terms = work.terms(zone);
    pass.set(terms.part(Tensor.FIELD, 0, dimension), at -> Zone.sum(at, pulls));
    pass.set(terms.field(dimension), at -> Zone.sum(at, weights));
  }

  private static Tensor linkWeights(PassBuilder pass, Tensor first, int axis) {
    int links = first.size(axis) - 1;
    return pass.map(
        at -> {
          Expr[] from = at.fields(first.part(axis, 0, links));
          Expr[] to = at.fields(first.part(axis, 1, links));
          Expr[] link = Expr.vector(from.length, c -> to[c].minus(from[c]));
          return Expr.ONE.over(Expr.dot(link, link).sqrt());
        });
  }

  /** For each node i of a line, Σ_j ω_ij term(i, j). */
  private static Expr[] overLinks(Expr[] weights, BiFunction<Integer, Integer, Expr> term) {
    return Expr.vector(
        weights.length + 1,
        i ->
            (i > 0 ? weights[i - 1].times(term.apply(i, i - 1)) : Expr.ZERO)
                .plus(i < weights.length ? weights[i].times(term.apply(i, i + 1)) : Expr.ZERO));
  }
}
