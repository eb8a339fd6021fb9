package rankine.linalg.solver;

import java.util.Arrays;
import java.util.stream.Stream;
import rankine.comm.Communicator;
import rankine.device.DeviceVector;
import rankine.device.kernel.CgWorkspace;
import rankine.device.kernel.Tally;
import rankine.device.kernel.VectorKernels;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Vector;

/**
 * Conjugate gradients for one matrix and a right-hand side that changes gradually. A new right-hand
 * side is fitted to the last ones in the norm of the stopping test, each component by itself unless
 * walls couple them, and the same combination of their solutions is the guess. The stopping test is
 * that of {@link ConjugateGradient}, relative to the right-hand side and not to the first residual.
 */
public final class SuccessiveSolver {
  /** Six save 2% of the iterations on a skewed mesh, which does not pay for reading them. */
  private static final int DEPTH = 4;

  /** The vectors that it keeps beside those of conjugate gradients. */
  public static final int VECTORS = 2 * DEPTH;

  private final ConjugateGradient solver;
  private final double[] thresholds;
  private final Machine machine;
  private final VectorKernels kernels;

  private final Subspace subspace;
  private final Tally everyComponent;

  /** The inverse diagonal, with zeros for the rows that other ranks own. */
  private final DeviceVector normWeights;

  private final Vector[] rightSides;
  private final Vector[] solutions;
  private final DeviceVector[] terms = new DeviceVector[DEPTH + 1];
  private final GramFit[] fits;
  private final double[][] products;
  private final double[][] weights;
  private final double[] message;
  private int newest;
  private int known;

  /** Works with that solver's matrix, preconditioner, walls and work vectors. */
  public SuccessiveSolver(ConjugateGradient solver) {
    this.solver = solver;
    Equations equations = solver.equations;

    subspace = equations.subspace();
    Layout layout = equations.layout();
    machine = layout.machine();
    kernels = machine.device().vectorKernels();
    double[] wanted = new double[2 * CgWorkspace.MAX_COMPONENTS];
    Arrays.fill(wanted, 1);
    everyComponent = new Tally(machine.device().doubles(wanted), 0, CgWorkspace.MAX_COMPONENTS);
    normWeights = layout.withComponents(1).vector().local();
    normWeights.data().write(0, equations.inverseDiagonal().read()[0], layout.owned());
    rightSides = Stream.generate(layout::vector).limit(DEPTH).toArray(Vector[]::new);
    solutions = Stream.generate(layout::vector).limit(DEPTH).toArray(Vector[]::new);
    fits = new GramFit[layout.components()];
    Arrays.setAll(fits, _ -> new GramFit(DEPTH, equations.stop().tolerance()));
    products = new double[fits.length][DEPTH + 1];
    weights = new double[fits.length][DEPTH];
    message = new double[fits.length * (DEPTH + 1)];
    thresholds = new double[fits.length];
  }

  /** Overwrites b with the solution of A x = b. Collective. */
  public ConjugateGradient.Outcome solve(Vector b) {
    subspace.enter(b.local());
    boolean guessed = reduce(b, thresholds);
    double tolerance = solver.equations.stop().reachableTolerance();
    for (int c = 0; c < thresholds.length; c++) {
      thresholds[c] *= tolerance * tolerance;
    }
    ConjugateGradient.Outcome outcome = solver.solve(b, b, thresholds);
    if (guessed) {
      complete(b, outcome.unconverged() == 0);
    }
    return outcome;
  }

  /**
   * Takes up a right-hand side, and replaces it by the guess's residual. Collective.
   *
   * @param norms receives (b, diag⁻¹ b) by component
   * @return false, with b unchanged, if b is not finite
   */
  private boolean reduce(Vector b, double[] norms) {
    multiply(b, norms);
    for (double norm : norms) {
      if (!Double.isFinite(norm)) {
        return false;
      }
    }
    int next = (newest + 1) % DEPTH;
    for (int c = 0; c < fits.length; c++) {
      fits[c].fit(newest, known, products[c], weights[c]);
      fits[c].replace(next, products[c], norms[c]);
    }
    newest = next;
    for (int slot = 0; slot < DEPTH; slot++) {
      terms[slot] = solutions[slot].local();
    }
    kernels.combine(solutions[newest].local(), DEPTH, weights, terms);
    // Curved walls have turned since the earlier solves.
    subspace.project(solutions[newest]);
    rightSides[newest].copy(b);
    // The true residual: the fit's own would hand on the earlier solves' errors, magnified.
    b.zero();
    solver.equations.matrix().apply(solutions[newest], b, everyComponent);
    b.combine(rightSides[newest], -1, b);
    subspace.project(b);
    return true;
  }

  /** The products of b with the earlier right-hand sides, and with itself, in one reduction. */
  private void multiply(Vector b, double[] norms) {
    for (int slot = 0; slot < DEPTH; slot++) {
      terms[slot] = rightSides[slot].local();
    }
    terms[DEPTH] = b.local();
    kernels.products(b.local(), normWeights, terms.length, terms, message);
    machine.comm().allReduce(message, message.length, Communicator.Reduction.SUM);
    for (int c = 0; c < fits.length; c++) {
      Arrays.fill(products[c], 0);
      for (int k = 0; k < message.length; k++) {
        if (subspace.couplesComponents() || k / terms.length == c) {
          products[c][k % terms.length] += message[k];
        }
      }
      norms[c] = products[c][DEPTH];
    }
  }

  /** Adds the guess to the residual's solution. One that did not converge would mislead a fit. */
  private void complete(Vector x, boolean converged) {
    x.combine(x, 1, solutions[newest]);
    if (converged) {
      solutions[newest].copy(x);
      known = Math.min(DEPTH, known + 1);
    } else {
      solutions[newest].zero();
      known = 0;
    }
  }
}
