package rankine.io.internal.probe;

import rankine.fem.LagrangeBasis;
import rankine.support.Ints;

/**
 * A tensor element's basis at single points. Gauges need it a thousand times in a step, so unlike
 * the element's own it divides nothing and allocates nothing.
 */
final class TensorBasis {
  private final double[] line;

  /** 1 / Π (x_j - x_k) for each node j of the line. */
  private final double[] weights;

  private final double[] values;

  TensorBasis(LagrangeBasis basis, int dimension) {
    line = basis.nodes();
    weights = new double[line.length];
    for (int j = 0; j < line.length; j++) {
      weights[j] = 1 / factors(j, line[j]);
    }
    values = new double[Ints.power(line.length, dimension)];
  }

  private double factors(int without, double x) {
    double product = 1;
    for (int k = 0; k < line.length; k++) {
      product *= k == without ? 1 : x - line[k];
    }
    return product;
  }

  /** The next call overwrites the result. */
  double[] at(double[] point) {
    values[0] = 1;
    for (int axis = 0, done = 1; axis < point.length; axis++, done *= line.length) {
      for (int j = line.length - 1; j >= 0; j--) {
        double factor = weights[j] * factors(j, point[axis]);
        for (int i = 0; i < done; i++) {
          values[j * done + i] = factor * values[i];
        }
      }
    }
    return values;
  }
}
