package rankine.fem.basis;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import rankine.device.kernel.LineMatrix;
import rankine.device.kernel.ZoneShape;
import rankine.linalg.DenseMatrix;
import rankine.linalg.SmallMatrices;

/**
 * The segment, square or cube: products of one-dimensional bases, the first axis running fastest.
 */
record TensorElement(int dimension, Orders orders) implements Element {

  @Override
  public double[][] nodePoints() {
    return SmallMatrices.grid(orders.kinematicBasis().nodes(), dimension);
  }

  @Override
  public double[][] localPoints() {
    return SmallMatrices.grid(orders.thermoBasis().nodes(), dimension);
  }

  @Override
  public int[][] faceNodes() {
    double[][] nodes = nodePoints();
    int[][] faces = new int[2 * dimension][];
    Arrays.setAll(
        faces,
        face ->
            IntStream.range(0, nodes.length)
                .filter(node -> nodes[node][face / 2] == face % 2)
                .toArray());
    return faces;
  }

  @Override
  public Element face() {
    return new TensorElement(dimension - 1, orders);
  }

  @Override
  public List<ZoneMap> nodeGradients() {
    LagrangeBasis line = orders.kinematicBasis();
    int size = line.nodes().length;
    LineMatrix identity = LineMatrix.of(size, size, 1, (i, j) -> i == j ? 1 : 0);
    return IntStream.range(0, dimension)
        .mapToObj(axis -> ZoneMap.power(identity, line.derivatives(line.nodes()), axis, dimension))
        .toList();
  }

  @Override
  public double volume() {
    return 1;
  }

  @Override
  public Rule rule(int n) {
    ZoneShape shape = orders.shape(dimension, n);
    return new Rule(
        shape.pointWeights(),
        ZoneMap.power(shape.values(), dimension),
        IntStream.range(0, dimension)
            .mapToObj(axis -> ZoneMap.power(shape.values(), shape.derivatives(), axis, dimension))
            .toList(),
        ZoneMap.power(shape.localValues(), dimension));
  }

  @Override
  public ZoneMap toLocalPoints() {
    return ZoneMap.power(orders.kinematicBasis().values(orders.thermoBasis().nodes()), dimension);
  }

  @Override
  public ZoneMap toCentre() {
    return ZoneMap.power(orders.kinematicBasis().values(new double[] {0.5}), dimension);
  }

  @Override
  public ZoneMap toBernstein() {
    return ZoneMap.power(orders.thermoBasis().toBernstein(), dimension);
  }

  @Override
  public PointBasis continuousBasis() {
    return new TensorBasis(orders.kinematicBasis(), dimension);
  }

  @Override
  public PointBasis localBasis() {
    return new TensorBasis(orders.thermoBasis(), dimension);
  }

  @Override
  public double cornerFunction(int corner, double[] point) {
    double value = 1;
    for (int axis = 0; axis < dimension; axis++) {
      value *=
          StrictMath.pow(
              ((corner >> axis) & 1) == 0 ? 1 - point[axis] : point[axis], orders.thermo());
    }
    return value;
  }

  @Override
  public ZoneMap fromPoints() {
    DenseMatrix line = new TensorElement(1, orders).rule(orders.linePoints()).projection();
    return new ZoneMap(Collections.nCopies(dimension, line));
  }
}
