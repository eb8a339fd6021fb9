package rankine.linalg;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rankine.device.DoubleArray;
import rankine.device.kernel.CgKernels;
import rankine.device.kernel.CgWorkspace;
import rankine.device.kernel.Tally;
import rankine.device.kernel.WallKernels;
import rankine.linalg.solver.Equations;
import rankine.linalg.solver.Subspace;

/**
 * Preconditioned conjugate gradients from a zero guess, until (r, diag⁻¹ r) has fallen by the
 * square of the tolerance. Each component is a solve of its own, with its own scalars and stopping
 * test; they share sweeps and reductions. Walls that follow no axis couple the components: then one
 * solve of P A P x = P b covers all, with the walls' projector P.
 */
public final class ConjugateGradient {
  public final Equations equations;
  private final Machine machine;
  private final Operator matrix;
  private final @Nullable Operator preconditioner;
  private final Subspace subspace;
  private final int limit;
  private final int components;
  private final Vector r;
  private final Vector p;
  private final Vector q;
  private final DoubleArray scalars;
  private final CgKernels kernels;
  private final Tally curvature;
  private final Tally[] rzByParity = new Tally[2];
  private final double[] status = new double[CgWorkspace.SCALARS];

  /** The first n iterations, ready to queue in one call. */
  private final Map<Integer, Runnable> openings = new HashMap<>();

  private int expected = 1;

  /** When to stop: at a relative tolerance, or after a number of iterations, at least 1. */
  public record Stop(double tolerance, int limit) {
    /** Further on (r, z) would underflow, and the step length be 0 / 0. */
    public double reachableTolerance() {
      return Math.max(tolerance, 1e-120);
    }
  }

  /**
   * What a solve did.
   *
   * @param iterations summed over the components
   * @param unconverged the largest factor by which a residual missed its target, or 0
   */
  public record Outcome(int iterations, double unconverged) {
    public static final Outcome NONE = new Outcome(0, 0);
  }

  /**
   * Allocates four work vectors.
   *
   * @param inverseDiagonal one component, which serves all
   * @param preconditioner null for the diagonal
   */
  public ConjugateGradient(
      Layout layout,
      Operator matrix,
      Vector inverseDiagonal,
      @Nullable Operator preconditioner,
      Stop stop) {
    this(layout, matrix, inverseDiagonal, preconditioner, stop, null);
  }

  /** Solves within what these walls allow, if there are any. */
  public ConjugateGradient(
      Layout layout,
      Operator matrix,
      Vector inverseDiagonal,
      @Nullable Operator preconditioner,
      Stop stop,
      @Nullable WallKernels walls) {
    subspace = new Subspace(walls);
    this.matrix = subspace.around(matrix);
    this.preconditioner = preconditioner == null ? null : subspace.around(preconditioner);
    equations = new Equations(layout, this.matrix, inverseDiagonal, subspace, stop);
    machine = layout.machine();
    limit = stop.limit();
    components = layout.components();
    r = layout.vector();
    p = layout.vector();
    q = layout.vector();
    scalars = machine.device().doubles(CgWorkspace.SCALARS);
    kernels =
        machine
            .device()
            .cgKernels(
                new CgWorkspace(
                    layout.vector().local(),
                    r.local(),
                    p.local(),
                    q.local(),
                    inverseDiagonal.local(),
                    scalars,
                    stop.reachableTolerance(),
                    preconditioner == null));
    curvature = new Tally(scalars, CgWorkspace.CURRENT, CgWorkspace.CURVATURE);
    Arrays.setAll(
        rzByParity,
        i ->
            new Tally(
                scalars, CgWorkspace.CURRENT, CgWorkspace.norm(i) + CgWorkspace.RZ_AFTER_NORM));
  }

  /** Solves A x = b; x may be b. Walls project b in place. Collective. */
  public Outcome solve(Vector b, Vector x) {
    subspace.enter(b.local());
    return solve(b, x, null);
  }

  /**
   * Solves A x = b for a b within what the walls allow; x may be b. Collective.
   *
   * @param thresholds by component, the (r, diag⁻¹ r) to reach; null for the tolerance's share of b
   */
  public Outcome solve(Vector b, Vector x, double @Nullable [] thresholds) {
    kernels.start(b.local());
    if (thresholds != null) {
      scalars.write(CgWorkspace.THRESHOLD, thresholds, components);
    }
    sum(CgWorkspace.norm(0));
    // A converged component ignores further iterations, so a GPU can be given as many as the last
    // solve took without being asked in between.
    int done =
        machine.device().isAsynchronous() && machine.transport().staysOnDevice() ? expected : 1;
    opening(done).run();
    // A GPU gives the solution on trust, and need not wait for the host's verdict.
    boolean trusts = machine.device().isAsynchronous();
    if (trusts) {
      kernels.finish(done, x.local());
    }
    while (unconverged(done) > 0 && done < limit) {
      iterate(done++);
      trusts = false;
    }
    if (!trusts) {
      kernels.finish(done, x.local());
    }
    int total = 0;
    expected = 1;
    for (int c = 0; c < components; c++) {
      total += (int) status[CgWorkspace.ITERATIONS + c];
      expected = Math.max(expected, (int) status[CgWorkspace.ITERATIONS + c]);
    }
    return new Outcome(total, worstExcess(done));
  }

  private Runnable opening(int iterations) {
    return openings.computeIfAbsent(
        iterations,
        count ->
            machine.transport().record(() -> IntStream.range(0, count).forEach(this::iterate)));
  }

  private void iterate(int iteration) {
    // After the stopping test, at the price of a reduction: with few iterations, one application
    // too many would cost more.
    if (preconditioner != null) {
      preconditioner.apply(r, q, rzByParity[iteration % 2]);
      sum(CgWorkspace.norm(iteration) + CgWorkspace.RZ_AFTER_NORM);
    }
    // x += α p; p = z + β p. Reads x, p, r and the diagonal; writes x and p.
    kernels.direction(iteration);
    // q = A p, and (p, q).
    matrix.apply(p, q, curvature);
    sum(CgWorkspace.CURVATURE);
    // r -= α q; q = 0; (r, diag⁻¹ r). Reads r, q and the diagonal; writes r and q.
    kernels.residual(iteration);
    // No iteration could remove round-off outside the subspace, so it must not gather.
    subspace.project(r);
    sum(CgWorkspace.norm(iteration + 1));
  }

  /** Completes the inner products at that place. */
  private void sum(int place) {
    machine.transport().sum(scalars, place, components);
    subspace.pool(scalars, place, components);
  }

  private double unconverged(int done) {
    scalars.read(0, status, status.length);
    return worstExcess(done);
  }

  /** The largest ratio of a residual to its target, among those that miss it. */
  private double worstExcess(int done) {
    double worst = 0;
    for (int c = 0; c < components; c++) {
      double norm = status[CgWorkspace.norm(done) + c];
      if (norm > status[CgWorkspace.THRESHOLD + c]) {
        worst = Math.max(worst, Math.sqrt(norm / status[CgWorkspace.THRESHOLD + c]));
      }
    }
    return worst;
  }
}
