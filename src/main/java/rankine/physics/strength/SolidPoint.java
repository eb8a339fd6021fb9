package rankine.physics.strength;

import java.util.List;
import java.util.function.UnaryOperator;
import rankine.device.expr.Expr;
import rankine.device.expr.Matrix;
import rankine.device.kernel.PointFunctionBuilder;
import rankine.device.kernel.StateFields;
import rankine.physics.Physics;
import rankine.physics.PointHistory;
import rankine.physics.Symmetry;
import rankine.physics.formula.Formula;
import rankine.physics.viscosity.Flow;

/**
 * The stress of a point that may lie in a solid. It follows from the last accepted state in one
 * stride, so a rejected step leaves nothing to undo. The manual's page on solids gives the method.
 */
public final class SolidPoint {
  /** The share of the bulk modulus that holds a point's volume near the projected one. */
  private static final double HOLD = 0.01;

  private final Solids solids;
  private final PointFunctionBuilder point;
  private final PointHistory history;
  private final Symmetry symmetry;
  private final Expr elapsed;
  private final Expr damage;
  private final Matrix deviator;

  /** Not finite if the yield stress is no number. */
  private Expr relief = Expr.ZERO;

  /** Writes the deviator and the plastic strain into the history. */
  public SolidPoint(Physics physics, PointFunctionBuilder point) {
    this.point = point;
    solids = physics.solids();
    history = PointHistory.of(physics);
    symmetry = physics.symmetry();
    elapsed = solids.isOn() ? point.value(StateFields.CLOCK, 1) : Expr.ZERO;
    damage =
        solids.spalls()
            ? advance(PointHistory.DAMAGE, old -> old.max(zone(Solids.OVERLOADED)))
            : Expr.ZERO;
    deviator =
        solids.hasShear() ? Deviator.of(advanceDeviator()) : Matrix.of(3, (_, _) -> Expr.ZERO);
  }

  private Expr zone(int number) {
    return point.value(Solids.ZONE, number);
  }

  /** The accepted state keeps its numbers to the bit, so that a restart repeats an unbroken run. */
  private Expr advance(String name, UnaryOperator<Expr> step) {
    Expr old = history.read(point, name);
    Expr next = Expr.ifLess(Expr.ZERO, elapsed, step.apply(old), old);
    history.write(point, name, next);
    return next;
  }

  private Expr unlessFailed(Expr intact, Expr failed) {
    return solids.spalls() ? Expr.ifLess(Expr.ZERO, damage, failed, intact) : intact;
  }

  private Expr ifSolid(Expr solid, Expr fluid) {
    return solids.strengths().stream().allMatch(Strength::hasShear)
        ? solid
        : Expr.ifLess(Expr.ZERO, zone(Solids.SHEAR_MODULUS), solid, fluid);
  }

  private Expr[] advanceDeviator() {
    List<String> names = Deviator.names(point.dimension());
    Expr[] trial =
        Deviator.advanced(
            Expr.vector(names.size(), k -> history.read(point, names.get(k))),
            halfGradient(),
            zone(Solids.SHEAR_MODULUS));
    Expr equivalent = Deviator.equivalent(trial);
    boolean hasRate = solids.yieldUses(RadialReturn.RATE);
    Expr found =
        new RadialReturn(
                this::yieldStress,
                zone(Solids.COMPLIANCE),
                history.read(point, PointHistory.PLASTIC_STRAIN),
                hasRate ? history.read(point, PointHistory.PLASTIC_RATE) : Expr.ZERO,
                elapsed)
            .relief(equivalent, hasRate ? 2 : solids.yieldUses(RadialReturn.STRAIN) ? 1 : 0);
    relief = unlessFailed(found, Expr.ZERO);
    Expr gain = relief.times(zone(Solids.COMPLIANCE));
    var _ = advance(PointHistory.PLASTIC_STRAIN, gain::plus);
    if (hasRate) {
      var _ = advance(PointHistory.PLASTIC_RATE, _ -> gain.times(Expr.ONE.over(elapsed)));
    }
    Expr scale =
        unlessFailed(
            Expr.ifLess(Expr.ZERO, relief, Expr.ONE.minus(relief.over(equivalent)), Expr.ONE),
            Expr.ZERO);
    return Expr.vector(names.size(), k -> advance(names.get(k), _ -> trial[k].times(scale)));
  }

