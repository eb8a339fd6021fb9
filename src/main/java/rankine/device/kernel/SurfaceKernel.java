package rankine.device.kernel;

import rankine.device.DeviceVector;

/**
 * Finds the normals of curved walls where their nodes are now. A search walks from the node's first
 * vertex to the nearest, and blends the normals of the facet there that holds the node. It keeps
 * nothing from earlier searches, so a restart finds the same bits.
 */
@FunctionalInterface
public interface SurfaceKernel {
  /** A vertex's numbers: its position and its normal. All vectors here have three components. */
  int VERTEX = 6;

  /** A facet's numbers: the gradients of its second and third barycentric coordinate. */
  int FACET = 6;

  /** A node that lies further than this outside the best facet is sought in the next ring too. */
  double OUTSIDE = 1e-6;

  /**
   * Segments or triangles, and the nodes that ask.
   *
   * @param ringStarts where each vertex's facets begin in {@code rings}, and where the last one's
   *     end
   * @param corners three vertices for each facet; a segment repeats its second
   * @param queries for each: the node's row, its first vertex, and its row in the result
   * @param drifts for each query, the velocity of its wall
   */
  record Table(
      double[] vertices,
      int[] ringStarts,
      int[] rings,
      int[] corners,
      double[] facets,
      int[] queries,
      double[] drifts) {}

  /**
   * Gives the result's first components the normals at that time, of about unit length. With a lead
   * above zero, the next get those where the velocity takes the nodes in that much more time.
   */
  void normals(
      DeviceVector position, DeviceVector velocity, double time, double lead, DeviceVector result);
}
