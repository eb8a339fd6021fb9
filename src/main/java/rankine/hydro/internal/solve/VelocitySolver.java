package rankine.hydro.internal.solve;

import rankine.linalg.ConjugateGradient;
import rankine.linalg.Vector;

/** Solves with the velocity's mass matrix; the walls' components come out zero. */
@FunctionalInterface
public interface VelocitySolver extends AutoCloseable {
  /** Overwrites the right-hand side. A solve of all components counts its iterations for each. */
  ConjugateGradient.Outcome solve(Vector inPlace);

  @Override
  default void close() {}
}
