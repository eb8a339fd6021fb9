package rankine.io.format;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rankine.fem.basis.Gauss;
import rankine.linalg.DenseMatrix;

/** The polynomials on a reference cell that are 1 at one node and 0 at the others. */
public final class ShapeFunctions {
  /** No derivative is taken. */
  private static final int VALUE = -1;

  private final CellShape shape;
  private final int order;
  private final int[][] lattice;

  /** The nodes of the factors along an axis, or along a barycentric coordinate. */
  private final double[] line;

  /** On a simplex with uneven nodes: each function in terms of those for even nodes. */
  private final @Nullable DenseMatrix fromEven;

  /** Nodes are evenly spaced, or at the Gauss-Lobatto points as in MFEM's H1 spaces. */
  public ShapeFunctions(CellShape shape, int order, boolean lobatto) {
    this.shape = shape;
    this.order = order;
    lattice = shape.lattice(order);
    line = spacing(order, lobatto && !shape.isSimplex());
    fromEven =
        lobatto && shape.isSimplex() && order > 2
            ? DenseMatrix.of(
                    Arrays.stream(nodes(shape, order, true))
                        .map(node -> products(node, VALUE))
                        .toArray(double[][]::new))
                .inverse()
            : null;
  }

  private static double[] spacing(int order, boolean lobatto) {
    return lobatto
        ? Gauss.lobattoPoints(order + 1)
        : IntStream.rangeClosed(0, order).mapToDouble(i -> (double) i / order).toArray();
  }

  /** The reference coordinates of each node. On a simplex they are weights, scaled to sum to 1. */
  public static double[][] nodes(CellShape shape, int order, boolean lobatto) {
    double[] line = spacing(order, lobatto);
    return Arrays.stream(shape.lattice(order))
        .map(
            point -> {
              double sum =
                  shape.isSimplex()
                      ? line[point[0]]
                          + line[point[1]]
                          + line[point[2]]
                          + line[order - point[0] - point[1] - point[2]]
                      : 1;
              return Arrays.stream(point, 0, shape.dimension())
                  .mapToDouble(i -> line[i] / sum)
                  .toArray();
            })
        .toArray(double[][]::new);
  }

  public double[] values(double[] reference) {
    return mixed(products(reference, VALUE));
  }

  /** By axis and node. */
  public double[][] gradients(double[] reference) {
    int dimension = shape.dimension();
    double[] alongRest =
        shape.isSimplex() ? products(reference, dimension) : new double[lattice.length];
    double[][] gradients = new double[dimension][];
    for (int axis = 0; axis < dimension; axis++) {
      double[] slopes = products(reference, axis);
      Arrays.setAll(slopes, node -> slopes[node] - alongRest[node]);
      gradients[axis] = mixed(slopes);
    }
    return gradients;
  }

  /**
   * Each function is a product of one factor for each axis, and on a simplex one more for 1 - x - y
   * - z. The factor with index {@code derived} is replaced by its derivative.
   */
  private double[] products(double[] reference, int derived) {
    int dimension = shape.dimension();
    double[] products = new double[lattice.length];
    Arrays.fill(products, 1);
    double rest = 1;
    for (int axis = 0; axis < dimension; axis++) {
      double[] factors = factors(reference[axis], axis == derived);
      for (int node = 0; node < products.length; node++) {
        products[node] *= factors[lattice[node][axis]];
      }
      rest -= reference[axis];
    }
    if (shape.isSimplex()) {
      double[] factors = factors(rest, derived == dimension);
      for (int node = 0; node < products.length; node++) {
        products[node] *= factors[order - lattice[node][0] - lattice[node][1] - lattice[node][2]];
      }
    }
    return products;
  }

  /** Factor k is 1 at node k, and 0 at the others; on a simplex, at those below it (Silvester). */
  private double[] factors(double x, boolean derivative) {
    double[] factors = new double[order + 1];
    for (int k = 0; k <= order; k++) {
      double value = 1;
      double slope = 0;
      for (int m = 0; m <= (shape.isSimplex() ? k : order); m++) {
        if (m != k) {
          double linear = (x - line[m]) / (line[k] - line[m]);
          slope = slope * linear + value / (line[k] - line[m]);
          value *= linear;
        }
      }
      factors[k] = derivative ? slope : value;
    }
    return factors;
  }

  private double[] mixed(double[] even) {
    if (fromEven == null) {
      return even;
    }
    double[] mixed = new double[even.length];
    for (int k = 0; k < even.length; k++) {
      for (int node = 0; node < even.length; node++) {
        mixed[node] += even[k] * fromEven.at(k, node);
      }
    }
    return mixed;
  }
}
