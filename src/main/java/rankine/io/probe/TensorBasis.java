package rankine.io.probe;

import rankine.fem.basis.LagrangeBasis;
import rankine.support.Ints;

/**
 * A tensor element's basis at single points. Gauges need it hundreds of times in a step, so unlike
 * the element's own it divides nothing and allocates nothing. Each call overwrites the last result.
 */
final class TensorBasis {
  private final double[] line;

  /** 1 / Π (x_j - x_k) for each node j of the line. */
  private final double[] weights;

  private final double[][] table;

  TensorBasis(LagrangeBasis basis, int dimension) {
    line = basis.nodes();
    weights = new double[line.length];
    for (int j = 0; j < line.length; j++) {
      weights[j] = 1;
      for (int k = 0; k < line.length; k++) {
        weights[j] /= k == j ? 1 : line[j] - line[k];
      }
    }
    table = new double[4][Ints.power(line.length, dimension)];
  }

  double[] at(double[] point) {
    fill(point, 1);
    return table[0];
  }

  /** The values, and then the gradients along three axes, which are zero beyond the dimension. */
  double[][] withGradients(double[] point) {
    fill(point, 1 + point.length);
    return table;
  }

  private void fill(double[] point, int rows) {
    for (int row = 0; row < rows; row++) {
      table[row][0] = 1;
    }
    for (int axis = 0, done = 1; axis < point.length; axis++, done *= line.length) {
      for (int j = line.length - 1; j >= 0; j--) {
        double value = weights[j];
        double slope = 0;
        for (int k = 0; k < line.length; k++) {
          if (k != j) {
            slope = slope * (point[axis] - line[k]) + value;
            value *= point[axis] - line[k];
          }
        }
        for (int row = 0; row < rows; row++) {
          double factor = row == 1 + axis ? slope : value;
          double[] products = table[row];
          for (int i = 0; i < done; i++) {
            products[j * done + i] = factor * products[i];
          }
        }
      }
    }
  }
}
