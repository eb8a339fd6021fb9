package rankine.linalg;

import org.jspecify.annotations.Nullable;
import rankine.device.kernel.WallKernels;
import rankine.linalg.solver.CgIteration;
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
  public final CgIteration iteration;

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
  public record Outcome(int iterations, double unconverged) {}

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
    Subspace subspace = new Subspace(walls);
    equations = new Equations(layout, subspace.around(matrix), inverseDiagonal, subspace, stop);
    iteration =
        new CgIteration(equations, preconditioner == null ? null : subspace.around(preconditioner));
  }

  /** Solves A x = b; x may be b. Walls project b in place. Collective. */
  public Outcome solve(Vector b, Vector x) {
    equations.subspace().enter(b);
    return iteration.solve(b, x, null);
  }
}
