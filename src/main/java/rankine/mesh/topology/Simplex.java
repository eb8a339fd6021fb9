package rankine.mesh.topology;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import rankine.device.kernel.LineMatrix;
import rankine.support.Ints;

/**
 * The unit right triangle or tetrahedron. Corner 0 is the origin and corner a + 1 ends axis a; face
 * f lies opposite corner f.
 */
public final class Simplex {
  /**
   * By dimension and child: the two corners of the parent between which each of the child's lies.
   * Bey's order (1995) keeps all descendants within three shapes.
   */
  private static final int[][][] CHILDREN = {
    {{0, 0, 0, 1, 0, 2}, {0, 1, 1, 1, 1, 2}, {0, 2, 1, 2, 2, 2}, {1, 2, 0, 2, 0, 1}},
    {
      {0, 0, 0, 1, 0, 2, 0, 3},
      {0, 1, 1, 1, 1, 2, 1, 3},
      {0, 2, 1, 2, 2, 2, 2, 3},
      {0, 3, 1, 3, 2, 3, 3, 3},
      {0, 1, 0, 2, 0, 3, 1, 3},
      {0, 1, 0, 2, 1, 2, 1, 3},
      {0, 2, 0, 3, 1, 3, 2, 3},
      {0, 2, 1, 2, 1, 3, 2, 3}
    }
  };

  private Simplex() {}

  /** The dimension of the polynomials of that degree. */
  public static int size(int dimension, int degree) {
    int size = 1;
    for (int k = 1; k <= dimension; k++) {
      size = size * (degree + k) / k;
    }
    return size;
  }

  /**
   * The barycentric multi-indices that sum to the degree, the one of the first axis running
   * fastest.
   */
  public static int[][] indices(int dimension, int degree) {
    List<int[]> indices = new ArrayList<>();
    for (int item = 0; item < Ints.power(degree + 1, dimension); item++) {
      int[] index = new int[dimension + 1];
      index[0] = degree;
      for (int corner = 1, rest = item; corner <= dimension; corner++, rest /= degree + 1) {
        index[corner] = rest % (degree + 1);
        index[0] -= index[corner];
      }
      if (index[0] >= 0) {
        indices.add(index);
      }
    }
    return indices.toArray(int[][]::new);
  }

  /** Moves a point of the unit cube to its image when the cube is collapsed onto the simplex. */
  public static void collapse(double[] point) {
    for (int axis = 0; axis < point.length; axis++) {
      for (int lower = 0; lower < axis; lower++) {
        point[lower] *= 1 - point[axis];
      }
    }
  }

  /**
   * The corners of a descendant, right-handed, on the lattice of 2^levels intervals.
   *
   * @param path d bits for each refinement, the last one lowest
   */
  static long[][] descendant(int dimension, int levels, long path) {
    long[][] corners = new long[dimension + 1][];
    Arrays.setAll(corners, _ -> new long[dimension]);
    long[] parent = new long[dimension + 1];
    for (int axis = 0; axis < dimension; axis++) {
      corners[axis + 1][axis] = 1;
      for (int level = levels - 1; level >= 0; level--) {
        int[] ends =
            CHILDREN[dimension - 2][(int) (path >> (level * dimension)) & ((1 << dimension) - 1)];
        for (int corner = 0; corner <= dimension; corner++) {
          parent[corner] = corners[corner][axis];
        }
        for (int corner = 0; corner <= dimension; corner++) {
          corners[corner][axis] = parent[ends[2 * corner]] + parent[ends[2 * corner + 1]];
        }
      }
    }
    if (determinant(
            dimension, (edge, axis) -> (double) (corners[edge + 1][axis] - corners[0][axis]))
        < 0) {
      Collections.swap(Arrays.asList(corners), dimension - 1, dimension);
    }
    return corners;
  }

  /** Of the matrix whose row i is the edge from corner 0 to corner i + 1. */
  public static double determinant(int dimension, LineMatrix.Entry e) {
    if (dimension == 1) {
      return e.at(0, 0);
    }
    if (dimension == 2) {
      return e.at(0, 0) * e.at(1, 1) - e.at(0, 1) * e.at(1, 0);
    }
    double sum = 0;
    for (int c = 0; c < 3; c++) {
      sum +=
          e.at(0, c)
              * (e.at(1, (c + 1) % 3) * e.at(2, (c + 2) % 3)
                  - e.at(1, (c + 2) % 3) * e.at(2, (c + 1) % 3));
    }
    return sum;
  }
}
