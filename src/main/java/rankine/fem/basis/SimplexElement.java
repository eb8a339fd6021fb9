package rankine.fem.basis;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import rankine.mesh.topology.Simplex;
import rankine.support.Ints;

/** The unit right triangle or tetrahedron. */
final class SimplexElement implements Element {
  private final int dimension;
  private final Orders orders;
  private final SimplexBasis continuous;
  private final SimplexBasis local;

  SimplexElement(int dimension, Orders orders) {
    this.dimension = dimension;
    this.orders = orders;
    continuous = new SimplexBasis(dimension, orders.kinematicBasis().nodes());
    local = new SimplexBasis(dimension, orders.thermoBasis().nodes());
  }

  @Override
  public double[][] nodePoints() {
    return continuous.nodes;
  }

  @Override
  public double[][] localPoints() {
    return local.nodes;
  }

  @Override
  public int[][] faceNodes() {
    int[][] faces = new int[dimension + 1][];
    Arrays.setAll(
        faces,
        face ->
            IntStream.range(0, continuous.nodes.length)
                .filter(node -> continuous.indices[node][face] == 0)
                .toArray());
    return faces;
  }

  @Override
  public Element face() {
    return dimension == 2
        ? new TensorElement(1, orders)
        : new SimplexElement(dimension - 1, orders);
  }

  @Override
  public List<ZoneMap> nodeGradients() {
    return IntStream.range(0, dimension)
        .mapToObj(axis -> continuous.at(continuous.nodes, axis))
        .toList();
  }

  @Override
  public double volume() {
    return dimension == 2 ? 1.0 / 2 : 1.0 / 6;
  }

  /**
   * Stroud's conical product: the cube collapsed onto the simplex, with the Jacobian in the
   * weights.
   */
  @Override
  public Rule rule(int n) {
    double[][] points = new double[Ints.power(n, dimension)][dimension];
    double[] weights = new double[points.length];
    Arrays.fill(weights, 1);
    for (int axis = 0; axis < dimension; axis++) {
      GaussJacobi line = GaussJacobi.of(n, axis);
      for (int point = 0; point < points.length; point++) {
        int i = point / Ints.power(n, axis) % n;
        weights[point] *= line.weights()[i];
        points[point][axis] = line.points()[i];
      }
    }
    Arrays.stream(points).forEach(Simplex::collapse);
    return new Rule(
        weights,
        continuous.toPoints(points),
        IntStream.range(0, dimension).mapToObj(axis -> continuous.at(points, axis)).toList(),
        local.toPoints(points));
  }

  @Override
  public ZoneMap toLocalPoints() {
    return continuous.toPoints(local.nodes);
  }

  @Override
  public ZoneMap toCentre() {
    double[][] centre = new double[1][dimension];
    Arrays.fill(centre[0], 1.0 / (dimension + 1));
    return continuous.toPoints(centre);
  }

  @Override
  public ZoneMap toBernstein() {
    return ZoneMap.of(local.toBernstein);
  }

  @Override
  public PointBasis continuousBasis() {
    return continuous;
  }

  @Override
  public PointBasis localBasis() {
    return local;
  }

  @Override
  public double cornerFunction(int corner, double[] point) {
    return StrictMath.pow(SimplexBasis.barycentric(point)[corner], orders.thermo());
  }

  @Override
  public ZoneMap fromPoints() {
    return ZoneMap.of(rule(orders.linePoints()).projection());
  }
}
