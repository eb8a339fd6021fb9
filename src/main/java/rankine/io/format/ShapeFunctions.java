package rankine.io.format;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rankine.fem.basis.Gauss;
import rankine.linalg.DenseMatrix;

/** The polynomials on a reference cell that are 1 at one node and 0 at the others. */
public final class ShapeFunctions {
  /** In place of an axis: no derivative is taken. */
  private static final int VALUE = -1;

  private final CellShape shape;
  private final int order;
  private final int[][] lattice;

  /** The nodes of the factors along an axis, or along a barycentric coordinate. */
  private final double[] line;

  /** Where uneven nodes allow no products: each function in terms of those for even nodes. */
  private final @Nullable DenseMatrix fromEven;

  /** Nodes are evenly spaced, or at the Gauss-Lobatto points as in MFEM's H1 spaces. */
  public ShapeFunctions(CellShape shape, int order, boolean lobatto) {
    this.shape = shape;
    this.order = order;
    lattice = shape.lattice(order);
    line = spacing(order, lobatto && shape.simplexAxes() == 0);
    fromEven =
        lobatto && shape.simplexAxes() > 0 && order > 2
            ? inverseAt(nodes(shape, order, true))
            : null;
  }

  /** Nodes are spread as {@link #nodes(CellShape, double[])} spreads the points of a line. */
  public ShapeFunctions(CellShape shape, double[] points) {
    this.shape = shape;
    order = points.length - 1;
    lattice = shape.lattice(order);
    line = spacing(order, false);
    fromEven = inverseAt(nodes(shape, points));
  }

  private DenseMatrix inverseAt(double[][] nodes) {
    return DenseMatrix.of(
            Arrays.stream(nodes).map(node -> products(node, VALUE)).toArray(double[][]::new))
        .inverse();
  }

  private static double[] spacing(int order, boolean lobatto) {
    return lobatto
        ? Gauss.lobattoPoints(order + 1)
        : IntStream.rangeClosed(0, order).mapToDouble(i -> (double) i / order).toArray();
  }

  /** The reference coordinates of each node. */
  public static double[][] nodes(CellShape shape, int order, boolean lobatto) {
    return nodes(shape, spacing(order, lobatto));
  }

  /** Nodes from the points of a line. On a simplex those are weights, scaled to sum to 1. */
  private static double[][] nodes(CellShape shape, double[] line) {
    int order = line.length - 1;
    return Arrays.stream(shape.lattice(order))
        .map(
            point -> {
              double sum = 0;
              for (int axis = 0; axis < shape.simplexAxes(); axis++) {
                sum += line[point[axis]];
              }
              double whole = sum + line[order - shape.simplexSum(point)];
              return IntStream.range(0, shape.dimension())
                  .mapToDouble(axis -> line[point[axis]] / (axis < shape.simplexAxes() ? whole : 1))
                  .toArray();
            })
        .toArray(double[][]::new);
  }

  public double[] values(double[] reference) {
    return mixed(products(reference, VALUE));
  }

  /** The values at one point after another, in memory of its own. It serves one thread. */
  public final class Sampler {
    private final double[] products = new double[lattice.length];
    private final double[] factors = new double[order + 1];

    /** The result holds until the next call. */
    public double[] values(double[] reference) {
      return mixed(products(reference, VALUE, products, factors));
    }
  }

  /** The gradients by axis and node, on any cell but a prism. */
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

  private double[] products(double[] reference, int derived) {
    return products(reference, derived, new double[lattice.length], new double[order + 1]);
  }

  /**
   * Each function is a product of one factor for each axis, and on a simplex one more for 1 - x - y
   * - z. The factor with index {@code derived} is replaced by its derivative.
   */
  private double[] products(double[] reference, int derived, double[] products, double[] factors) {
    int dimension = shape.dimension();
    Arrays.fill(products, 1);
    double rest = 1;
    for (int axis = 0; axis < dimension; axis++) {
      findFactors(reference[axis], axis == derived, axis < shape.simplexAxes(), factors);
      for (int node = 0; node < products.length; node++) {
        products[node] *= factors[lattice[node][axis]];
      }
      rest -= axis < shape.simplexAxes() ? reference[axis] : 0;
    }
    if (shape.simplexAxes() > 0) {
      findFactors(rest, derived == dimension, true, factors);
      for (int node = 0; node < products.length; node++) {
        products[node] *= factors[order - shape.simplexSum(lattice[node])];
      }
    }
    return products;
  }

  /** Factor k is 1 at node k, and 0 at the others; on a simplex, at those below it (Silvester). */
  private void findFactors(double x, boolean derivative, boolean simplex, double[] factors) {
    for (int k = 0; k <= order; k++) {
      double value = 1;
      double slope = 0;
      for (int m = 0; m <= (simplex ? k : order); m++) {
        if (m != k) {
          double linear = (x - line[m]) / (line[k] - line[m]);
          slope = derivative ? slope * linear + value / (line[k] - line[m]) : 0;
          value *= linear;
        }
      }
      factors[k] = derivative ? slope : value;
    }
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
