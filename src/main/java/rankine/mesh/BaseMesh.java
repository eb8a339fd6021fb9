package rankine.mesh;

import java.math.BigInteger;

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
   */
  Lattice lattice(long zone, long intervals);

  /** A face's boundary attribute, or 0. */
  int boundaryAttribute(long zone, int face);

  /** The points of that lattice. */
  default BigInteger latticeSize(BigInteger intervals) {
    BigInteger size = BigInteger.ZERO;
    for (int entity = dimension(); entity >= 0; entity--) {
      size =
          size.multiply(intervals.subtract(BigInteger.ONE))
              .add(BigInteger.valueOf(entityCount(entity)));
    }
    return size;
  }
}
