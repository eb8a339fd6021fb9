package rankine.linalg.solver;

import rankine.linalg.ConjugateGradient;
import rankine.linalg.ConjugateGradient.Outcome;
import rankine.linalg.Vector;

/**
 * Conjugate gradients for one matrix and a right-hand side that changes gradually. Each solve
 * starts from a combination of the last solutions. The stopping test is that of {@link
 * ConjugateGradient}, relative to the right-hand side and not to the first residual.
 */
public final class SuccessiveSolver {
  /** The vectors that it keeps beside those of conjugate gradients. */
  public static final int VECTORS = 2 * FirstGuess.DEPTH;

  private final ConjugateGradient solver;
  private final FirstGuess guess;
  private final double[] thresholds;

  /** Works with that solver's matrix, preconditioner, walls and work vectors. */
  public SuccessiveSolver(ConjugateGradient solver) {
    this.solver = solver;
    guess = new FirstGuess(solver.equations);
    thresholds = new double[solver.equations.layout().components()];
  }

  /** Overwrites b with the solution of A x = b. Collective. */
  public Outcome solve(Vector b) {
    solver.equations.subspace().enter(b.local());
    boolean guessed = guess.reduce(b, thresholds);
    double tolerance = solver.equations.stop().reachableTolerance();
    for (int c = 0; c < thresholds.length; c++) {
      thresholds[c] *= tolerance * tolerance;
    }
    Outcome outcome = solver.solve(b, b, thresholds);
    if (guessed) {
      guess.complete(b, outcome.unconverged() == 0);
    }

    return outcome;
  }
}
