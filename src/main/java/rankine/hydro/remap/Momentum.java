package rankine.hydro.remap;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.kernel.LineMatrix;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.hydro.mass.VelocitySolver;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Vector;

/**
 * Takes the point masses, the velocity and the zones' kinetic energies through one stage. The solve
 * moves momentum between zones through their shared nodes. K gains the work of that, Σ v · (m⁺ Δv -
 * the zone's own side), which makes a zone's heat the same in every frame.
 */
final class Momentum {
  private final Workspace work;
  private final FieldLayout layout;
  private final SweptVolumes sweeps;
  private final DoubleArray startMasses;
  private final Advection advection;
  private final Vector startVelocity;
  private final Runnable keep;
  private final Runnable push;
  private final Runnable exchange;
  private final VelocitySolver solver;

  Momentum(Workspace work, SweptVolumes sweeps, Advection advection, VelocitySolver solver) {
    this.work = work;
    this.sweeps = sweeps;
    this.solver = solver;
    layout = work.layout;
    startMasses = work.passes.array(work.spaces.shape().points());
    this.advection = advection;
    startVelocity = work.shift.layout().vector();
    keep = work.add("keep", this::keep);
    push = work.add("push", this::push);
    exchange = work.add("exchange", this::exchange);
  }

  /** Notes the state at a substep's start. */
  void keep() {
    keep.run();
    startVelocity.copy(work.state().velocity());
    work.start = work.current;
  }

  /** After the fields' stage, and before their result becomes current. Collective. */
  ConjugateGradient.Outcome run(Optional<Inflow> inflow) {
    push.run();
    work.nodeSums.sumOnRank(0, work.held, work.scratch.local(), null);
    inflow.ifPresent(open -> open.cross(work.scratch));
    work.nodeSums.sumOverRanks(work.scratch);
    // The mixture's masses and diagonal serve the stages too.
    Vector inverseDiagonal = work.mixture.inverseDiagonal;
    work.sumAndInvert(inverseDiagonal);
    solver.renew(inverseDiagonal);
    ConjugateGradient.Outcome outcome = solver.solve(work.scratch);
    exchange.run();
    Vector velocity = work.state().velocity();
    velocity.combine(velocity, 1, work.scratch);
    return outcome;
  }

  private void keep(Zone zone) {
    PassBuilder pass = zone.pass;
    int[] points = zone.points(1);
    pass.copy(pass.array(work.volumes, points), pass.array(sweeps.startVolumes, points));
    pass.copy(pass.array(work.mixture.masses, points), pass.array(startMasses, points));
  }

  /** Σ φ (G + m⁺ R / Σ m⁺), where R closes the zone's momentum balance; and Mv⁺'s diagonal. */
  private void push(Zone zone) {
    PassBuilder pass = zone.pass;
    Tensor eta = sweeps.startShare(zone);
    Tensor nodal = work.velocity(zone);
    Tensor crossing = crossFaces(zone, nodal);
    Tensor inflow = crossing.part(Tensor.FIELD, 0, zone.dimension);
    Zone.Gradients velocity = zone.gradients(nodal, Zone.INSIDE, true);
    Tensor v = velocity.value().orElseThrow();
    Tensor advected = advect(zone, velocity);

    Tensor weighed = weigh(zone);
    Tensor mass = weighed.field(0);
    Tensor moved = followLimiter(zone, advected, v, mass, weighed.field(1));
    Tensor start = pass.array(startMasses, zone.points(1));
    Tensor masses = pass.array(work.mixture.masses, zone.points(1));
    Tensor surplus =
        pass.map(
            at ->
                SweptVolumes.blend(at.get(eta), at.get(start), at.get(masses)).minus(at.get(mass)));
    // The term η m° (v° - v) of G cancels in R.
    Tensor missing =
        pass.sum(pass.map(at -> at.get(surplus).times(at.get(v)).minus(at.get(moved))));
    pass.copy(mass, masses);
    Tensor total = pass.sum(mass);
    Tensor closing = pass.map(at -> at.get(missing).plus(at.get(inflow)).over(at.get(total)));

    Tensor first = zone.gather(startVelocity);
    Tensor back =
        zone.interpolate(pass.map(at -> at.get(first).minus(at.get(nodal)).times(at.get(eta))));
    Tensor side =
        pass.map(
            at ->
                at.get(mass).fma(at.get(closing), at.get(start).fma(at.get(back), at.get(moved))));
    Tensor given = pass.sum(pass.map(at -> Expr.dot(at.fields(side), at.fields(v)).negate()));
    gain(zone, given, at -> at.get(crossing.field(zone.dimension)));
    LineMatrix toNodes = zone.shape.values().transposed();
    Tensor terms = work.terms(zone);
    pass.copy(zone.apply(toNodes, side), terms.part(Tensor.FIELD, 0, zone.dimension));
    pass.copy(zone.apply(toNodes.squared(), mass), terms.field(zone.dimension));
  }

