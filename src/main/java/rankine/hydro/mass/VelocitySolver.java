package rankine.hydro.mass;

import rankine.linalg.ConjugateGradient;
import rankine.linalg.Vector;

/** Solves with the velocity's mass matrix; the walls' components come out zero. */
@FunctionalInterface
public interface VelocitySolver extends AutoCloseable {
  /** Overwrites the right-hand side. A solve of all components counts its iterations for each. */
  ConjugateGradient.Outcome solve(Vector inPlace);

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
