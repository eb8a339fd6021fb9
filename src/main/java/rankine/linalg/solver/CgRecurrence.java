package rankine.linalg.solver;

import java.util.Arrays;
import rankine.device.expr.Expr;
import rankine.device.kernel.HookedSweep;
import rankine.device.kernel.ResidentSolver;
import rankine.device.kernel.RowHooks;
import rankine.linalg.ConjugateGradient;

/**
 * Jacobi-preconditioned conjugate gradients with one pass over memory and one reduction in an
 * iteration, and the usual iterates. With D the inverse diagonal and q = A p, a sweep yields (r, D
 * r), (p, q), (r, D q) and (q, D q), which give α and the next residual's norm before it is formed.
 */
final class CgRecurrence implements HookedSweep.Recurrence {
  private static final int P = RowHooks.INPUT;
  private static final int Q = RowHooks.OUTPUT;
  private static final int R = RowHooks.GIVEN;
  private static final int X = 3;

  private static final int MINUS_ALPHA = 0;
  private static final int BETA = 1;

  /** x gains these multiples of p and of D r. */
  private static final int ALONG_P = 2;

  private static final int ALONG_Z = 3;
  private static final int SCALARS = 4;

  private static final int RZ = 0;
  private static final int PQ = 1;
  private static final int RDQ = 2;
  private static final int QDQ = 3;
  private static final int SUMS = 4;

  private static final int START = 0;
  private static final int STEP = 1;

  /** Leaves x alone: the next step recovers the direction as (p - D r) / β. */
  private static final int STEP_WITHOUT_X = 2;

  /** Below this β, that would lose more than a digit. */
  private static final double LEAST_BETA_TO_RECOVER = 0.01;

  static final RowHooks HOOKS = new Hooks();

  private final ConjugateGradient.Stop stop;
  private final boolean coupled;
  private final double[] thresholds;
  private final double[] norms;
  private final boolean[] active;

  /** By component: the multiple of (p - D r) that x has yet to gain. */
  private final double[] owed;

  private int sweeps;
  private int iterations;
  private double excess;
  private boolean skippedX;

  /** Coupled components make one solve, with the same scalars for all. */
  CgRecurrence(ConjugateGradient.Stop stop, int components, boolean coupled) {
    this.stop = stop;
    this.coupled = coupled;
    thresholds = new double[components];
    norms = new double[components];
    active = new boolean[components];
    owed = new double[components];
  }

  @Override
  public int next(double[] sums, double[] scalars) {
    if (coupled) {
      pool(sums);
    }
    if (sweeps++ == 0) {
      begin(sums);
    }
    boolean goesOn = false;
    boolean skipsX = !skippedX;
    for (int c = 0; c < active.length; c++) {
      step(c, sums, scalars);
      goesOn |= active[c];
      skipsX &=
          scalars[c * SCALARS + MINUS_ALPHA] == 0
              || scalars[c * SCALARS + BETA] > LEAST_BETA_TO_RECOVER;
    }
    for (int c = 0, at = 0; c < active.length; c++, at += SCALARS) {
      double alpha = -scalars[at + MINUS_ALPHA];
      scalars[at + ALONG_P] = alpha + owed[c];
      scalars[at + ALONG_Z] = -owed[c];
      owed[c] = skipsX && alpha != 0 ? alpha / scalars[at + BETA] : 0;
    }
    skippedX = skipsX;
    sweeps = goesOn ? sweeps : 0;
    for (int c = 0; !goesOn && c < norms.length; c++) {
      excess = norms[c] > thresholds[c] ? Math.max(excess, norms[c] / thresholds[c]) : excess;
    }
    return !goesOn ? HookedSweep.DONE : skipsX ? STEP_WITHOUT_X : STEP;
  }

  private static void pool(double[] sums) {
    for (int k = SUMS; k < sums.length; k++) {
      sums[k % SUMS] += sums[k];
    }
    for (int k = SUMS; k < sums.length; k++) {
      sums[k] = sums[k % SUMS];
    }
  }

  private void begin(double[] sums) {
    for (int c = 0; c < active.length; c++) {
      thresholds[c] = stop.reachableTolerance() * stop.reachableTolerance() * sums[c * SUMS + RZ];
    }
    Arrays.fill(active, true);
    Arrays.fill(owed, 0);
    skippedX = false;
  }

  /** α and β of one component; both are zero once it has converged. */
  private void step(int c, double[] sums, double[] scalars) {
    double rz = sums[c * SUMS + RZ];
    double alpha = rz / sums[c * SUMS + PQ];
    norms[c] = active[c] ? rz : norms[c];
    active[c] &= rz > thresholds[c] && Double.isFinite(alpha);
    if (active[c]) {
      iterations++;
      double grown = alpha * alpha * sums[c * SUMS + QDQ];
      norms[c] =
          Math.max(0, rz - 2 * alpha * sums[c * SUMS + RDQ] + grown)
              + ResidentSolver.ROUND_OFF * (rz + grown);
    }
    scalars[c * SCALARS + MINUS_ALPHA] = active[c] ? -alpha : 0;
    active[c] &= norms[c] > thresholds[c] && sweeps < stop.limit();
    scalars[c * SCALARS + BETA] = active[c] ? norms[c] / rz : 0;
  }

  /** That of the solves since the last call. */
  ResidentSolver.Result take() {
    ResidentSolver.Result result = new ResidentSolver.Result(iterations, excess);
    iterations = 0;
    excess = 0;
    return result;
  }

  private static final class Hooks implements RowHooks {
    @Override
    public int vectors() {
      return X + 1;
    }

    @Override
    public int scalars() {
      return SCALARS;
    }

    @Override
    public int forms() {
      return STEP_WITHOUT_X + 1;
    }

    @Override
    public void before(int form, Expr[] row, Expr diagonal, Expr[] scalars) {
      if (form == START) {
        row[X] = Expr.ZERO;
        row[P] = diagonal.times(row[R]);
      } else {
        row[X] = form == STEP ? result(row, diagonal, scalars) : row[X];
        row[R] = row[Q].fma(scalars[MINUS_ALPHA], row[R]);
        row[P] = row[P].fma(scalars[BETA], diagonal.times(row[R]));
      }
      row[Q] = Expr.ZERO;
    }

    @Override
    public Expr[][] after(Expr[] row, Expr diagonal) {
      Expr z = diagonal.times(row[R]);
      return new Expr[][] {
        {z, row[R]}, {row[Q], row[P]}, {z, row[Q]}, {row[Q], diagonal.times(row[Q])}
      };
    }

    @Override
    public Expr result(Expr[] row, Expr diagonal, Expr[] scalars) {
      return diagonal.times(row[R]).fma(scalars[ALONG_Z], row[P].fma(scalars[ALONG_P], row[X]));
    }
  }
}
