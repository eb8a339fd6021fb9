package rankine.device.kernel;

import rankine.support.Ints;

/**
 * The tensor-product bases of a zone, as matrices from nodes to quadrature points along one axis.
 * Nodes and points are numbered with the first axis running fastest.
 *
 * @param simplicial whether the zone is a triangle or tetrahedron, for which only the counts hold
 * @param nodePlaces of the continuous basis along one axis, from 0 to 1
 * @param values of the continuous basis
 * @param derivatives of the continuous basis
 * @param localValues of the discontinuous basis, whose unknowns are local to a zone
 * @param localToReported from the discontinuous basis to the one in which its norm is reported
 * @param weights of the quadrature along one axis
 */
public record ZoneShape(
    int dimension,
    boolean simplicial,
    double[] nodePlaces,
    LineMatrix values,
    LineMatrix derivatives,
    LineMatrix localValues,
    LineMatrix localToReported,
    double[] weights) {
  public int nodes() {
    return unknowns(values.columns());
  }

  public int l2Dofs() {
    return unknowns(localValues.columns());
  }

  private int unknowns(int alongEdge) {
    int count = 1;
    for (int axis = 0; axis < dimension; axis++) {
      count = simplicial ? count * (alongEdge + axis) / (axis + 1) : count * alongEdge;
    }
    return count;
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
