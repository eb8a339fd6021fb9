package rankine.mesh;

import java.math.BigInteger;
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
   */
  Lattice lattice(long zone, long intervals);

  /** A face's boundary attribute, or 0. */
  int boundaryAttribute(long zone, int face);

  /** The count of points in a lattice with so many intervals along each edge of each zone. */
  default BigInteger latticeSize(BigInteger intervals) {
    BigInteger size = BigInteger.ZERO;
    BigInteger inside = BigInteger.ONE;
    for (int entity = 0; entity <= dimension(); entity++) {
      size = size.add(inside.multiply(BigInteger.valueOf(entityCount(entity))));
      // An entity of dimension k has (n - 1)^k points inside, or on a simplex (n - 1) choose k.
      BigInteger step = BigInteger.valueOf(isSimplicial() ? entity + 1 : 1);
      inside = inside.multiply(intervals.subtract(step)).divide(step);
    }
    return size;
  }
}
