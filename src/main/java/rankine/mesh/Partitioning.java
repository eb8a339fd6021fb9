package rankine.mesh;

/** How the zones are to be dealt to the ranks. */
public sealed interface Partitioning {
  /**
   * Parts by METIS, or along a space-filling curve where METIS is absent. A case's box is cut into
   * equal blocks, if the ranks divide it.
   */
  record Graph() implements Partitioning {}

  /** Equal slabs of the bounding box along each axis; a zone goes where its centre is. */
  record Cartesian(int[] slabs) implements Partitioning {}

  /** Equal blocks of a {@link BoxMesh}, so many along each axis; each rank lists only its own. */
  record Blocks(int[] ranks) implements Partitioning {}
}
