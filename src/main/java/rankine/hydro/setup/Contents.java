package rankine.hydro.setup;

import rankine.fem.evaluate.ZoneBlock;

/** What gives the zones their mass. Several threads may call it at once. */
@FunctionalInterface
public interface Contents {
  /**
   * A block's zones. The places are tables by component.
   *
   * @param volumes w W det J at the points
   */
  record Geometry(
      ZoneBlock block,
      double[][][] nodes,
      double[][][] points,
      double[][][] energyNodes,
      double[][] volumes) {}

  /** The density at these places. */
  double[][] density(ZoneBlock block, double[][][] places);

  /**
   * The density at the quadrature points. This is called once for each block, and before {@link
   * #density}.
   */
  default double[][] fill(Geometry zones) {
    return density(zones.block(), zones.points());
  }

  /**
   * Whether the points' masses take the density's interpolant, as in Laghos, and not the density
   * itself.
   */
  default boolean interpolatesDensity() {
    return false;
  }
}
