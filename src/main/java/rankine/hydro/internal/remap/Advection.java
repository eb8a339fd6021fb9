package rankine.hydro.internal.remap;

import java.util.ArrayList;
import java.util.List;
import rankine.device.expr.Expr;
import rankine.hydro.internal.remap.pass.PassBuilder;
import rankine.hydro.internal.remap.pass.Tensor;

/** Advects the fields through one stage, and limits them. */
final class Advection {
  private final Workspace work;
  private final FieldLayout layout;
  private final Sweeps sweeps;
  private final FieldSolver solver;
  private final Runnable advect;
  private final Runnable limit;

  Advection(Workspace work, Sweeps sweeps, FieldSolver solver) {
    this.work = work;
    this.sweeps = sweeps;
    this.solver = solver;
    layout = work.layout;
    advect = work.passes.add("advect", this::advect);
    limit = work.passes.add("limit", this::limit);
  }

  /** Fills the raw fields and the next ones. The ghosts must be there. */
  void run() {
    solver.addChanges(advect);
    limit.run();
  }

  /**
   * M(V⁺) (Y⁺ - Y) = Σ (η V° (Y° - Y) - β Δτ V' Y) ψ + β Δτ (Σ_face S Ŷ ψ - Σ Y U·∇ξ ψ), so the
   * solve's error is relative to the change.
   */
  private void advect(Zone zone) {
    PassBuilder pass = zone.pass;
    Tensor own = layout.one(zone, () -> work.current, solver::field);
    Tensor start = layout.one(zone, () -> work.start, solver::field);
    Tensor eta = sweeps.startShare(zone);
    Tensor atPoints =
        zone.evaluate(
            pass.mapFields(
                trip ->
                    new Expr[] {
                      trip.get(own).negate(),
                      trip.get(start).minus(trip.get(own)).times(trip.get(eta))
                    }));
    Tensor swept = sweeps.inside(zone);
    Tensor growths = pass.array(sweeps.growths, zone.points(1));
    Tensor startVolumes = pass.array(sweeps.startVolumes, zone.points(1));
    Tensor terms =
        pass.mapFields(
            trip -> {
              Expr[] y = trip.fields(atPoints);
              Expr value = y[0].fma(trip.get(growths), y[1].times(trip.get(startVolumes)));
              return Zone.vector(
                  zone.dimension + 1,
                  a -> a < zone.dimension ? y[0].times(trip.get(swept.field(a))) : value);
            });
    List<Tensor> parts = new ArrayList<>(List.of(zone.testWithSlopes(terms)));
    List<Tensor> faces = sweeps.onFaces(zone);
    for (int axis = 0; axis < zone.dimension; axis++) {
      Tensor traces = work.neighbours.traces(zone, axis, () -> work.current, solver::field, 1);
      parts.add(zone.testFaces(Sweeps.flux(zone, axis, faces.get(axis), own, traces), axis));
    }
    solver.pose(zone, pass.map(trip -> Zone.sum(trip, parts)));
  }

  private void limit(Zone zone) {
    PassBuilder pass = zone.pass;
    Limiter limiter = work.limiter(zone);
    Tensor least = work.neighbours.bound(zone, () -> work.current, false);
    Tensor greatest = work.neighbours.bound(zone, () -> work.current, true);
    Tensor raw = layout.view(zone, () -> work.raw).coefficients();
    FieldLayout.View next = layout.view(zone, () -> work.next);
    if (layout.isMixed()) {
      limitMixture(limiter, raw, least, greatest, next.coefficients());
    } else {
      pass.copy(limiter.limit(raw, least, greatest), next.coefficients());
    }
    layout.noteBounds(zone, next);
  }

  /** W follows what limiting does to Γ, and is limited as a pressure, which keeps that uniform. */
  private void limitMixture(
      Limiter limiter, Tensor raw, Tensor least, Tensor greatest, Tensor result) {
    PassBuilder pass = limiter.pass();
    int count = layout.energyField();
    Tensor limited =
        limiter.limit(
            raw.part(Tensor.FIELD, 0, count),
            least.part(Tensor.FIELD, 0, count),
            greatest.part(Tensor.FIELD, 0, count));
    Tensor fractions = summingToOne(limiter, layout.fractions(limited));
    Tensor softness = pass.map(trip -> layout.softness(trip, fractions));
    Tensor pressure = limiter.mean(layout.energy(raw), trip -> trip.get(softness));
    Tensor energy =
        pass.map(
            trip ->
                trip.get(softness)
                    .minus(layout.softness(trip, layout.fractions(raw)))
                    .fma(trip.get(pressure), trip.get(layout.energy(raw))));
    pass.copy(
        limiter.limit(
            energy, layout.energy(least), layout.energy(greatest), trip -> trip.get(softness)),
        layout.energy(result));
    pass.copy(fractions, layout.fractions(result));
    pass.copy(layout.densities(limited), layout.densities(result));
  }

  /** α_li ← (α_li + r_l (T - T_i)) / T, with T_i = Σ_l α_li, its maximum T and the means r_l. */
  private static Tensor summingToOne(Limiter limiter, Tensor fractions) {
    PassBuilder pass = limiter.pass();
    Tensor sums = pass.map(trip -> Zone.sum(trip.fields(fractions)));
    Tensor most = pass.fold(sums, Expr::max);
    Tensor means = limiter.mean(fractions, _ -> Expr.ONE);
    return pass.map(
        trip ->
            trip.get(means)
                .fma(trip.get(most).minus(trip.get(sums)), trip.get(fractions))
                .over(trip.get(most)));
  }
}
