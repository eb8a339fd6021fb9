package rankine.hydro.remap;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import rankine.device.expr.Expr;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;

/**
 * Lets each material creep up the gradient of its own fraction, with its mass and energy, which
 * undoes the spreading of an interface. A zone's creep is b_l = 0.1 (Σ Σ_a |U_a|) d_l / (|d_l| +
 * 1e-4), for the mean reference gradient d_l of the fraction. It is kept as the field Σ_a b_a (2
 * ξ_a - 1), whose mean over a face is its outward component, so neighbours read it as a trace.
 */
final class Sharpening {
  private static final double SPEED = 0.1;
  private static final double FLAT = 1e-4;

  /**
   * Along an axis the creep takes at most so many times that axis's own speed. Across the motion
   * nothing spreads, and creep there would break a slope into steps.
   */
  private static final double SIDEWAYS = 4;

  private final Workspace work;
  private final FieldLayout layout;

  Sharpening(Workspace work) {
    this.work = work;
    layout = work.layout;
  }

  /** Writes the creep of these fields' fractions beside them. */
  void aim(Zone zone, Tensor fields) {
    PassBuilder pass = zone.pass;
    Tensor fractions = layout.of(FieldLayout.FRACTION, fields);
    List<Tensor> means =
        IntStream.range(0, zone.dimension)
            .mapToObj(axis -> zone.faceMeans(fractions.ends(axis), axis))
            .toList();
    Tensor speed = pass.array(work.speeds, zone.whole(zone.dimension));
    List<Tensor> creep =
        pass.mapLines(
            Tensor.FIELD,
            at -> {
              Expr[] slope = Expr.vector(zone.dimension, a -> rise(at, means.get(a), a));
              Expr scale = Expr.ONE.over(Expr.dot(slope, slope).sqrt().plus(FLAT));
              Expr[] along = at.fields(speed);
              return IntStream.range(0, slope.length)
                  .mapToObj(
                      a ->
                          new Expr[] {
                            slope[a]
                                .times(scale)
                                .times(Expr.sum(along).min(along[a].times(SIDEWAYS)).times(SPEED))
                          })
                  .toList();
            });
    int degree = zone.shape.localValues().columns() - 1;
    double[] line =
        IntStream.rangeClosed(0, degree).mapToDouble(i -> 2.0 * i / degree - 1).toArray();
    List<Tensor> places = new ArrayList<>();
    for (int axis = 0; axis < zone.dimension; axis++) {
      int[] shape = zone.whole(1);
      shape[axis] = line.length;
      places.add(pass.constant(line, shape));
    }
    pass.set(
        layout.of(FieldLayout.CREEP, fields),
        at ->
            Expr.sum(
                Expr.vector(
                    zone.dimension, a -> at.get(creep.get(a)).times(at.get(places.get(a))))));
  }

  /** From the first item along an axis to the last. */
  private static Expr rise(Iteration at, Tensor tensor, int axis) {
    Expr[] ends = at.line(tensor.ends(axis), axis);
    return ends[1].minus(ends[0]);
  }

  /** Hands one material's fields the creep of a stage. */
  final class Creep {
    private final Zone zone;

    private final Tensor fractions;
    private final Tensor creeps;
    private final Tensor length;
    private final Tensor chosen;

    /** For the material that is chosen at each run, and the stage's β Δτ. */
    Creep(Zone zone, IntSupplier material, Tensor length) {
      this.zone = zone;

      this.length = length;
      Tensor fields = layout.view(zone, () -> work.current).coefficients();
      fractions = layout.of(FieldLayout.FRACTION, fields);
      creeps = layout.of(FieldLayout.CREEP, fields);
      chosen = zone.pass.scalar(material::getAsInt);
    }

    /** The chosen material's entry. */
    private Expr own(Iteration at, Expr[] byMaterial) {
      Expr own = byMaterial[0];
      for (int l = 1; l < byMaterial.length; l++) {
        own = Expr.ifLess(at.get(chosen), Expr.of(l), own, byMaterial[l]);
      }
      return own;
    }

    /** U_l = U - (V / Σ V) (b_l - Σ_j α_j b_j), with a field for each axis. */
    Tensor inside(Tensor swept) {
      PassBuilder pass = zone.pass;
      Tensor corner = creeps.part(0, 0, 1).part(1, 0, 1).part(2, 0, 1);
      int last = creeps.size(0) - 1;
      Tensor[] along = {
        creeps.part(1, 0, 1).part(2, 0, 1),
        creeps.part(0, 0, 1).part(2, 0, 1),
        creeps.part(0, 0, 1).part(1, 0, 1)
      };
      // Σ_j α_j (b_j - b_l) is a polynomial, so it is formed before it is evaluated.
      Tensor relative =
          pass.mapFields(
              at ->
                  Expr.vector(
                      zone.dimension,
                      a -> {
                        Expr[] low = at.fields(corner);
                        Expr[] high = at.fields(along[a].part(a, last, 1));
                        Expr[] twice = Expr.vector(low.length, l -> high[l].minus(low[l]));
                        return Expr.dot(at.fields(fractions), twice).minus(own(at, twice));
                      }));
      Tensor atPoints = zone.evaluate(relative);
      Tensor volumes = pass.array(work.volumes, zone.points(1));
      Tensor volume = pass.sum(work.limiter(zone).volumes());
      Tensor scale = pass.map(at -> at.get(length).times(0.5).over(at.get(volume)));
      return pass.map(
          at -> at.get(atPoints).times(at.get(volumes)).fma(at.get(scale), at.get(swept)));
    }

    /**
     * The volumes that the material enters and leaves by at the faces across an axis, as two
     * fields: Σ_j α_j max(z_j - z_l, 0) and Σ_j α_j' max(z_l - z_j, 0), for the mean z of both
     * zones' creep.
     */
    Tensor onFaces(int axis) {
      PassBuilder pass = zone.pass;
      int count = layout.materials();
      Tensor theirs =
          work.neighbours.traces(
              zone, axis, () -> work.current, () -> FieldLayout.FRACTION * count, 2 * count, 1);
      Tensor outward =
          zone.faceMeans(
              pass.map(
                  at ->
                      at.get(creeps.ends(axis))
                          .minus(at.get(theirs.part(Tensor.FIELD, count, count)))
                          .times(at.get(length).times(0.5))),
              axis);
      Tensor both =
          pass.mapFields(
              at -> {
                Expr[] z = at.fields(outward);
                Expr own = own(at, z);
                return new Expr[] {
                  Expr.dot(
                      at.fields(fractions.ends(axis)),
                      Expr.vector(count, j -> z[j].minus(own).max(Expr.ZERO))),
                  Expr.dot(
                      at.fields(theirs.part(Tensor.FIELD, 0, count)),
                      Expr.vector(count, j -> own.minus(z[j]).max(Expr.ZERO)))
                };
              });
      Tensor atPoints = zone.apply(zone.bases.bernstein(), both, axis);
      Tensor weights = zone.weights(axis);
      return pass.map(at -> at.get(atPoints).times(at.get(weights)));
    }
  }
}
