package rankine.hydro.mass;

import rankine.linalg.ConjugateGradient;
import rankine.linalg.Vector;

/** Solves with the velocity's mass matrix; the walls' components come out zero. */
@FunctionalInterface
public interface VelocitySolver extends AutoCloseable {
  /** Overwrites the right-hand side. A solve of all components counts its iterations for each. */
  ConjugateGradient.Outcome solve(Vector inPlace);

  /**
   * As {@link #solve}, but the outcome may be left to {@link #takeQueued}, so that the host need
   * not wait.
   */
  default ConjugateGradient.Outcome queue(Vector inPlace) {
    return solve(inPlace);
  }

  default ConjugateGradient.Outcome takeQueued() {
    return ConjugateGradient.Outcome.NONE;
  }

  /**
   * Takes up the mass matrix's weights, which a remap has changed in place. Collective.
   *
   * @param inverseDiagonal of the new matrix, as one component
   */
  default void renew(Vector inverseDiagonal) {
    throw new UnsupportedOperationException("a solver with a matrix cannot follow a remap");
  }

  @Override
  default void close() {}
}
