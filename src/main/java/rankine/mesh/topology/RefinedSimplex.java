package rankine.mesh.topology;

import java.util.Arrays;
import rankine.mesh.BaseMesh;

/**
 * A descendant of a base triangle or tetrahedron.
 *
 * @param corners on the lattice of 2^levels intervals in the base zone
 */
record RefinedSimplex(BaseMesh base, long baseZone, int levels, long[][] corners) {
  static RefinedSimplex of(RefinedMesh mesh, long zone) {
    return new RefinedSimplex(
        mesh.base(),
        mesh.baseZone(zone),
        mesh.levels(),
        Simplex.descendant(mesh.dimension(), mesh.levels(), zone));
  }

  void position(double[] reference, double[] image) {
    double[] inBase = new double[base.dimension()];
    for (int axis = 0; axis < inBase.length; axis++) {
      double offset = 0;
      for (int edge = 0; edge < inBase.length; edge++) {
        offset += reference[edge] * (double) (corners[edge + 1][axis] - corners[0][axis]);
      }
      inBase[axis] = Math.scalb((double) corners[0][axis] + offset, -levels);
    }
    base.position(baseZone, inBase, image);
  }

  /** The lattice point with that barycentric multi-index. */
  private long[] point(int[] index) {
    long[] point = new long[base.dimension()];
    for (int corner = 0; corner < corners.length; corner++) {
      for (int axis = 0; axis < point.length; axis++) {
        point[axis] += index[corner] * corners[corner][axis];
      }
    }
    return point;
  }

  void nodeNumbers(int degree, boolean joined, long[] numbers) {
    BaseMesh.Lattice lattice = base.lattice(baseZone, (long) degree << levels, joined);
    int[][] indices = Simplex.indices(base.dimension(), degree);
    Arrays.setAll(numbers, node -> lattice.number(point(indices[node])));
  }

  /** A face's centre, on the lattice of degree d. */
  private long[] faceCentre(int face) {
    int[] index = new int[corners.length];
    Arrays.setAll(index, corner -> corner == face ? 0 : 1);
    return point(index);
  }

  long faceNumber(int face, boolean joined) {
    return base.lattice(baseZone, (long) base.dimension() << levels, joined)
        .number(faceCentre(face));
  }

  int boundaryAttribute(int face) {
    long[] centre = faceCentre(face);
    long rest = (long) base.dimension() << levels;
    for (int axis = 0; axis < centre.length; axis++) {
      if (centre[axis] == 0) {
        return base.boundaryAttribute(baseZone, axis + 1);
      }
      rest -= centre[axis];
    }
    return rest == 0 ? base.boundaryAttribute(baseZone, 0) : 0;
  }
}
