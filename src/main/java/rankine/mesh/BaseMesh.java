package rankine.mesh;

import java.util.List;
import rankine.mesh.topology.Simplex;

/**
 * An unrefined, conforming mesh of one kind of zone. A segment, quadrilateral or hexahedron is an
 * image of [0,1]^d; its face 2a + s is where reference coordinate a equals s. A triangle or
 * tetrahedron is an image of the {@link Simplex}.
 */
public interface BaseMesh {
  int dimension();

  /** Whether the zones are triangles or tetrahedra. */
  default boolean isSimplicial() {
    return false;
  }

  long zoneCount();

  /** The number of vertices, edges, faces or cells, by their dimension. */
  long entityCount(int entityDimension);

  Bounds bounds();

  /** The image of a reference point. */
  void position(long zone, double[] reference, double[] image);

  /** Global numbers for the points of a lattice in one zone. */
  @FunctionalInterface
  interface Lattice {
    long number(long[] point);
  }

  /**
   * The lattice that cuts each zone into {@code intervals} along every axis. Zones agree on the
   * numbers of the points that they share, and the numbers have no gaps.
   *
   * @param joined whether all images of a point have one number. Where the corners of a face on a
   *     seam then share a number, the plain lattice orders them alike on both sides
   */
  Lattice lattice(long zone, long intervals, boolean joined);

  /**
   * How it repeats. Its zones lie side by side, so a point on a seam has several lattice numbers.
   */
  Periods periods();

  /** The {@link #entityCount} in which all images of an entity count as one. */
  long joinedCount(int entityDimension);

  /** The point, or on a periodic mesh all of its images that a zone may hold. */
  default List<double[]> images(double[] point) {
    return periods().isEmpty() ? List.of(point) : periods().images(point, bounds());
  }

  /** A face's boundary attribute; 0 if it has none, as on a seam. */
  int boundaryAttribute(long zone, int face);
}
