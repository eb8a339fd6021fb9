package rankine.hydro.setup;

import java.util.BitSet;
import java.util.Optional;
import rankine.fem.assembly.Assembly;
import rankine.hydro.boundary.BoundaryConditions;
import rankine.hydro.remap.Remap;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.Vector;

/**
 * What holds the gas at the boundary, beside the components that the spaces hold. It outlasts a
 * rebuild. The methods are collective.
 */
interface Boundaries extends AutoCloseable {
  /** The walls of attributes 1, 2 and 3, which the spaces hold by themselves. */
  Boundaries BY_ATTRIBUTE = new Boundaries() {};

  /** Completes the initial velocity, whose held components are zero. */
  default void impose(double[][] velocities) {}

  /** Keeps of a change of velocity what the walls that follow no axis allow now. */
  default void project(double[][] change) {}

  /** The walls that follow no axis. */
  default Optional<ConjugateGradient.Walls> walls() {
    return Optional.empty();
  }

  /** The same walls, as a remap needs them. */
  default Remap.Walls forRemap() {
    return new Remap.Walls(Optional.empty(), Optional.empty(), new BitSet());
  }

  /** The weight is Mv g, the held components included, if there is gravity. */
  default BoundaryConditions boundaries(
      Assembly assembly, ZoneSurvey survey, Optional<Vector> weight) {
    return BoundaryConditions.none();
  }

  @Override
  default void close() {}
}