  /** (J - J_n) (J + J_n)⁻¹, and about a symmetry's axis (r - r_n) / (r + r_n). */
  private Matrix halfGradient() {
    int size = point.dimension();
    Matrix now = Flow.gradient(point, StateFields.POSITION);
    Matrix then = Flow.gradient(point, Solids.ACCEPTED_POSITION);
    Matrix sum = Matrix.of(size, (i, j) -> now.at(i, j).plus(then.at(i, j)));
    Matrix adjugate = sum.adjugate();
    Expr scale = Expr.ONE.over(sum.determinant());
    Matrix change = Matrix.of(size, (i, j) -> now.at(i, j).minus(then.at(i, j)));
    Expr radius = point.value(StateFields.POSITION, symmetry.radialAxis());
    Expr before = point.value(Solids.ACCEPTED_POSITION, symmetry.radialAxis());
    Expr hoop = radius.minus(before).over(radius.plus(before));
    return Matrix.of(
        3,
        (i, j) ->
            Math.max(i, j) < size
                ? Expr.dot(change.rows()[i], adjugate.column(j)).times(scale)
                : i == j && i < size + symmetry.hoops() ? hoop : Expr.ZERO);
  }

  /** By the zone's own law. All are evaluated, as the lanes of a batch may differ. */
  private Expr yieldStress(Expr strain, Expr rate) {
    Expr chosen = zone(Solids.YIELD_STRESS);
    List<Formula> laws = solids.yieldLaws();
    for (int law = 0; law < laws.size(); law++) {
      Expr own =
          laws.get(law)
              .roughExpr(
                  strain,
                  rate,
                  point.value(Solids.PRESSURE),
                  point.value(StateFields.ENERGY),
                  Expr.ONE.over(point.value(Solids.VOLUME)));
      chosen = Expr.ifLess(Expr.of(law), zone(Solids.YIELD_LAW), own, chosen);
    }
    return chosen;
  }

  /**
   * That of the fastest wave, c² + 4G / 3ρ in a solid. It is no number where the pressure or the
   * yield stress is none, so that such a step is never accepted.
   */
  public Expr soundSpeed(Expr ofFluid, Expr density) {
    if (!solids.hasShear()) {
      return ofFluid;
    }
    Expr bulk = zone(Solids.SOUND).plus(unlessFailed(Expr.ZERO, ofFluid.squared().times(HOLD)));
    Expr speed = zone(Solids.SHEAR_MODULUS).over(density).abs().fma(4.0 / 3, bulk).sqrt();
    Expr witness =
        point.value(Solids.PRESSURE).plus(Expr.ifLess(Expr.ZERO, elapsed, relief, Expr.ZERO));
    return ifSolid(
        Expr.ifLess(witness.abs(), Expr.of(Double.POSITIVE_INFINITY), speed, Expr.of(Double.NaN)),
        ofFluid);
  }

  /**
   * The pressure that acts. It records the one that is shown, and the tension that may break it.
   */
  public Expr pressure(Expr ofFluid, Expr density) {
    Expr shown = ofFluid;
    Expr acting = ofFluid;
    if (solids.hasShear()) {
      Expr projected = point.value(Solids.PRESSURE);
      Expr squeeze = point.value(Solids.VOLUME).fma(density, Expr.of(-1));
      shown = ifSolid(projected, ofFluid);
      acting =
          ifSolid(zone(Solids.SOUND).times(HOLD).times(density).fma(squeeze, projected), ofFluid);
    }
    Expr broken = shown.max(Expr.ZERO);
    history.write(point, PointHistory.PRESSURE, unlessFailed(shown, broken));
    if (solids.spalls()) {
      Expr principal =
          solids.hasShear() ? Deviator.largestPrincipal(deviator, point.dimension()) : Expr.ZERO;
      history.write(point, PointHistory.TENSION, principal.minus(shown));
    }
    // In an open crack the projected pressure is a tension, so only a point's own keeps it
    // uncrushed.
    return unlessFailed(acting, ofFluid.minus(broken).max(Expr.ZERO).fma(HOLD, broken));
  }

  /** s, with three axes. */
  public Matrix deviator() {
    return deviator;
  }

  /** The entry of s about a symmetry's axis. */
  public Expr hoop() {
    return deviator.at(point.dimension(), point.dimension());
  }
}
