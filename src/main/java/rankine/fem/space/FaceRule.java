package rankine.fem.space;

import java.util.Arrays;
import java.util.function.BiPredicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rankine.device.kernel.LineMatrix;
import rankine.fem.basis.Element;
import rankine.fem.basis.Gauss;
import rankine.fem.basis.LagrangeBasis;
import rankine.linalg.SmallMatrices;
import rankine.mesh.topology.Simplex;
import rankine.support.Ints;

/** One face of the reference zone: a quadrature, and the gradients of the face's basis along it. */
final class FaceRule {
  /** Below this share of the mean, a node's ∫ φ dS counts as nothing. */
  private static final double WEIGHTLESS = 0.05;

  /** The zone's nodes on this face. */
  final int[] nodes;

  final int[][] facets;

  /**
   * By node: the sign of ∫ φ dS, which may be negative on a triangle, or 0 if it is next to
   * nothing.
   */
  private final double[] signs;

  private final Element element;
  private final int degree;
  private final double[][] tangents;
  private final double outward;

  /** By point and node: the weight times the basis function. */
  private final double[][] weighted;

  /** By point or node, tangent and node. */
  private final double[][][] gradientsAtPoints;

  private final double[][][] gradientsAtNodes;

  /** The factor on an area at each place; none on a planar mesh. */
  private final @Nullable ToDoubleFunction<double[]> areaWeight;

  /** By point and node: the basis function. */
  private final double[][] values;

  FaceRule(Spaces spaces, int face, @Nullable ToDoubleFunction<double[]> areaWeight) {
    this.areaWeight = areaWeight;
    element = spaces.element();
    degree = spaces.orders().kinematic();
    nodes = element.faceNodes()[face];
    int dimension = spaces.dimension();
    boolean simplex = spaces.isSimplicial();
    facets = facets(dimension, simplex, face);
    double[][] all = spaces.mesh().referenceCorners();
    double[][] corners =
        IntStream.range(0, all.length)
            .filter(c -> simplex ? c != face : all[c][face / 2] == face % 2)
            .mapToObj(c -> all[c])
            .toArray(double[][]::new);
    tangents = new double[dimension - 1][];
    Arrays.setAll(tangents, t -> SmallMatrices.plus(corners[t + 1], -1, corners[0]));
    double[] normal = SmallMatrices.cross(tangents);
    double centre = simplex ? 1.0 / (dimension + 1) : 0.5;
    outward =
        Math.signum(
            IntStream.range(0, dimension)
                .mapToDouble(c -> normal[c] * (corners[0][c] - centre))
                .sum());

    // Exact for a basis function times the normal, which together have degree d k at most,
    // and times a weight that is linear in the position.
    int line = ((areaWeight == null ? dimension : dimension + 1) * degree + 3) / 2;
    double[] abscissae = Gauss.points(line);
    double[] weights = Gauss.weights(line);
    weighted = new double[Ints.power(line, dimension - 1)][];
    values = new double[weighted.length][];
    gradientsAtPoints = new double[weighted.length][][];
    for (int point = 0; point < weighted.length; point++) {
      double[] place = corners[0];
      double weight = 1;
      double reach = 1;
      for (int t = 0, rest = point; t < tangents.length; t++, rest /= line) {
        place = SmallMatrices.plus(place, reach * abscissae[rest % line], tangents[t]);
        weight *= reach * weights[rest % line];
        reach *= simplex ? 1 - abscissae[rest % line] : 1;
      }
      values[point] = basis(place);
      weighted[point] = SmallMatrices.scaled(weight, values[point]);
      gradientsAtPoints[point] = gradients(place);
    }
    signs = new double[nodes.length];
    Arrays.fill(signs, 1);
    for (int node = 0; simplex && dimension == 3 && node < nodes.length; node++) {
      int column = node;
      double integral = Arrays.stream(weighted).mapToDouble(point -> point[column]).sum();
      signs[node] = Math.abs(integral) < WEIGHTLESS / 2 / nodes.length ? 0 : Math.signum(integral);
    }
    double[][] nodePoints = element.nodePoints();
    gradientsAtNodes =
        Arrays.stream(nodes)
            .mapToObj(node -> gradients(nodePoints[node]))
            .toArray(double[][][]::new);
  }

