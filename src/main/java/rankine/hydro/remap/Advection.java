package rankine.hydro.remap;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.kernel.ZoneShape;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;

/** Advects the fields through one stage, a material at a time, and limits them. */
final class Advection {
  private final Workspace work;
  private final FieldLayout layout;
  private final SweptVolumes sweeps;
  private final FieldSolver solver;

  /** Σ_l ρ_l U_l at the points, and the mass flux Q at the faces' points. */
  private final DoubleArray massInside;

  private final DoubleArray massOnFaces;
  private final Runnable advect;
  private final Runnable limit;
  private int material;

  Advection(Workspace work, SweptVolumes sweeps, FieldSolver solver) {
    this.work = work;
    this.sweeps = sweeps;
    this.solver = solver;
    layout = work.layout;
    ZoneShape shape = work.spaces.shape();
    massInside = work.passes.array(shape.dimension() * shape.points());
    massOnFaces = work.passes.array(shape.dimension() * SweptVolumes.facePoints(shape));
    advect = work.add("advect", this::advect);
    limit = work.add("limit", this::limit);
  }

  /** Fills the raw fields and the next ones. The ghosts must be there. */
  void run() {
    for (material = 0; material < layout.materials(); material++) {
      advect.run();
    }
    solver.addChanges();
    limit.run();
  }

  /** β Δτ Σ_l ρ_l U_l, with a field for each axis. */
  Tensor massInside(Zone zone) {
    return zone.pass.array(massInside, zone.points(zone.dimension));
  }

  /** β Δτ Q by axis, which is positive where mass enters. */
  List<Tensor> massOnFaces(Zone zone) {
    return SweptVolumes.byAxis(zone, massOnFaces);
  }

  /**
   * M(V⁺) (Y⁺ - Y) = Σ (η V° (Y° - Y) - β Δτ V' Y) ψ + β Δτ (Σ_face S Ŷ ψ - Σ Y U_l·∇ξ ψ), so the
   * solve's error is relative to the change.
   */
  private void advect(Zone zone) {
    PassBuilder pass = zone.pass;
    Tensor own = layout.chosen(zone, () -> work.current, () -> material, layout.kinds());
    Tensor start = layout.chosen(zone, () -> work.start, () -> material, layout.kinds());
    Optional<Sharpening.Creep> creep =
        work.sharpening.map(each -> each.new Creep(zone, () -> material, sweeps.length(zone)));
    Tensor earlier = pass.scalar(() -> material);
    Tensor eta = sweeps.startShare(zone);
    Tensor growths = pass.array(sweeps.growths, zone.points(1));
    Tensor startVolumes = pass.array(sweeps.startVolumes, zone.points(1));
    Tensor plain = sweeps.inside(zone);
    Tensor swept = creep.map(each -> each.inside(plain)).orElse(plain);
    Tensor y = zone.evaluate(pass.map(at -> at.get(own).negate()));
    Tensor back =
        zone.evaluate(pass.map(at -> at.get(start).minus(at.get(own)).times(at.get(eta))));
    Tensor term =
        pass.map(at -> at.get(y).fma(at.get(growths), at.get(back).times(at.get(startVolumes))));
    addMass(
        pass,
        earlier,
        massInside(zone),
        at -> at.get(y.field(FieldLayout.DENSITY)).negate().times(at.get(swept)));
    List<Tensor> parts = new ArrayList<>();
    parts.add(
        zone.testWithGradients(
            axis -> pass.map(at -> at.get(y).times(at.get(swept.field(axis)))), term));
    List<Tensor> faces = sweeps.onFaces(zone);
    List<Tensor> masses = massOnFaces(zone);
    for (int axis = 0; axis < zone.dimension; axis++) {
      Tensor flux = flux(zone, axis, faces.get(axis), own, creep);
      addMass(pass, earlier, masses.get(axis), at -> at.get(flux.field(FieldLayout.DENSITY)));
      parts.add(zone.testFaces(flux, axis));
    }
    Tensor raw = layout.chosen(zone, () -> work.raw, () -> material, layout.kinds());
    pass.set(raw, at -> Zone.sum(at, parts));
  }

  /** Adds to what the earlier materials have left, if there are any. */
  private void addMass(
      PassBuilder pass, Tensor earlier, Tensor sum, Function<Iteration, Expr> own) {
    pass.set(
        sum,
        at ->
            own.apply(at)
                .plus(
                    layout.isMixed()
                        ? Expr.ifLess(Expr.ZERO, at.get(earlier), at.get(sum), Expr.ZERO)
                        : Expr.ZERO));
  }

  /** S Ŷ at the points of the faces across an axis, and what the creep exchanges there. */
  private Tensor flux(
      Zone zone, int axis, Tensor swept, Tensor own, Optional<Sharpening.Creep> creep) {
    Tensor traces =
        work.neighbours.traces(
            zone, axis, () -> work.current, () -> material, layout.kinds(), layout.materials());
    Tensor theirs = zone.apply(zone.bases.bernstein(), traces, axis);
    Tensor mine = zone.apply(zone.bases.bernstein(), own.ends(axis), axis);
    Optional<Tensor> exchanged = creep.map(each -> each.onFaces(axis));
    return zone.pass.map(
        at -> {
          Expr upwind =
              at.get(swept)
                  .times(Expr.ifLess(Expr.ZERO, at.get(swept), at.get(theirs), at.get(mine)));
          return exchanged
              .map(
                  both ->
                      at.get(theirs)
                          .fma(at.get(both.field(0)), upwind)
                          .minus(at.get(mine).times(at.get(both.field(1)))))
              .orElse(upwind);
        });
  }

  private void limit(Zone zone) {
    work.limit(
        zone,
        layout.view(zone, () -> work.raw).coefficients(),
        work.neighbours.bound(zone, () -> work.current, false),
        work.neighbours.bound(zone, () -> work.current, true),
        () -> work.next);
  }
}
