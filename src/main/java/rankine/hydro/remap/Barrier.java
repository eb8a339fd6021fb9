package rankine.hydro.remap;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.kernel.LineMatrix;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;

/**
 * Keeps the smoothing from crushing zones, as a smooth displacement does where the flow meets an
 * obstacle. A point whose ratio r = det J / det J0 has fallen below an onset t gets the pressure (t
 * / r - 1)², which pushes the zone's nodes apart.
 */
final class Barrier {
  /** t, as a share of the mesh's greatest r if that is below 1. A strong shock in air has 1/6. */
  private static final double ONSET = 0.15;

  /** Against the links, whose pull then balances the pressure near r = t / 2. */
  private static final double STRENGTH = 4;

  /** The diagonal is raised by this factor, which keeps the sweeps stable. */
  private static final double DAMPING = 2;

  /** A sweep that folds a point meets the pressure of this share of t. */
  private static final double DEEPEST = 1e-2;

  private final Workspace work;
  private final DoubleArray greatestRatios;
  private final DoubleArray greatestInverses;
  private final Runnable survey;
  private final Runnable press;
  private double onset;

  Barrier(Workspace work) {
    this.work = work;
    greatestRatios = work.passes.array(1);
    greatestInverses = work.passes.array(1);
    survey = work.add("survey", this::survey);
    press = work.add("press", this::press);
  }

  /** Sets t for the present mesh, and returns whether any point is near it. Collective. */
  boolean prepare() {
    survey.run();
    onset = ONSET * Math.min(1, work.largest(greatestRatios));
    return 2 * onset * work.largest(greatestInverses) > 1;
  }

  /** Adds the forces on the mesh x + u to the node sums' terms, and last their diagonal. */
  void press() {
    press.run();
  }

  private void survey(Zone zone) {
    PassBuilder pass = zone.pass;
    Tensor first = work.firstDeterminants(zone);
    Function<Iteration, Motion> mesh = zone.planarMesh(work.position(zone));
    Tensor both =
        pass.mapFields(
            at -> {
              Expr ratio = mesh.apply(at).determinant().over(at.get(first)).abs();
              return new Expr[] {ratio, Expr.ONE.over(ratio)};
            });
    Tensor greatest = pass.fold(both, Expr::max);
    pass.copy(greatest.field(0), pass.array(greatestRatios, zone.whole(1)));
    pass.copy(greatest.field(1), pass.array(greatestInverses, zone.whole(1)));
  }

  /** Σ w ℓ p Aᵀ ∇ξ φ / det J0, where the zone's first size ℓ gives it the scale of the links. */
  private void press(Zone zone) {
    PassBuilder pass = zone.pass;
    int dimension = zone.dimension;
    double strength = STRENGTH * Math.pow(work.spaces.orders().kinematic(), dimension - 1);
    Tensor weights = zone.weights(Zone.INSIDE);
    Function<Iteration, Motion> initial =
        zone.planarMesh(zone.gather(work.mixture.initialPosition));
    Tensor first =
        pass.mapFields(
            at -> {
              Motion motion = initial.apply(at);
              Expr[] all =
                  Arrays.stream(motion.tangents()).flatMap(Arrays::stream).toArray(Expr[]::new);
              Expr size = Expr.dot(all, all).times(1.0 / dimension).sqrt();
              return new Expr[] {
                motion.determinant(),
                size.times(at.get(weights)).times(strength).over(motion.determinant())
              };
            });
    Tensor position = work.position(zone);
    Tensor shift = zone.gather(work.shift);
    Function<Iteration, Motion> mesh =
        zone.planarMesh(pass.map(at -> at.get(position).plus(at.get(shift))));
    Tensor threshold = pass.scalar(() -> onset);
    Tensor byAxis =
        pass.mapFields(
            at -> {
              Motion motion = mesh.apply(at);
              Expr critical = at.get(threshold).times(at.get(first.field(0)));
              Expr determinant = motion.determinant().max(critical.times(DEEPEST));
              Expr squeeze = critical.over(determinant);
              Expr excess = squeeze.plus(-1).max(Expr.ZERO);
              Expr common = excess.times(at.get(first.field(1)));
              Expr stiffness = common.times(squeeze).over(determinant).times(2 * DAMPING);
              return Expr.vector(
                  dimension * (dimension + 1),
                  k -> {
                    Expr[] normal = motion.normal(k / (dimension + 1));
                    int c = k % (dimension + 1);
                    return c < dimension
                        ? normal[c].times(common.times(excess))
                        : Expr.dot(normal, normal).times(stiffness);
                  });
            });
    addToNodes(zone, byAxis);
  }

  /** Each axis has a force, tested with ∂φ/∂ξ_a, and a stiffness, tested with its square. */
  private void addToNodes(Zone zone, Tensor byAxis) {
    int dimension = zone.dimension;
    Tensor terms = work.terms(zone);
    List<Tensor> forces = new ArrayList<>(List.of(terms.part(Tensor.FIELD, 0, dimension)));
    List<Tensor> diagonals = new ArrayList<>(List.of(terms.field(dimension)));
    for (int a = 0; a < dimension; a++) {
      Tensor force = byAxis.part(Tensor.FIELD, a * (dimension + 1), dimension);
      Tensor diagonal = byAxis.field(a * (dimension + 1) + dimension);
      for (int axis = dimension - 1; axis >= 0; axis--) {
        LineMatrix test = (axis == a ? zone.shape.derivatives() : zone.shape.values()).transposed();
        force = zone.along(axis, test, force);
        diagonal = zone.along(axis, test.squared(), diagonal);
      }
      forces.add(force);
      diagonals.add(diagonal);
    }
    zone.pass.set(forces.getFirst(), at -> Zone.sum(at, forces));
    zone.pass.set(diagonals.getFirst(), at -> Zone.sum(at, diagonals));
  }
}
