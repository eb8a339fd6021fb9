package rankine.hydro.remap;

import java.util.List;
import java.util.Optional;
import rankine.comm.Communicator;
import rankine.device.expr.Expr;
import rankine.device.pass.Iteration;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.fem.pass.Meter;
import rankine.physics.Material;
import rankine.physics.mixture.Closure;

/**
 * Turns the kinetic energy that a zone has lost in a remap into its heat, which may be of either
 * sign. No material gives up more than half of its energy above its law's least. What a cold zone
 * cannot pay so, the zones in which the velocity varies pay, so that the total energy is kept.
 */
final class Heating {
  private final Workspace work;
  private final Meter debts;
  private final Meter spares;

  /** The share of its spare energy that each point pays. */
  private double levy;

  /** At the points, with a field for each material. A single one has no fractions. */
  record Points(
      List<Material> materials,
      Tensor masses,
      Optional<Tensor> fractions,
      Tensor energies,
      Tensor volumes) {
    Expr[] shares(Iteration at) {
      return fractions.map(at::fields).orElse(new Expr[] {Expr.ONE});
    }

    /** Each material's specific energy above its law's least; infinite for one that is absent. */
    Expr[] room(Iteration at) {
      Expr[] own = at.fields(masses);
      Expr[] shares = shares(at);
      return Expr.vector(
          own.length,
          l -> {
            Expr density = own[l].over(shares[l].times(at.get(volumes)));
            Expr room =
                at.get(energies.field(l)).over(own[l]).minus(materials.get(l).leastEnergy(density));
            Expr any = Expr.of(Double.POSITIVE_INFINITY);
            return Expr.ifLess(
                Expr.of(Closure.ABSENT), shares[l], Expr.ifLess(Expr.ZERO, own[l], room, any), any);
          });
    }
  }

  Heating(Workspace work) {
    this.work = work;
    debts = new Meter(work.passes);
    spares = new Meter(work.passes);
  }

  /**
   * Adds the zones' own heat to the energies, and leaves each zone's {@code |v - v̄|² / 2} in K.
   */
  void heat(Zone zone, Points points, Tensor masses) {
    PassBuilder pass = zone.pass;

    Tensor velocity = zone.interpolate(work.velocity(zone));
    Tensor mass = pass.sum(masses);
    Tensor momentum = pass.sum(pass.map(at -> at.get(masses).times(at.get(velocity))));
    Tensor relative = pass.map(at -> at.get(velocity).minus(at.get(momentum).over(at.get(mass))));
    Tensor stirring = Workspace.kineticEnergy(zone, masses, relative);
    Tensor kinetic = work.kinetic(zone);
    Tensor heat =
        pass.map(
            at -> {
              Expr[] p = at.fields(momentum);
              Expr whole = Expr.dot(p, p).over(at.get(mass)).fma(0.5, at.get(stirring));
              return at.get(kinetic).minus(whole).over(at.get(mass));
            });
    pass.set(kinetic, at -> at.get(stirring).over(at.get(mass)));
    Tensor unpaid =
        pass.map(
            at -> {
              Expr[] room = points.room(at);
              Expr[] own = at.fields(points.masses);
              Expr[] before = at.fields(points.energies);
              Expr[] gains =
                  Expr.vector(
                      own.length, l -> at.get(heat).max(room[l].times(-0.5)).max(room[l].negate()));
              at.setLine(
                  points.energies,
                  Tensor.FIELD,
                  Expr.vector(own.length, l -> own[l].fma(gains[l], before[l])));
              return Expr.dot(own, Expr.vector(own.length, l -> gains[l].minus(at.get(heat))));
            });
    Tensor debt = pass.sum(unpaid);
    debts.add(pass, at -> at.get(debt));
    Tensor spare = pass.sum(pass.map(at -> Expr.sum(spare(at, points, kinetic))));
    spares.add(pass, at -> at.get(spare));
  }

  private Expr[] spare(Iteration at, Points points, Tensor stirring) {
    Expr[] room = points.room(at);
    Expr[] masses = at.fields(points.masses);
    return Expr.vector(
        room.length, l -> room[l].times(0.5).min(at.get(stirring)).max(Expr.ZERO).times(masses[l]));
  }

  /** Shares out the zones' debts, and that much more energy. Collective. */
  void settle(double surplus) {
    Communicator comm = work.passes.machine.comm();
    double debt = comm.sum(debts.take()) + surplus;
    double spare = comm.sum(spares.take());
    levy = spare > 0 ? Math.clamp(debt / spare, -1, 1) : 0;
  }

  /** Takes each point's share from the energies. */
  void pay(Zone zone, Points points) {
    Tensor share = zone.pass.scalar(() -> -levy);
    Tensor stirring = work.kinetic(zone);
    zone.pass.each(
        at ->
            at.setLine(
                points.energies,
                Tensor.FIELD,
                Expr.axpy(at.get(share), spare(at, points, stirring), at.fields(points.energies))));
  }
}
