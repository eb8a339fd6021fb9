package rankine.hydro.remap;

import java.util.Arrays;
import rankine.device.expr.Expr;
import rankine.device.kernel.LineMatrix;
import rankine.device.kernel.PassKernels;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.linalg.Vector;

/** From the remap's fields on the new mesh to what the Lagrangian steps need. */
final class Rebuild {
  private static final double ENERGY_TOLERANCE = 1e-13;

  private final Workspace work;
  private final Mixture mixture;
  private final FieldLayout layout;
  private final PassKernels.Indices borne;
  private final Runnable store;
  private final Runnable weigh;
  private final Runnable derive;
  private final Runnable heat;
  private final Runnable load;
  private final double[] gravity = new double[3];

  Rebuild(Workspace work) {
    this.work = work;
    mixture = work.mixture;
    layout = work.layout;
    borne =
        Arrays.equals(work.spaces.restriction().forceFixed(), work.spaces.restriction().fixed())
            ? work.held
            : work.nodeSums.held(work.spaces.restriction().forceFixed());
    store = work.add("store", this::store);
    weigh = work.add("weigh", this::weigh);
    derive = work.add("derive", this::derive);
    heat = work.add("heat", this::heat);
    load = work.add("gravity", this::load);
  }

  /** With the carried V, so that each zone keeps what the stages have left in it. Collective. */
  void run() {
    store();
    weigh.run();
    derive();
    work.zoneKernels.solveLocal(
        mixture.masses(),
        mixture.derived().localInverseDiagonal(),
        ENERGY_TOLERANCE,
        work.state().energy().local());
    heat.run();
  }

  /** Gives the mixture the current fractions and densities, and the zones' volumes. */
  void store() {
    store.run();
  }

  /** Collective. */
  void derive() {
    derive.run();
    work.sumAndInvert(mixture.derived().inverseDiagonal());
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
        zone.apply(zone.shape.values().transposed(), pass.array(mixture.masses(), zone.points(1)));
    Tensor terms = work.terms(zone);
    for (int c = 0; c < zone.dimension; c++) {
      int component = c;
      Tensor pull = pass.scalar(() -> gravity[component]);
      pass.each(at -> at.set(terms.field(component), at.get(masses).times(at.get(pull))));
    }
  }

  private void store(Zone zone) {
    PassBuilder pass = zone.pass;
    Tensor fields = layout.view(zone, () -> work.current).coefficients();
    int[] shape = zone.l2Dofs(layout.materials());
    if (layout.isMixed()) {
      pass.copy(layout.fractions(fields), pass.array(mixture.fractions(), shape));
    }
    pass.copy(layout.densities(fields), pass.array(mixture.densities(), shape));
    pass.copy(pass.sum(work.limiter(zone).volumes()), pass.array(mixture.volumes(), zone.whole(1)));
  }

  /** m_q = V ρ; e holds Σ V (W + Π) ψ, and δ the whole of (W + Π) / ρ. */
  private void weigh(Zone zone) {
    PassBuilder pass = zone.pass;
    Tensor fields = layout.view(zone, () -> work.current).coefficients();
    Tensor perVolume =
        zone.evaluate(
            pass.mapFields(
                at ->
                    new Expr[] {
                      Zone.sum(at.fields(layout.densities(fields))),
                      at.get(layout.energy(fields))
                          .plus(layout.restEnergy(at, layout.fractions(fields)))
                    }));
    Tensor volumes = pass.array(work.volumes, zone.points(1));
    Tensor masses = pass.array(mixture.masses(), zone.points(1));
    Tensor offsets = pass.array(mixture.offsets(), zone.points(1));
    Tensor internal =
        pass.map(
            at -> {
              Expr[] held = at.fields(perVolume);
              at.set(masses, at.get(volumes).times(held[0]));
              at.set(offsets, held[1].over(held[0]));
              return at.get(volumes).times(held[1]);
            });
    pass.copy(zone.test(internal), zone.unknowns(() -> work.state().energy()));
  }

  private void derive(Zone zone) {
    PassBuilder pass = zone.pass;
    Mixture.Derived derived = mixture.derived();
    Tensor masses = pass.array(mixture.masses(), zone.points(1));
    pass.copy(zone.test(masses), zone.unknowns(derived::moments));
    zone.invertDiagonal(masses, derived.localInverseDiagonal());
    Tensor terms = work.terms(zone);
    LineMatrix toNodes = zone.shape.values().transposed();
    pass.copy(zone.apply(toNodes.squared(), masses), terms.field(zone.dimension));
    if (layout.isMixed()) {
      Tensor fractions = pass.array(mixture.fractions(), zone.l2Dofs(layout.materials()));
      Tensor means =
          zone.evaluate(
              pass.mapFields(
                  at ->
                      new Expr[] {
                        layout.softness(at, fractions), layout.restEnergy(at, fractions)
                      }));
      Tensor laws = pass.array(derived.laws(), zone.points(2));
      pass.each(
          at -> {
            Expr softness = at.get(means.field(0));
            at.set(laws.field(0), Expr.ONE.over(softness).plus(1));
            at.set(laws.field(1), at.get(means.field(1)).over(softness.plus(1)));
          });
    }
  }

  /**
   * δ keeps what e does not hold, with Σ m_q δ = 0 whatever the solve left. The kinetic energy that
   * the velocity's remap has lost, of either sign, becomes heat.
   */
  private void heat(Zone zone) {
    PassBuilder pass = zone.pass;
    Tensor masses = pass.array(mixture.masses(), zone.points(1));
    Tensor kinetic = Workspace.kineticEnergy(zone, masses, work.velocity(zone));
    Tensor carried = pass.array(work.kinetic, zone.whole(1));
    Tensor energy = zone.unknowns(() -> work.state().energy());
    Tensor atPoints = zone.apply(zone.shape.localValues(), energy);
    Tensor offsets = pass.array(mixture.offsets(), zone.points(1));
    Tensor rest = pass.map(at -> at.get(offsets).minus(at.get(atPoints)));
    Tensor sums =
        pass.sum(
            pass.mapFields(at -> new Expr[] {at.get(masses), at.get(masses).times(at.get(rest))}));
    Tensor shifts =
        pass.mapFields(
            at -> {
              Expr[] sum = at.fields(sums);
              Expr lost = at.get(carried).minus(at.get(kinetic));
              return new Expr[] {sum[1].over(sum[0]), sum[1].plus(lost).over(sum[0])};
            });
    pass.each(at -> at.set(offsets, at.get(rest).minus(at.get(shifts.field(0)))));
    pass.each(at -> at.set(energy, at.get(energy).plus(at.get(shifts.field(1)))));
  }
}
