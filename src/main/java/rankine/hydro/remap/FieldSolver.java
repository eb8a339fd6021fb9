package rankine.hydro.remap;

import rankine.device.DoubleArray;
import rankine.device.expr.Expr;
import rankine.device.pass.PassBuilder;
import rankine.device.pass.Tensor;
import rankine.linalg.Vector;

/**
 * Solves with M(V) for one field at a time, by the zones' conjugate gradients, and adds the
 * constant that makes Σ V_i Y_i the sum of the right-hand side.
 */
final class FieldSolver {
  /** Of a field itself, and of its change in a stage. */
  private static final double WHOLE_TOLERANCE = 1e-14;

  private static final double CHANGE_TOLERANCE = 1e-12;

  private final Workspace work;
  private final Vector unknowns;
  private final DoubleArray sums;
  private final Runnable load;
  private final Runnable settle;
  private int field;
  private boolean adds;

  FieldSolver(Workspace work) {
    this.work = work;
    unknowns = work.spaces.localLayout(work.mixture.machine()).vector();
    sums = work.zoneArray(1);
    load = work.add("load", zone -> assemble(zone, raw(zone)));
    settle = work.add("settle", this::settle);
  }

  /** The one that is being solved for. */
  int field() {
    return field;
  }

  private Tensor raw(Zone zone) {
    return work.layout.one(zone, () -> work.raw, this::field);
  }

  /** Ends a pass that has formed a right-hand side. */
  void assemble(Zone zone, Tensor side) {
    zone.pass.copy(side, zone.unknowns(() -> unknowns));
    zone.pass.copy(zone.pass.sum(side), zone.pass.array(sums, zone.whole(1)));
  }

  private void settle(Zone zone) {
    PassBuilder pass = zone.pass;
    Tensor solution = zone.apply(zone.shape.localToReported(), zone.unknowns(() -> unknowns));
    Limiter limiter = work.limiter(zone);
    Tensor content = limiter.content(at -> at.get(solution));
    Tensor volume = pass.sum(limiter.volumes());
    Tensor wanted = pass.array(sums, zone.whole(1));
    Tensor base = work.layout.one(zone, () -> work.current, this::field);
    Tensor onBase = pass.scalar(() -> adds ? 1 : 0);
    Tensor result = raw(zone);
    pass.each(
        at -> {
          Expr constant = at.get(wanted).minus(at.get(content)).over(at.get(volume));
          Expr before = Expr.ifLess(Expr.ZERO, at.get(onBase), at.get(base), Expr.ZERO);
          at.set(result, before.plus(at.get(solution).plus(constant)));
        });
  }

  /** Replaces the right-hand sides of the raw densities and W by their solutions. */
  void project() {
    adds = false;
    solveFrom(work.layout.firstDensity(), load, WHOLE_TOLERANCE);
  }

  /** Makes each raw field the current one, plus the solution for what that pass poses. */
  void addChanges(Runnable poser) {
    adds = true;
    solveFrom(0, poser, CHANGE_TOLERANCE);
  }

  private void solveFrom(int first, Runnable poser, double tolerance) {
    for (field = first; field < work.layout.count(); field++) {
      poser.run();
      work.zoneKernels.solveLocal(
          work.volumes, work.localInverseDiagonal, tolerance, unknowns.local());
      settle.run();
    }
  }
}
