package rankine.physics;

/**
 * An initial state and the physics that acts on it. A point x has as many entries as dimensions.
 */
public interface Problem extends Model {

  /** The ratio of specific heats. A zone takes its centre's. */
  double gamma(double[] x);

  double density(double[] x);

  double pressure(double[] x);

  default double velocity(double[] x, int component) {
    return 0;
  }

  default double specificEnergy(double[] x) {
    return pressure(x) / ((gamma(x) - 1) * density(x));
  }

  default boolean existsIn(int dimension) {
    return dimension > 1;
  }

  /** The energy released at the origin, of which the mesh's orthant gets its share; or 0. */
  default double blastEnergy() {
    return 0;
  }

  /** Whether the initial velocity field solves the problem at all times. */
  default boolean isSteady() {
    return false;
  }
}