  /** On the lattice of the face's nodes, a facet is any d of them that are all neighbours. */
  private int[][] facets(int dimension, boolean simplex, int face) {
    int[][] indices = simplex ? Simplex.indices(dimension, degree) : new int[0][];
    int[][] lattice = new int[nodes.length][];
    Arrays.setAll(
        lattice,
        node ->
            simplex
                ? IntStream.rangeClosed(0, dimension)
                    .filter(corner -> corner != face)
                    .map(corner -> indices[nodes[node]][corner])
                    .toArray()
                : new int[] {
                  node % (degree + 1),
                  node / (degree + 1),
                  -node % (degree + 1) - node / (degree + 1)
                });
    BiPredicate<Integer, Integer> adjacent =
        (a, b) ->
            IntStream.range(0, lattice[a].length)
                    .map(k -> Math.abs(lattice[a][k] - lattice[b][k]))
                    .sum()
                == 2;
    Stream<int[]> cliques = IntStream.range(0, nodes.length).mapToObj(node -> new int[] {node});
    for (int size = 1; size < dimension; size++) {
      cliques =
          cliques.flatMap(
              some ->
                  IntStream.range(some[some.length - 1] + 1, nodes.length)
                      .filter(
                          next -> Arrays.stream(some).allMatch(node -> adjacent.test(node, next)))
                      .mapToObj(
                          next ->
                              IntStream.concat(Arrays.stream(some), IntStream.of(next)).toArray()));
    }
    return cliques.toArray(int[][]::new);
  }

  private double[] basis(double[] place) {
    double[] all = element.continuousBasis(place);
    return Arrays.stream(nodes).mapToDouble(node -> all[node]).toArray();
  }

  /** Along a line the basis has degree k, so k + 1 values on a short chord give exact gradients. */
  private double[][] gradients(double[] place) {
    double[] samples = Gauss.lobattoPoints(degree + 1);
    LineMatrix middle = new LagrangeBasis(samples).derivatives(new double[] {0.5});
    double[][] gradients = new double[tangents.length][nodes.length];
    for (int t = 0; t < tangents.length; t++) {
      for (int i = 0; i < samples.length; i++) {
        gradients[t] =
            SmallMatrices.plus(
                gradients[t],
                middle.at(0, i) * degree,
                basis(SmallMatrices.plus(place, (samples[i] - 0.5) / degree, tangents[t])));
      }
    }
    return gradients;
  }

  private double[] normal(double[][] gradients, double[][] positions) {
    int dimension = tangents.length + 1;
    double[][] images = new double[tangents.length][dimension];
    for (int t = 0; t < images.length; t++) {
      for (int node = 1; node < nodes.length; node++) {
        for (int c = 0; c < dimension; c++) {
          images[t][c] += gradients[t][node] * (positions[node][c] - positions[0][c]);
        }
      }
    }
    double[] normal = SmallMatrices.cross(images);
    for (int c = 0; c < dimension; c++) {
      normal[c] *= outward;
    }
    return normal;
  }

  double[] normalAt(int node, double[][] positions) {
    return normal(gradientsAtNodes[node], positions);
  }

  /** ∫ f φ n dS; f is 1 if there is none. */
  double[][] areas(double[][] positions, @Nullable ToDoubleFunction<double[]> f) {
    double[][] areas = new double[nodes.length][tangents.length + 1];
    for (int point = 0; point < weighted.length; point++) {
      double[] normal = normal(gradientsAtPoints[point], positions);
      if (f != null || areaWeight != null) {
        double[] x = place(point, positions);
        normal = f == null ? normal : SmallMatrices.scaled(f.applyAsDouble(x), normal);
        normal =
            areaWeight == null ? normal : SmallMatrices.scaled(areaWeight.applyAsDouble(x), normal);
      }
      for (int node = 0; node < nodes.length; node++) {
        for (int c = 0; c < normal.length; c++) {
          areas[node][c] += weighted[point][node] * normal[c];
        }
      }
    }
    return areas;
  }

  private double[] place(int point, double[][] positions) {
    double[] x = new double[tangents.length + 1];
    for (int node = 0; node < nodes.length; node++) {
      for (int c = 0; c < x.length; c++) {
        x[c] += values[point][node] * positions[node][c];
      }
    }
    return x;
  }

  double[][] nodeNormals(double[][] positions) {
    double[][] normals = areas(positions, null);
    for (int node = 0; node < normals.length; node++) {
      normals[node] =
          signs[node] == 0
              ? normalAt(node, positions)
              : SmallMatrices.scaled(signs[node], normals[node]);
    }
    return normals;
  }
}
