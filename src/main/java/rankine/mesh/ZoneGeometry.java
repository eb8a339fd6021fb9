package rankine.mesh;

/**
 * The shape of curved zones. The reference zones are [0,1]^d and the unit right simplex, with their
 * corners in the order in which the mesh was given the zone's vertices.
 */
@FunctionalInterface
public interface ZoneGeometry {
  /** The image of a reference point. Several threads may call at once. */
  void position(int zone, double[] reference, double[] image);
}
