package rankine.fem.space;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import rankine.fem.basis.ZoneMap;
import rankine.linalg.SmallMatrices;

/**
 * A tagged face of one of the rank's zones, as an {@link Element#face}.
 *
 * @param number the face's among those of its zone
 * @param rows of its nodes, in the order of the face's element
 * @param outward 1 if the cross product of that element's tangents points out of the zone, else -1
 */
public record BoundaryFace(int tag, int zone, int number, int[] rows, double outward) {
  public static List<BoundaryFace> all(Spaces spaces) {
    List<BoundaryFace> faces = new ArrayList<>();
    int[] nodeRows = spaces.restriction().nodeRows();
    for (int face = 0; face < spaces.mesh().facesPerZone(); face++) {
      BoundaryFace reference = reference(spaces, face);
      for (int zone = 0; zone < spaces.zoneCount(); zone++) {
        int tag = spaces.boundaryAttribute(zone, face);
        if (tag != 0) {
          int[] rows = new int[reference.rows.length];
          for (int node = 0; node < rows.length; node++) {
            rows[node] =
                nodeRows[spaces.batching().at(zone, spaces.shape().nodes(), reference.rows[node])];
          }
          faces.add(new BoundaryFace(tag, zone, face, rows, reference.outward));
        }
      }
    }
    return faces;
  }

  /** The rows of all these faces, with repeats. */
  public static IntStream rows(List<BoundaryFace> faces) {
    return faces.stream().flatMapToInt(face -> Arrays.stream(face.rows));
  }

  /** A face of the reference zone, with the zone's nodes for rows. */
  private static BoundaryFace reference(Spaces spaces, int face) {
    boolean simplex = spaces.isSimplicial();
    double[][] all = spaces.mesh().referenceCorners();
    double[][] corners =
        IntStream.range(0, all.length)
            .filter(c -> simplex ? c != face : all[c][face / 2] == face % 2)
            .mapToObj(c -> all[c])
            .toArray(double[][]::new);
    double[][] tangents = new double[spaces.dimension() - 1][];
    Arrays.setAll(tangents, t -> SmallMatrices.plus(corners[t + 1], -1, corners[0]));
    double[] centre = new double[spaces.dimension()];
    Arrays.fill(centre, simplex ? 1.0 / (centre.length + 1) : 0.5);
    double[][] nodes = spaces.element().nodePoints();
    int[] onFace = spaces.element().faceNodes()[face];
    int[] order =
        Arrays.stream(spaces.element().face().nodePoints())
            .mapToInt(
                point -> {
                  double[] place = corners[0];
                  for (int t = 0; t < tangents.length; t++) {
                    place = SmallMatrices.plus(place, point[t], tangents[t]);
                  }
                  double[] wanted = place;
                  return Arrays.stream(onFace)
                      .filter(
                          node ->
                              SmallMatrices.norm(SmallMatrices.plus(nodes[node], -1, wanted))
                                  < 1e-10)
                      .findFirst()
                      .orElseThrow();
                })
            .toArray();
    return new BoundaryFace(
        0,
        0,
        face,
        order,
        Math.signum(
            SmallMatrices.dot(
                SmallMatrices.cross(tangents), SmallMatrices.plus(corners[0], -1, centre))));
  }

  /** Its nodes' part of a field, both by component. */
  public double[][] gather(double[][] field) {
    double[][] values = new double[field.length][rows.length];
    for (int c = 0; c < field.length; c++) {
      for (int node = 0; node < rows.length; node++) {
        values[c][node] = field[c][rows[node]];
      }
    }
    return values;
  }

  /**
   * Its outward normals, as long as the ratio of its area to the reference face's.
   *
   * @param gradients from its nodes to the points that are wanted
   * @param nodes its positions, by component
   * @return by point and component
   */
  public double[][] normals(List<ZoneMap> gradients, double[][] nodes) {
    double[][][] tangents =
        new double[gradients.isEmpty() ? 1 : gradients.getFirst().rows()][gradients.size()]
            [nodes.length];
    for (int c = 0; c < nodes.length; c++) {
      // From the first node, so that a face across an axis has exact zeros in its normal.
      double[] offsets = nodes[c].clone();
      for (int node = 0; node < offsets.length; node++) {
        offsets[node] -= nodes[c][0];
      }
      for (int t = 0; t < gradients.size(); t++) {
        double[] along = gradients.get(t).apply(offsets);
        for (int point = 0; point < along.length; point++) {
          tangents[point][t][c] = along[point];
        }
      }
    }
    double[][] normals = new double[tangents.length][];
    for (int point = 0; point < normals.length; point++) {
      normals[point] = SmallMatrices.scaled(outward, SmallMatrices.cross(tangents[point]));
    }
    return normals;
  }

  /** The points, segments or triangles between a face's nodes, turning as the face does. */
  public static int[][] facets(Spaces spaces) {
    int degree = spaces.orders().kinematic();
    if (spaces.dimension() < 3) {
      return spaces.dimension() == 1
          ? new int[][] {{0}}
          : IntStream.range(0, degree)
              .mapToObj(node -> new int[] {node, node + 1})
              .toArray(int[][]::new);
    }
    List<int[]> triangles = new ArrayList<>();
    for (int j = 0, row = 0; j < degree; j++) {
      int length = degree + 1 - (spaces.isSimplicial() ? j : 0);
      for (int node = row; node < row + length - 1; node++) {
        triangles.add(new int[] {node, node + 1, node + length});
        if (!spaces.isSimplicial() || node < row + length - 2) {
          triangles.add(new int[] {node + 1, node + length + 1, node + length});
        }
      }
      row += length;
    }
    return triangles.toArray(int[][]::new);
  }
}
