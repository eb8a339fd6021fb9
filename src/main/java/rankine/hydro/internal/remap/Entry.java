package rankine.hydro.internal.remap;

import java.util.function.Function;
import rankine.device.expr.Expr;
import rankine.hydro.internal.remap.pass.PassBuilder;
import rankine.hydro.internal.remap.pass.Tensor;
import rankine.hydro.internal.remap.pass.Trip;

/** From the Lagrangian state, whose densities live at the points, to the remap's fields. */
final class Entry {
  private final Workspace work;
  private final FieldLayout layout;
  private final FieldSolver solver;
  private final Runnable measure;
  private final Runnable pose;
  private final Runnable admit;

  Entry(Workspace work, FieldSolver solver) {
    this.work = work;
    this.solver = solver;
    layout = work.layout;
    measure = work.passes.add("measure", this::measure);
    pose = work.passes.add("enter", this::pose);
    admit = work.passes.add("admit", this::admit);
  }

  /** Fills the current fields, V and K. */
  void run() {
    measure.run();
    pose.run();
    solver.project();
    admit.run();
  }

  private void measure(Zone zone) {
    Zone.Slopes mesh = zone.slopes(work.position(zone), Zone.INSIDE, work.hasRadius());
    Tensor weights = zone.weights(Zone.INSIDE);
    Tensor volume =
        zone.pass.map(trip -> work.motion(trip, mesh).volume().times(trip.get(weights)));
    zone.pass.copy(volume, zone.pass.array(work.volumes, zone.points(1)));
    work.weighCoefficients(zone, volume);
  }

  /** Σ m_lq ψ with the old densities' shares, and Σ (m_q (e + δ) - V Π) ψ. */
  private void pose(Zone zone) {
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
    Function<Trip, Expr> internal =
        trip -> trip.get(masses).times(trip.get(energy).plus(trip.get(offsets)));
    if (!layout.isMixed()) {
      pass.copy(
          zone.test(pass.mapFields(trip -> new Expr[] {trip.get(masses), internal.apply(trip)})),
          raw);
      return;
    }
    Tensor fractions = pass.array(mixture.fractions(), zone.locals(layout.materials()));
    Tensor rest = zone.evaluate(pass.map(trip -> layout.restEnergy(trip, fractions)));
    Tensor volumes = pass.array(work.volumes, zone.points(1));
    pass.copy(
        zone.test(
            pass.map(trip -> internal.apply(trip).minus(trip.get(volumes).times(trip.get(rest))))),
        layout.energy(raw));
    Tensor parts = zone.evaluate(pass.array(mixture.densities(), zone.locals(layout.materials())));
    Tensor scale = pass.map(trip -> trip.get(masses).over(Zone.sum(trip.fields(parts))));
    pass.copy(
        zone.test(pass.map(trip -> trip.get(parts).times(trip.get(scale)))), layout.densities(raw));
  }

  /** A density stays above half of what its least old coefficient has become with the volume. */
  private void admit(Zone zone) {
    PassBuilder pass = zone.pass;
    Mixture mixture = work.mixture;
    Limiter limiter = work.limiter(zone);
    Tensor raw = layout.view(zone, () -> work.raw).coefficients();
    FieldLayout.View fields = layout.view(zone, () -> work.current);
    Tensor oldLeast =
        pass.fold(pass.array(mixture.densities(), zone.locals(layout.materials())), Expr::min);
    Tensor oldVolume = pass.array(mixture.volumes(), zone.whole(1));
    Tensor volume = pass.sum(limiter.volumes());
    Tensor least =
        pass.map(
            trip ->
                trip.get(oldLeast)
                    .max(Expr.ZERO)
                    .times(trip.get(oldVolume).over(trip.get(volume)).times(0.5)));
    Tensor unbounded = pass.constant(new double[] {Double.MAX_VALUE}, zone.whole(1));
    pass.copy(
        limiter.limit(layout.densities(raw), least, unbounded),
        layout.densities(fields.coefficients()));
    pass.copy(layout.energy(raw), layout.energy(fields.coefficients()));
    if (layout.isMixed()) {
      pass.copy(
          pass.array(mixture.fractions(), zone.locals(layout.materials())),
          layout.fractions(fields.coefficients()));
    }
    layout.noteBounds(zone, fields);
  }
}
