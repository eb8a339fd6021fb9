package rankine.fem.basis;

import java.util.List;
import java.util.stream.Stream;
import rankine.linalg.DenseMatrix;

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

  /** What so many terms of a force are tested against: the derivatives, and then the values. */
  public List<ZoneMap> tests(int terms) {
    return Stream.concat(gradients.stream(), Stream.of(values)).limit(terms).toList();
  }

  /** (Eᵀ W E)⁻¹ Eᵀ W, for the discontinuous basis E. */
  DenseMatrix projection() {
    DenseMatrix basis = localValues.expanded();
    DenseMatrix tested =
        DenseMatrix.of(basis.columns(), points(), (i, q) -> basis.at(q, i) * weights[q]);
    return tested.times(basis).inverse().times(tested);
  }
}
