package rankine.hydro.remap;

import java.util.function.Function;
import rankine.device.expr.Expr;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;

/** From the Lagrangian state, whose densities live at the points, to the remap's fields. */
final class Projection {
  private final Workspace work;
  private final FieldLayout layout;
  private final FieldSolver solver;
  private final Runnable measure;
  private final Runnable assemble;
  private final Runnable limit;

  Projection(Workspace work, FieldSolver solver) {
    this.work = work;
    this.solver = solver;
    layout = work.layout;
    measure = work.add("measure", this::measure);
    assemble = work.add("enter", this::assemble);
    limit = work.add("limit", this::limit);
  }

  /** Fills the current fields, V and K. */
  void run() {
    measure.run();
    assemble.run();
    solver.project();
    limit.run();
  }

  private void measure(Zone zone) {
    Zone.Gradients mesh = zone.gradients(work.position(zone), Zone.INSIDE, work.hasRadius());
    Tensor weights = zone.weights(Zone.INSIDE);
    Tensor volume = zone.pass.map(at -> work.motion(at, mesh).volume().times(at.get(weights)));
    zone.pass.copy(volume, zone.pass.array(work.volumes, zone.points(1)));
    work.weighCoefficients(zone, volume);
  }

  /** Σ m_lq ψ with the old densities' shares, and Σ (m_q (e + δ) - V Π) ψ. */
  private void assemble(Zone zone) {
    PassBuilder pass = zone.pass;
    Mixture mixture = work.mixture;
    Tensor masses = pass.array(mixture.masses(), zone.points(1));
    pass.copy(
        Workspace.kineticEnergy(zone, masses, work.velocity(zone)),
        pass.array(work.kinetic, zone.whole(1)));
    Tensor raw = layout.view(zone, () -> work.raw).coefficients();
    Tensor energy =
        zone.apply(zone.shape.localValues(), zone.unknowns(() -> work.state().energy()));
    Tensor offsets = pass.array(mixture.offsets(), zone.points(1));
    Function<Iteration, Expr> internal =
        at -> at.get(masses).times(at.get(energy).plus(at.get(offsets)));
    if (!layout.isMixed()) {
      pass.copy(
          zone.test(pass.mapFields(at -> new Expr[] {at.get(masses), internal.apply(at)})), raw);
      return;
    }
    Tensor fractions = pass.array(mixture.fractions(), zone.l2Dofs(layout.materials()));
    Tensor rest = zone.evaluate(pass.map(at -> layout.restEnergy(at, fractions)));
    Tensor volumes = pass.array(work.volumes, zone.points(1));
    pass.copy(
        zone.test(pass.map(at -> internal.apply(at).minus(at.get(volumes).times(at.get(rest))))),
        layout.energy(raw));
    Tensor parts = zone.evaluate(pass.array(mixture.densities(), zone.l2Dofs(layout.materials())));
    Tensor scale = pass.map(at -> at.get(masses).over(Zone.sum(at.fields(parts))));
    pass.copy(zone.test(pass.map(at -> at.get(parts).times(at.get(scale)))), layout.densities(raw));
  }

  /** A density stays above half of what its least old coefficient has become with the volume. */
  private void limit(Zone zone) {
    PassBuilder pass = zone.pass;
    Mixture mixture = work.mixture;
    Limiter limiter = work.limiter(zone);
    Tensor raw = layout.view(zone, () -> work.raw).coefficients();
    FieldLayout.View fields = layout.view(zone, () -> work.current);
    Tensor oldLeast =
        pass.fold(pass.array(mixture.densities(), zone.l2Dofs(layout.materials())), Expr::min);
    Tensor oldVolume = pass.array(mixture.volumes(), zone.whole(1));
    Tensor volume = pass.sum(limiter.volumes());
    Tensor least =
        pass.map(
            at ->
                at.get(oldLeast)
                    .max(Expr.ZERO)
                    .times(at.get(oldVolume).over(at.get(volume)).times(0.5)));
    Tensor unbounded = pass.constant(new double[] {Double.MAX_VALUE}, zone.whole(1));
    pass.copy(
        limiter.limit(layout.densities(raw), least, unbounded),
        layout.densities(fields.coefficients()));
    pass.copy(layout.energy(raw), layout.energy(fields.coefficients()));
    if (layout.isMixed()) {
      pass.copy(
          pass.array(mixture.fractions(), zone.l2Dofs(layout.materials())),
          layout.fractions(fields.coefficients()));
    }
    layout.noteBounds(zone, fields);
  }
}
