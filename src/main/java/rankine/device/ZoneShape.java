package rankine.device;

import rankine.support.Ints;

/**
 * The tensor-product bases of a zone, as matrices from nodes to quadrature points along one axis.
 * Nodes and points are numbered with the first axis running fastest.
 *
 * @param values of the continuous basis
 * @param derivatives of the continuous basis
 * @param localValues of the discontinuous basis, whose unknowns are local to a zone
 * @param localToReported from the discontinuous basis to the one in which its norm is reported
 * @param weights of the quadrature along one axis
 */
public record ZoneShape(
    int dimension,
    LineMatrix values,
    LineMatrix derivatives,
    LineMatrix localValues,
    LineMatrix localToReported,
    double[] weights) {
  public int nodes() {
    return Ints.power(values.columns(), dimension);
  }

  public int locals() {
    return Ints.power(localValues.columns(), dimension);
  }

  public int points() {
    return Ints.power(weights.length, dimension);
  }

  /** The weight of each point of the zone. */
  public double[] pointWeights() {
    return tensorPower(weights, dimension);
  }

  /** The products of one factor from each axis. */
  public static double[] tensorPower(double[] factors, int dimension) {
    double[] products = new double[Ints.power(factors.length, dimension)];
    for (int item = 0; item < products.length; item++) {
      products[item] = 1;
      for (int axis = 0, rest = item; axis < dimension; axis++, rest /= factors.length) {
        products[item] *= factors[rest % factors.length];
      }
    }
    return products;
  }
}
