package rankine.fem.basis;

import java.util.List;

/**
 * A quadrature rule on the reference zone, and the bases at its points.
 *
 * @param values of the continuous basis
 * @param gradients its derivatives along each axis
 * @param localValues of the discontinuous basis
 */
public record Rule(double[] weights, ZoneMap values, List<ZoneMap> gradients, ZoneMap localValues) {
  public int points() {
    return weights.length;
  }
}
