package rankine.mesh.topology;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.mesh.BaseMesh;
import rankine.mesh.MappedMesh;
import rankine.mesh.MeshPlan;
import rankine.mesh.Partitioning;
import rankine.support.Ints;

class SimplexMeshTest {
  private static double[] image(RefinedMesh mesh, long zone, double[] reference) {
    double[] image = new double[mesh.dimension()];
    mesh.position(zone, reference, image);
    return image;
  }

  private static double[][] corners(RefinedMesh mesh, long zone) {
    return Arrays.stream(mesh.referenceCorners())
        .map(corner -> image(mesh, zone, corner))
        .toArray(double[][]::new);
  }

  @ParameterizedTest
  @CsvSource({"2, 0, 1", "2, 3, 2", "2, 1, 6", "3, 0, 6", "3, 2, 1", "3, 2, 3", "3, 1, 5"})
  void nodeNumbersMatchPlacesOneToOneWithoutGaps(int dimension, int levels, int degree) {
    RefinedMesh mesh = new RefinedMesh(SimplexBoxes.shuffled(dimension, degree), levels);
    int intervals = degree << levels;
    int[][] indices = Simplex.indices(dimension, degree);
    long[] numbers = new long[indices.length];
    TreeMap<Long, List<Long>> places = new TreeMap<>();
    for (long zone = 0; zone < mesh.zoneCount(); zone++) {
      mesh.nodeNumbers(zone, degree, numbers);
      for (int node = 0; node < numbers.length; node++) {
        double[] reference =
            Arrays.stream(indices[node]).skip(1).mapToDouble(i -> (double) i / degree).toArray();
        List<Long> place =
            Arrays.stream(image(mesh, zone, reference))
                .mapToObj(x -> Math.round(x * intervals))
                .toList();
        assertEquals(places.computeIfAbsent(numbers[node], _ -> place), place);
      }
    }
    int expected = Ints.power(intervals + 1, dimension);
    assertEquals(expected, places.size());
    assertEquals(List.of(0L, expected - 1L), List.of(places.firstKey(), places.lastKey()));
    assertEquals(
        BigInteger.valueOf(expected),
        new MeshPlan(mesh.base(), 0, 0, new Partitioning.Graph()).nodes((int) intervals));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void descendantsAreRightHandedEqualAndMeetFaceToFace(int dimension) {
    RefinedMesh mesh = new RefinedMesh(SimplexBoxes.shuffled(dimension, 7), 3);
    int[] across = mesh.neighbours(LongStream.range(0, mesh.zoneCount()).toArray());
    for (int zone = 0; zone < mesh.zoneCount(); zone++) {
      double[][] x = corners(mesh, zone);
      assertEquals(
          Math.pow(0.125, dimension),
          Simplex.determinant(dimension, (edge, axis) -> x[edge + 1][axis] - x[0][axis]));
      for (int face = 0; face <= dimension; face++) {
        int wall = 0;
        for (int axis = 0; axis < dimension; axis++) {
          int along = axis;
          double sum = Arrays.stream(x).mapToDouble(corner -> corner[along]).sum() - x[face][axis];
          wall = sum == 0 || sum == dimension ? axis + 1 : wall;
        }
        assertEquals(wall, mesh.boundaryAttribute(zone, face));
        assertEquals(wall > 0, across[zone * (dimension + 1) + face] < 0);
      }
    }
  }

  @Test
  void aMappedMeshHasTheNodesOfItsBase() {
    BaseMesh base = SimplexBoxes.shuffled(3, 1);
    assertEquals(
        BigInteger.valueOf(64),
        new MeshPlan(new MappedMesh(base, _ -> {}, (_, _) -> 0), 0, 0, new Partitioning.Graph())
            .nodes(3));
  }

  @Test
  void refusesAnUnknownFace() {
    assertEquals(-1, SimplexBoxes.shuffled(2, 1).findFace(new int[] {1, 2}));
  }
}
