package rankine.linalg.solver;

import java.util.Arrays;
import java.util.stream.Stream;
import rankine.comm.Communicator;
import rankine.device.DeviceVector;
import rankine.device.kernel.CgWorkspace;
import rankine.device.kernel.Tally;
import rankine.device.kernel.VectorKernels;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Operator;
import rankine.linalg.Vector;

/**
 * Earlier right-hand sides of one matrix, with their solutions. A new right-hand side is fitted to
 * them in the norm of the stopping test, each component by itself unless walls couple them, and the
 * same combination of the solutions is the guess.
 */
final class FirstGuess {
  /** Six save 2% of the iterations on a skewed mesh, which does not pay for reading them. */
  static final int DEPTH = 4;

  private final Machine machine;
  private final VectorKernels kernels;
  private final Operator matrix;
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

  FirstGuess(Equations equations) {
    matrix = equations.matrix();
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
  }

  /**
   * Takes up a right-hand side, and replaces it by the guess's residual. Collective.
   *
   * @param norms receives (b, diag⁻¹ b) by component
   * @return false, with b unchanged, if b is not finite
   */
  boolean reduce(Vector b, double[] norms) {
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
    matrix.apply(solutions[newest], b, everyComponent);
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
  void complete(Vector x, boolean converged) {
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
