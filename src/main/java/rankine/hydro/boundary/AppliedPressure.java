package rankine.hydro.boundary;

import java.util.Arrays;
import rankine.device.expr.Expr;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.pass.Maps;
import rankine.fem.pass.RowPasses;
import rankine.fem.pass.RowSums;
import rankine.linalg.Vector;

/** The force -∫ p φ n dS of one condition's pressure, on the boundary as it moves. */
final class AppliedPressure implements AutoCloseable {
  final FormulaFaults faults;
  final WorkMeter work;

  private final RowSums sums;
  private final Vector force;
  private final Runnable integrate;
  private final Runnable add;
  private final Runnable count;

  /** Whether the condition has any. */
  static boolean acts(BoundaryCondition condition, int dimension) {
    Expr[] any = Expr.vector(dimension, Expr::input);
    return !condition.pressure(new BoundaryCondition.Point(any, any, any, any[0])).is(0);
  }

  /** Collective. */
  AppliedPressure(Faces boundary, BoundaryCondition condition, Stage stage) {
    int dimension = boundary.dimension();
    FacePasses faces = new FacePasses(boundary, boundary.where(condition::equals));
    RowPasses rows =
        new RowPasses(
            boundary.machine(),
            boundary.spaces(),
            faces.faces.stream().flatMapToInt(face -> Arrays.stream(face.rows())));
    sums =
        new RowSums(
            faces.passes,
            faces.nodes(),
            dimension,
            faces.places(face -> rows.places(faces.faces.get(face).rows())),
            rows.rows.length,
            rows.shared);
    force = rows.compact(dimension);
    faults =
        new FormulaFaults(
            faces.passes, Maps.rows(faces.rule.values(), 1), dimension, condition.drives());
    work = new WorkMeter(rows.passes, rows::share);
    integrate = faces.passes.add("pressure", pass -> integrate(pass, faces, condition, stage));
    add =
        rows.passes.add(
            "press",
            pass -> {
              Tensor before = pass.gather(rows.of(() -> stage.result), RowPasses.fields(dimension));
              Tensor own = rows.gather(pass, force);
              Tensor free =
                  rows.mask(pass, boundary.spaces().restriction().forceFixed(), dimension);
              Tensor after = pass.scatter(rows.of(() -> stage.result), RowPasses.fields(dimension));
              pass.each(at -> at.set(after, at.get(own).fma(at.get(free), at.get(before))));
            });
    count =
        rows.passes.add(
            "pressure-work",
            pass -> {
              Tensor velocity =
                  pass.gather(rows.of(() -> stage.velocity), RowPasses.fields(dimension));
              Tensor own = rows.gather(pass, force);
              work.add(pass, stage, pass.map(at -> Expr.dot(at.fields(velocity), at.fields(own))));
            });
    faces.passes.await();
    rows.passes.await();
  }

  private void integrate(
      PassBuilder pass, FacePasses faces, BoundaryCondition condition, Stage stage) {
    Tensor position = faces.gather(pass, () -> stage.position);
    Tensor velocity =
        Maps.apply(pass, faces.rule.values(), faces.gather(pass, () -> stage.velocity));
    Tensor places = Maps.apply(pass, faces.rule.values(), position);
    Tensor normals = faces.normals(pass, faces.rule.gradients(), position);
    Tensor time = pass.scalar(stage::time);
    Tensor given =
        pass.map(
            at ->
                condition.pressure(
                    new BoundaryCondition.Point(
                        at.fields(places),
                        at.fields(velocity),
                        NormalFrame.unit(at.fields(normals)),
                        at.get(time))));
    Tensor pressure = faults.in(pass).finite(given, places, time);
    pass.copy(
        faces.integrate(pass, places, normals, at -> at.get(pressure).negate()),
        sums.terms(pass, faces.atNodes(1)));
  }

  /** Adds it to the stage's force. Collective. */
  void apply() {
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
