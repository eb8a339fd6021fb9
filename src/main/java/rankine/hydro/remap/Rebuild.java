package rankine.hydro.remap;

import java.util.Arrays;
import java.util.Optional;
import rankine.device.expr.Expr;
import rankine.device.kernel.LineMatrix;
import rankine.device.kernel.PassKernels;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.linalg.Vector;

/** From the remap's fields on the new mesh to what the Lagrangian steps need. */
final class Rebuild {

  private final Workspace work;
  private final Mixture mixture;
  private final FieldLayout layout;
  private final PassKernels.Indices borne;
  private final Heating heating;
  private final Residual residual;
  private final Runnable weigh;
  private final Runnable derive;
  private final Runnable split;
  private final Runnable load;
  private final double[] gravity = new double[3];

  Rebuild(Workspace work, Residual residual) {
    this.residual = residual;
    this.work = work;
    mixture = work.mixture;
    layout = work.layout;
    borne =
        Arrays.equals(work.spaces.restriction().forceFixed(), work.spaces.restriction().fixed())
            ? work.held
            : work.nodeSums.held(work.spaces.restriction().forceFixed());
    heating = new Heating(work);
    weigh = work.add("weigh", this::weigh);
    derive = work.add("derive", this::derive);
    split = work.add("split", this::split);
    load = work.add("gravity", this::load);
  }

  /**
   * With the carried V, so that each zone keeps what the stages have left in it. Collective.
   *
   * @param surplus energy that the gas has gained in all, and must give back
   */
  void run(double surplus) {
    weigh.run();
    heating.settle(surplus);
    split.run();
    derive();
  }

  /** Collective. */
  void derive() {
    derive.run();
    work.sumAndInvert(mixture.inverseDiagonal);
    mixture.mixed.ifPresent(mixed -> mixed.takeUp(work.state()));
  }

  /** Mv g, with and without the held components. Collective. */
  void weigh(double[] acceleration, Vector whole, Vector free) {
    System.arraycopy(acceleration, 0, gravity, 0, work.spaces.dimension());
    load.run();
    work.nodeSums.sum(0, null, whole);
    work.nodeSums.sum(0, borne, free);
  }

  private void load(Zone zone) {
    PassBuilder pass = zone.pass;
    Tensor masses =
        zone.apply(zone.shape.values().transposed(), pass.array(mixture.masses, zone.points(1)));
    Tensor terms = work.terms(zone);
    for (int c = 0; c < zone.dimension; c++) {
      int component = c;
      Tensor pull = pass.scalar(() -> gravity[component]);
      pass.set(terms.field(component), at -> at.get(masses).times(at.get(pull)));
    }
  }

  /** A single material's energies wait in place of δ. */
  private Heating.Points points(Zone zone, Tensor masses, Tensor offsets) {
    Tensor volumes = zone.pass.array(work.volumes, zone.points(1));
    return mixture
        .mixed
        .map(mixed -> mixed.view(zone))
        .map(
            view ->
                new Heating.Points(
                    mixture.materials,
                    view.masses(),
                    Optional.of(view.fractions()),
                    view.energies(),
                    volumes))
        .orElse(new Heating.Points(mixture.materials, masses, Optional.empty(), offsets, volumes));
  }

  /** m_l = V ρ_l and E_l = V ε_l, with the zone's heat. */
  private void weigh(Zone zone) {
    PassBuilder pass = zone.pass;
    Tensor masses = pass.array(mixture.masses, zone.points(1));
    Heating.Points points = points(zone, masses, pass.array(mixture.offsets, zone.points(1)));
    Tensor fields = layout.view(zone, () -> work.current).coefficients();
    Tensor densities = zone.evaluate(layout.of(FieldLayout.DENSITY, fields));
    pass.set(points.masses(), at -> at.get(densities).times(at.get(points.volumes())));
    Tensor energies = zone.evaluate(layout.of(FieldLayout.ENERGY, fields));
    pass.set(points.energies(), at -> at.get(energies).times(at.get(points.volumes())));
    if (points.fractions().isPresent()) {
      pass.copy(zone.evaluate(layout.of(FieldLayout.FRACTION, fields)), points.fractions().get());
      pass.set(masses, at -> Expr.sum(at.fields(points.masses())));
    }
    residual.restore(zone, fields, points);
    heating.heat(zone, points, masses);
  }

  private void derive(Zone zone) {
    PassBuilder pass = zone.pass;
    Tensor masses = pass.array(mixture.masses, zone.points(1));
    pass.copy(zone.test(masses), zone.unknowns(() -> mixture.moments));
    zone.invertDiagonal(masses, mixture.localInverseDiagonal);
    LineMatrix toNodes = zone.shape.values().transposed();
    pass.copy(zone.apply(toNodes.squared(), masses), work.terms(zone).field(zone.dimension));
  }

  /**
   * Splits the points' specific energy into a polynomial e and the rest δ, with Σ m_q δ = 0. The
   * steps see only their sum, but output shows e, so it falls at most halfway from the least value
   * to zero.
   */
  private void split(Zone zone) {
    PassBuilder pass = zone.pass;
    Tensor masses = pass.array(mixture.masses, zone.points(1));
    Tensor offsets = pass.array(mixture.offsets, zone.points(1));
    Heating.Points points = points(zone, masses, offsets);
    heating.pay(zone, points);
    Tensor specific = pass.map(at -> Expr.sum(at.fields(points.energies())).over(at.get(masses)));
    Limiter limiter = new Limiter(pass, zone.apply(zone.bases.bernstein().transposed(), masses));
    Tensor plain = zone.project(specific);
    Tensor held = limiter.content(at -> at.get(plain));
    Tensor wanted = pass.sum(pass.map(at -> at.get(specific).times(at.get(masses))));
    Tensor mass = pass.sum(limiter.volumes());
    Tensor low = pass.fold(specific, Expr::min);
    Tensor high = pass.fold(specific, Expr::max);
    Tensor limited =
        limiter.limit(
            pass.map(
                at -> at.get(wanted).minus(at.get(held)).over(at.get(mass)).plus(at.get(plain))),
            pass.map(
                at -> {
                  Expr least = at.get(low).times(2).minus(at.get(high));
                  return Expr.ifLess(
                      at.get(low), Expr.ZERO, least, least.max(at.get(low).times(0.5)));
                }),
            pass.map(at -> at.get(high).times(2).minus(at.get(low))));
    Tensor energy = zone.unknowns(() -> work.state().energy());
    pass.copy(zone.apply(zone.bases.atNodes(), limited), energy);
    Tensor atPoints = zone.apply(zone.shape.localValues(), energy);
    pass.set(offsets, at -> at.get(specific).minus(at.get(atPoints)));
  }
}
