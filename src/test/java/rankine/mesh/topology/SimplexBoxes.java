package rankine.mesh.topology;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The unit square or cube in triangles or tetrahedra. */
public final class SimplexBoxes {
  private static final int[][] PATHS_2D = {{0, 1, 3}, {0, 2, 3}};
  private static final int[][] PATHS_3D = {
    {0, 1, 3, 7}, {0, 1, 5, 7}, {0, 2, 3, 7}, {0, 2, 6, 7}, {0, 4, 5, 7}, {0, 4, 6, 7}
  };

  private SimplexBoxes() {}

  /** With walls all round, and each zone's vertices in a random right-handed order. */
  public static StoredMesh shuffled(int dimension, long seed) {
    double[] vertices = new double[dimension << dimension];
    Arrays.setAll(vertices, k -> ((k / dimension) >> (k % dimension)) & 1);
    Random random = new Random(seed);
    int[][] paths = dimension == 2 ? PATHS_2D : PATHS_3D;
    List<Integer> corners = new ArrayList<>();
    for (int[] path : paths) {
      Arrays.stream(path).forEach(corners::add);
      List<Integer> zone = corners.subList(corners.size() - path.length, corners.size());
      do {
        Collections.shuffle(zone, random);
      } while (Simplex.determinant(
              dimension,
              (edge, axis) ->
                  vertices[zone.get(edge + 1) * dimension + axis]
                      - vertices[zone.get(0) * dimension + axis])
          < 0);
    }
    SimplexMesh mesh =
        new SimplexMesh(
            dimension, vertices, corners.stream().mapToInt(Integer::intValue).toArray(), null);
    for (int[] path : paths) {
      mesh.tagFace(
          mesh.findFace(Arrays.copyOfRange(path, 0, dimension)),
          1 + Integer.numberOfTrailingZeros(path[dimension] ^ path[dimension - 1]));
      mesh.tagFace(
          mesh.findFace(Arrays.copyOfRange(path, 1, dimension + 1)),
          1 + Integer.numberOfTrailingZeros(path[1]));
    }
    return mesh;
  }
}
