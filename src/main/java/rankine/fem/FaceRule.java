package rankine.fem;

import java.util.Arrays;
import java.util.stream.IntStream;
import rankine.device.LineMatrix;
import rankine.support.Ints;

/** One face of the reference zone: a quadrature, and the slopes of the face's basis along it. */
final class FaceRule {
  /** The zone's nodes on this face. */
  final int[] nodes;

  private final Element element;
  private final int degree;
  private final double[][] tangents;
  private final double outward;

  /** By point and node: the weight times the basis function. */
  private final double[][] weighted;

  /** By point or node, tangent and node. */
  private final double[][][] slopesAtPoints;

  private final double[][][] slopesAtNodes;

  FaceRule(Spaces spaces, int face) {
    element = spaces.element();
    degree = spaces.orders().kinematic();
    nodes = element.faceNodes()[face];
    int dimension = spaces.dimension();
    boolean simplex = spaces.isSimplicial();
    double[][] all = spaces.mesh().referenceCorners();
    double[][] corners =
        IntStream.range(0, all.length)
            .filter(c -> simplex ? c != face : all[c][face / 2] == face % 2)
            .mapToObj(c -> all[c])
            .toArray(double[][]::new);
    tangents = new double[dimension - 1][];
    Arrays.setAll(tangents, t -> along(corners[t + 1], -1, corners[0]));
    double[] normal = cross(tangents);
    double centre = simplex ? 1.0 / (dimension + 1) : 0.5;
    outward =
        Math.signum(
            IntStream.range(0, dimension)
                .mapToDouble(c -> normal[c] * (corners[0][c] - centre))
                .sum());

    // Exact for a basis function times the normal, which together have degree d k at most.
    int line = (dimension * degree + 3) / 2;
    double[] abscissae = Gauss.points(line);
    double[] weights = Gauss.weights(line);
    weighted = new double[Ints.power(line, dimension - 1)][];
    slopesAtPoints = new double[weighted.length][][];
    for (int point = 0; point < weighted.length; point++) {
      double[] place = corners[0];
      double weight = 1;
      double reach = 1;
      for (int t = 0, rest = point; t < tangents.length; t++, rest /= line) {
        place = along(place, reach * abscissae[rest % line], tangents[t]);
        weight *= reach * weights[rest % line];
        reach *= simplex ? 1 - abscissae[rest % line] : 1;
      }
      weighted[point] = along(new double[nodes.length], weight, basis(place));
      slopesAtPoints[point] = slopes(place);
    }
    double[][] nodePoints = element.nodePoints();
    slopesAtNodes =
        Arrays.stream(nodes).mapToObj(node -> slopes(nodePoints[node])).toArray(double[][][]::new);
  }

  private static double[] along(double[] start, double distance, double[] direction) {
    double[] end = new double[start.length];
    Arrays.setAll(end, i -> Math.fma(distance, direction[i], start[i]));
    return end;
  }

  private double[] basis(double[] place) {
    double[] all = element.continuousBasis(place);
    return Arrays.stream(nodes).mapToDouble(node -> all[node]).toArray();
  }

  /** Along a line the basis has degree k, so k + 1 values on a short chord give exact slopes. */
  private double[][] slopes(double[] place) {
    double[] samples = Gauss.lobattoPoints(degree + 1);
    LineMatrix middle = new LagrangeBasis(samples).derivatives(new double[] {0.5});
    double[][] slopes = new double[tangents.length][nodes.length];
    for (int t = 0; t < tangents.length; t++) {
      for (int i = 0; i < samples.length; i++) {
        slopes[t] =
            along(
                slopes[t],
                middle.at(0, i) * degree,
                basis(along(place, (samples[i] - 0.5) / degree, tangents[t])));
      }
    }
    return slopes;
  }

  /** A vector perpendicular to d - 1 others, as long as the area that they span. */
  private static double[] cross(double[][] t) {
    return switch (t.length) {
      case 0 -> new double[] {1};
      case 1 -> new double[] {t[0][1], -t[0][0]};
      default ->
          new double[] {
            t[0][1] * t[1][2] - t[0][2] * t[1][1],
            t[0][2] * t[1][0] - t[0][0] * t[1][2],
            t[0][0] * t[1][1] - t[0][1] * t[1][0]
          };
    };
  }

  private double[] normal(double[][] slopes, double[][] positions) {
    int dimension = tangents.length + 1;
    double[][] images = new double[tangents.length][dimension];
    for (int t = 0; t < images.length; t++) {
      for (int node = 1; node < nodes.length; node++) {
        for (int c = 0; c < dimension; c++) {
          images[t][c] += slopes[t][node] * (positions[node][c] - positions[0][c]);
        }
      }
    }
    double[] normal = cross(images);
    for (int c = 0; c < dimension; c++) {
      normal[c] *= outward;
    }
    return normal;
  }

  double[] normalAt(int node, double[][] positions) {
    return normal(slopesAtNodes[node], positions);
  }

  double[][] areas(double[][] positions) {
    double[][] areas = new double[nodes.length][tangents.length + 1];
    for (int point = 0; point < weighted.length; point++) {
      double[] normal = normal(slopesAtPoints[point], positions);
      for (int node = 0; node < nodes.length; node++) {
        for (int c = 0; c < normal.length; c++) {
          areas[node][c] += weighted[point][node] * normal[c];
        }
      }
    }
    return areas;
  }
}