  /** Σ m⁺ v · Δv. */
  private void exchange(Zone zone) {
    Tensor v = zone.interpolate(work.velocity(zone));
    Tensor change = zone.interpolate(zone.gather(work.scratch));
    Tensor masses = zone.pass.array(work.mixture.masses, zone.points(1));
    Tensor taken =
        zone.pass.map(at -> Expr.dot(at.fields(v), at.fields(change)).times(at.get(masses)));
    gain(zone, zone.pass.sum(taken), _ -> Expr.ZERO);
  }

  /** Adds work at the nodes and a flux to K. */
  private void gain(Zone zone, Tensor atNodes, Function<Iteration, Expr> flux) {
    Tensor lasting = sweeps.lasting(zone.pass);
    Tensor kinetic = work.kinetic(zone);
    zone.pass.set(
        kinetic, at -> at.get(atNodes).plus(flux.apply(at)).fma(at.get(lasting), at.get(kinetic)));
    work.reactions.add(zone.pass, at -> at.get(atNodes).times(at.get(lasting)));
  }

  /** Σ_face Q v, and in the last field Σ_face Q |v|² / 2. */
  private Tensor crossFaces(Zone zone, Tensor nodal) {
    PassBuilder pass = zone.pass;
    int dimension = zone.dimension;
    List<Tensor> fluxes = advection.massOnFaces(zone);
    List<Tensor> sums = new ArrayList<>();
    for (int axis = 0; axis < dimension; axis++) {
      Tensor flux = fluxes.get(axis);
      Tensor velocity = zone.apply(zone.shape.values(), nodal.ends(axis), axis);
      sums.add(
          pass.sum(
              pass.mapFields(
                  at -> {
                    Expr[] v = at.fields(velocity);
                    Expr perMass = Expr.dot(v, v).times(0.5);
                    return Expr.vector(
                        dimension + 1, c -> at.get(flux).times(c < dimension ? v[c] : perMass));
                  })));
    }
    return pass.map(at -> Zone.sum(at, sums));
  }

  /** β Δτ (∂v/∂ξ) Σ_l ρ_l U_l. */
  private Tensor advect(Zone zone, Zone.Gradients velocity) {
    Tensor swept = advection.massInside(zone);
    return zone.pass.mapFields(
        at -> {
          Expr[] u = at.fields(swept);
          Expr[][] gradients = velocity.at(at, u.length);
          return Expr.vector(
              u.length, c -> Expr.dot(u, Expr.vector(u.length, a -> gradients[a][c])));
        });
  }

  /** m⁺, and m*, which is the same before limiting. */
  private Tensor weigh(Zone zone) {
    Tensor volumes = zone.pass.array(work.volumes, zone.points(1));
    Tensor limited =
        layout.of(FieldLayout.DENSITY, layout.view(zone, () -> work.next).coefficients());
    Tensor raw = layout.of(FieldLayout.DENSITY, layout.view(zone, () -> work.raw).coefficients());
    Tensor both =
        zone.evaluate(
            zone.pass.mapFields(
                at -> new Expr[] {Expr.sum(at.fields(limited)), Expr.sum(at.fields(raw))}));
    return zone.pass.map(at -> at.get(both).times(at.get(volumes)));
  }

  /** Adds gain (v̄ - v): mass that the limiter has moved takes its mean velocity v̄ along. */
  private static Tensor followLimiter(
      Zone zone, Tensor advected, Tensor v, Tensor mass, Tensor rawMass) {
    PassBuilder pass = zone.pass;
    int dimension = zone.dimension;
    Tensor lost =
        pass.sum(
            pass.mapFields(
                at -> {
                  Expr loss = at.get(rawMass).minus(at.get(mass)).max(Expr.ZERO);
                  return Expr.vector(
                      dimension + 1, c -> c < dimension ? loss.times(at.get(v.field(c))) : loss);
                }));
    Tensor loss = lost.field(dimension);
    Tensor mean =
        pass.map(
            at ->
                at.get(lost.part(Tensor.FIELD, 0, dimension)).over(at.get(loss).max(Limiter.TINY)));
    return pass.mapFields(
        at -> {
          Expr gained = at.get(mass).minus(at.get(rawMass)).max(Expr.ZERO).min(at.get(mass));
          Expr gain = Expr.ifLess(Limiter.TINY, at.get(loss), gained, Expr.ZERO);
          return Expr.vector(
              dimension,
              c ->
                  gain.fma(
                      at.get(mean.field(c)).minus(at.get(v.field(c))), at.get(advected.field(c))));
        });
  }
}
