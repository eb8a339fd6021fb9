package rankine.hydro.remap;

import java.util.ArrayList;
import java.util.List;
import rankine.device.expr.Expr;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;

/** Advects the fields through one stage, and limits them. */
final class Advection {
  private final Workspace work;
  private final FieldLayout layout;
  private final SweptVolumes sweeps;
  private final FieldSolver solver;
  private final Runnable advect;
  private final Runnable limit;

  Advection(Workspace work, SweptVolumes sweeps, FieldSolver solver) {
    this.work = work;
    this.sweeps = sweeps;
    this.solver = solver;
    layout = work.layout;
    advect = work.add("advect", this::advect);
    limit = work.add("limit", this::limit);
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
                at ->
                    new Expr[] {
                      at.get(own).negate(), at.get(start).minus(at.get(own)).times(at.get(eta))
                    }));
    Tensor swept = sweeps.inside(zone);
    Tensor growths = pass.array(sweeps.growths, zone.points(1));
    Tensor startVolumes = pass.array(sweeps.startVolumes, zone.points(1));
    Tensor terms =
        pass.mapFields(
            at -> {
              Expr[] y = at.fields(atPoints);
              Expr value = y[0].fma(at.get(growths), y[1].times(at.get(startVolumes)));
              return Expr.vector(
                  zone.dimension + 1,
                  a -> a < zone.dimension ? y[0].times(at.get(swept.field(a))) : value);
            });
    List<Tensor> parts = new ArrayList<>(List.of(zone.testWithGradients(terms)));
    List<Tensor> faces = sweeps.onFaces(zone);
    for (int axis = 0; axis < zone.dimension; axis++) {
      Tensor traces = work.neighbours.traces(zone, axis, () -> work.current, solver::field, 1);
      parts.add(zone.testFaces(SweptVolumes.flux(zone, axis, faces.get(axis), own, traces), axis));
    }
    solver.assemble(zone, pass.map(at -> Zone.sum(at, parts)));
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
    Tensor softness = pass.map(at -> layout.softness(at, fractions));
    Tensor pressure = limiter.mean(layout.energy(raw), at -> at.get(softness));
    Tensor energy =
        pass.map(
            at ->
                at.get(softness)
                    .minus(layout.softness(at, layout.fractions(raw)))
                    .fma(at.get(pressure), at.get(layout.energy(raw))));
    pass.copy(
        limiter.limit(
            energy, layout.energy(least), layout.energy(greatest), at -> at.get(softness)),
        layout.energy(result));
    pass.copy(fractions, layout.fractions(result));
    pass.copy(layout.densities(limited), layout.densities(result));
  }

  /** α_li ← (α_li + r_l (T - T_i)) / T, with T_i = Σ_l α_li, its maximum T and the means r_l. */
  private static Tensor summingToOne(Limiter limiter, Tensor fractions) {
    PassBuilder pass = limiter.pass();
    Tensor sums = pass.map(at -> Zone.sum(at.fields(fractions)));
    Tensor most = pass.fold(sums, Expr::max);
    Tensor means = limiter.mean(fractions, _ -> Expr.ONE);
    return pass.map(
        at ->
            at.get(means)
                .fma(at.get(most).minus(at.get(sums)), at.get(fractions))
                .over(at.get(most)));
  }
}
