package rankine.hydro.boundary;

import java.util.List;
import java.util.function.Function;
import rankine.device.expr.Expr;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.pass.Maps;
import rankine.fem.pass.Meter;
import rankine.fem.pass.RowPasses;
import rankine.fem.pass.RowSums;
import rankine.fem.space.BoundaryFace;
import rankine.linalg.Vector;
import rankine.physics.formula.Profile;

/** The force -∫ p φ n dS of a pressure, on the boundary as it moves. */
final class AppliedPressure implements AutoCloseable {
  final FormulaFaults faults;
  final Meter work;

  private final Runnable prepare;
  private final RowSums sums;
  private final Vector force;
  private final Runnable integrate;
  private final Runnable add;
  private final Runnable count;

  /** The pressure on some faces. */
  @FunctionalInterface
  interface Load {
    /** At the faces' points, each of which stands for that area. */
    Tensor pressure(
        PassBuilder pass,
        FacePasses faces,
        Function<Iteration, BoundaryCondition.Point> point,
        Tensor areas);
  }

  /** That of one condition. Collective. */
  static AppliedPressure of(Faces boundary, BoundaryCondition condition, Stage stage) {
    Load load = (pass, _, point, _) -> pass.map(at -> condition.pressure(point.apply(at)));
    return new AppliedPressure(
        boundary,
        new FacePasses(boundary, boundary.where(condition::equals)),
        (pass, faces, faults) -> terms(pass, faces, faults, load, stage),
        () -> {},
        condition.drives(),
        stage);
  }

  /** Whether the condition has any. */
  static boolean acts(BoundaryCondition condition, int dimension) {
    Expr[] any = Expr.vector(dimension, Expr::input);
    return !condition.pressure(new BoundaryCondition.Point(any, any, any, any[0])).is(0);
  }

  /** Any force on some faces, which gives its terms at their nodes. */
  @FunctionalInterface
  interface Terms {
    Tensor of(PassBuilder pass, FacePasses faces, FormulaFaults faults);
  }

  /**
   * The preparation runs before the force at each stage. A value that is not finite is blamed on
   * one of the drives. Collective.
   */
  AppliedPressure(
      Faces boundary,
      FacePasses faces,
      Terms terms,
      Runnable prepare,
      List<Profile> drives,
      Stage stage) {
    this.prepare = prepare;
    int dimension = boundary.dimension();
    RowPasses rows =
        new RowPasses(boundary.machine(), boundary.spaces(), BoundaryFace.rows(faces.faces));
    sums =
        new RowSums(
            faces.passes,
            faces.nodes(),
            dimension,
            faces.places(face -> rows.places(faces.faces.get(face).rows())),
            rows.rows.length,
            rows.shared);
    force = rows.compact(dimension);
    faults = new FormulaFaults(faces.passes, Maps.rows(faces.rule.values(), 1), dimension, drives);
    work = new Meter(rows.passes, rows::share);
    integrate =
        faces.passes.add(
            "pressure",
            pass -> pass.copy(terms.of(pass, faces, faults), sums.terms(pass, faces.atNodes(1))));
    add =
        rows.passes.add(
            "press",
            pass -> {
              Tensor before = rows.gatherWhole(pass, () -> stage.result);
              Tensor own = rows.gather(pass, force);
              Tensor free = rows.mask(pass, boundary.spaces().restriction().forceFixed());
              Tensor after = rows.scatterWhole(pass, () -> stage.result);
              pass.set(after, at -> at.get(own).fma(at.get(free), at.get(before)));
            });
    count =
        rows.passes.add(
            "pressure-work",
            pass -> {
              Tensor velocity = rows.gatherWhole(pass, () -> stage.velocity);
              Tensor own = rows.gather(pass, force);
              work.integrate(
                  pass,
                  () -> stage.duration,
                  pass.map(at -> Expr.dot(at.fields(velocity), at.fields(own))));
            });
    faces.passes.await();
    rows.passes.await();
  }

  /** The {@link Terms} of a pressure. */
  static Tensor terms(
      PassBuilder pass, FacePasses faces, FormulaFaults faults, Load load, Stage stage) {
    Tensor position = faces.gather(pass, () -> stage.position);
    Tensor velocity =
        Maps.apply(pass, faces.rule.values(), faces.gather(pass, () -> stage.velocity));
    Tensor places = Maps.apply(pass, faces.rule.values(), position);
    Tensor normals = faces.normals(pass, faces.rule.gradients(), position);
    Tensor time = pass.scalar(stage::time);
    Tensor given =
        load.pressure(
            pass,
            faces,
            at ->
                new BoundaryCondition.Point(
                    at.fields(places),
                    at.fields(velocity),
                    NormalFrame.unit(at.fields(normals)),
                    at.get(time)),
            faces.areas(pass, places, normals));
    Tensor pressure = faults.in(pass).finite(given, places, time);
    return faces.integrate(pass, places, normals, at -> at.get(pressure).negate());
  }

  /** Adds it to the stage's force. Collective. */
  void apply() {
    prepare.run();
    integrate.run();
    sums.sum(0, null, force);
    add.run();
  }

  void countWork() {
    count.run();
  }

  @Override
  public void close() {
    sums.close();
  }
}
