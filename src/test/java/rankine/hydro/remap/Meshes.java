package rankine.hydro.remap;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import rankine.linalg.SmallMatrices;
import rankine.mesh.BaseMesh;
import rankine.mesh.BoxMesh;
import rankine.mesh.MappedMesh;
import rankine.mesh.topology.StoredMesh;
import rankine.support.Ints;

/** Meshes of the unit box, and ways to bend them. */
final class Meshes {
  private Meshes() {}

  static BaseMesh box(int dimension, int zones) {
    long[] cells = new long[dimension];
    double[] widths = new double[dimension];
    Arrays.fill(cells, zones);
    Arrays.fill(widths, 1);
    return new BoxMesh(cells, widths);
  }

  /** x + amount × (1, -0.7, 0.5) Π sin πx, which keeps the boundary. */
  static UnaryOperator<double[]> bump(double amount) {
    return x -> {
      double height = amount;
      for (double each : x) {
        height *= Math.sin(Math.PI * each);
      }
      return SmallMatrices.plus(x, height, Arrays.copyOf(new double[] {1, -0.7, 0.5}, x.length));
    };
  }

  /** The same, with the nodes of the walls sliding too. */
  static double[] shear(double[] x) {
    double[] moved = bump(0.06).apply(x);
    for (int a = 0; a < x.length; a++) {
      moved[a] += 0.05 * x[a] * (1 - x[a]) * Math.cos(3 * x[(a + 1) % x.length]);
    }
    return moved;
  }

  /** The box's zones, each turned at random, with their vertices numbered at random. */
  static BaseMesh shuffled(int dimension, int zones, long seed) {
    Random random = new Random(seed);
    int count = Ints.power(zones + 1, dimension);
    List<Integer> names = new ArrayList<>(IntStream.range(0, count).boxed().toList());
    Collections.shuffle(names, random);
    double[] vertices = new double[count * dimension];
    for (int k = 0; k < vertices.length; k++) {
      int along = k / dimension / Ints.power(zones + 1, k % dimension) % (zones + 1);
      vertices[names.get(k / dimension) * dimension + k % dimension] = (double) along / zones;
    }
    int[] corners = new int[Ints.power(zones, dimension) << dimension];
    for (int zone = 0; zone < corners.length >> dimension; zone++) {
      int[] turn = rotation(dimension, random);
      for (int corner = 0; corner < 1 << dimension; corner++) {
        int vertex = 0;
        for (int a = 0; a < dimension; a++) {
          int cell = zone / Ints.power(zones, a) % zones;
          vertex += (cell + ((turn[corner] >> a) & 1)) * Ints.power(zones + 1, a);
        }
        corners[(zone << dimension) + corner] = names.get(vertex);
      }
    }
    return walled(StoredMesh.of(dimension, false, vertices, corners, null));
  }

  /** The corners after some quarter turns. */
  private static int[] rotation(int dimension, Random random) {
    int[] corners = IntStream.range(0, 1 << dimension).toArray();
    for (int turns = dimension == 1 ? 0 : random.nextInt(12); turns > 0; turns--) {
      int a = random.nextInt(dimension);
      int b = (a + 1) % dimension;
      Arrays.setAll(
          corners,
          k ->
              (corners[k] & ~(1 << a) & ~(1 << b))
                  | ((1 - ((corners[k] >> b) & 1)) << a)
                  | (((corners[k] >> a) & 1) << b));
    }
    return corners;
  }

  /** Five quadrilaterals, or their prisms: one in the middle, whose vertices have three zones. */
  static BaseMesh framed(int dimension) {
    double[] flat = {0, 0, 1, 0, 0, 1, 1, 1, .3, .3, .7, .35, .35, .7, .7, .7};
    int[] quads = {4, 5, 6, 7, 0, 1, 4, 5, 5, 1, 7, 3, 6, 7, 2, 3, 0, 4, 2, 6};
    if (dimension == 2) {
      return walled(StoredMesh.of(2, false, flat, quads, null));
    }
    double[] vertices = new double[48];
    Arrays.setAll(vertices, k -> k % 3 == 2 ? (k < 24 ? 0 : 1) : flat[k / 3 % 8 * 2 + k % 3]);
    int[] corners = new int[40];
    Arrays.setAll(corners, k -> quads[k / 8 * 4 + k % 4] + k / 4 % 2 * 8);
    return walled(StoredMesh.of(3, false, vertices, corners, null));
  }

  /** With attribute a + 1 on the box's sides across axis a. */
  private static BaseMesh walled(BaseMesh mesh) {
    return new MappedMesh(
        mesh,
        _ -> {},
        (zone, face) -> {
          double[] reference = new double[mesh.dimension()];
          double[] centre = new double[mesh.dimension()];
          Arrays.fill(reference, 0.5);
          reference[face / 2] = face % 2;
          mesh.position(zone, reference, centre);
          return IntStream.range(0, centre.length)
              .filter(a -> Math.abs(centre[a] - 0.5) > 0.5 - 1e-12)
              .map(a -> a + 1)
              .sum();
        });
  }
}
