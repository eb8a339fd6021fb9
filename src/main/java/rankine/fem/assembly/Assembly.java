package rankine.fem.assembly;

import org.jspecify.annotations.Nullable;
import rankine.device.DoubleArray;
import rankine.device.kernel.FieldValues;
import rankine.linalg.Vector;

/** The operators of a run, matrix-free or as matrices. Methods with vectors are collective. */
public interface Assembly extends AutoCloseable {
  /** Solves with the discontinuous space's mass matrix, which has a block for each zone. */
  interface LocalMass {
    /** Takes up the current weights. */
    void prepare();

    /** Overwrites b with a solution that is at least as accurate as the relative tolerance asks. */
    void solve(Vector b, double tolerance);
  }

  /**
   * Evaluates the point function, keeps its flux and its outputs, and returns this rank's largest
   * rate.
   */
  double update(FieldValues values);

  /**
   * As {@link #update}, but a GPU may return 0 at once, and count the rate in the next update's.
   */
  default double queueUpdate(FieldValues values) {
    return update(values);
  }

  /** Like {@link #update}, but returns each zone's largest rate. For diagnosis. */
  double[] zoneRates(FieldValues values);

  /**
   * force -= F 1 in the components that no wall holds, for a force that is zero on entry; and work
   * = Fᵀ velocity + source, if wanted.
   */
  void force(Vector force, Vector velocity, @Nullable Vector work);

  /** work = Fᵀ velocity + source. */
  void work(Vector velocity, Vector work);

  /** For the matrix with these weights at the points, and this inverse diagonal. */
  LocalMass localMass(DoubleArray weights, DoubleArray inverseDiagonal);

  /** The sum of the squares of this rank's Bernstein coefficients of a discontinuous field. */
  double reportedNormSquared(Vector field);

  /** This rank's share of Σ w |x|² over the points, for a continuous x. Overwrites the scratch. */
  double weightedSquare(DoubleArray weights, Vector x, Vector scratch);

  @Override
  void close();
}
