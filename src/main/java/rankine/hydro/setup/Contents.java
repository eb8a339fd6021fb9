package rankine.hydro.setup;

import rankine.fem.evaluate.ZoneBlock;

/** What gives the zones their mass. Points come as tables of a block, by component. */
@FunctionalInterface
public interface Contents {
  /** Several threads may call it at once. */
  double[][] density(ZoneBlock block, double[][][] points);

  /**
   * Whether the points' masses take the density's interpolant, as in Laghos, and not the density
   * itself.
   */
  default boolean interpolatesDensity() {
    return false;
  }

  /** Lets other work on a block share the survey's pass over the zones. */
  default void visit(ZoneBlock block, double[][][] nodes, double[][][] energyNodes) {}
}
