package rankine.fem.basis;

import java.util.stream.IntStream;
import rankine.device.kernel.LineMatrix;
import rankine.device.kernel.ZoneShape;
import rankine.linalg.DenseMatrix;

/** The mass matrix of the unit interval under the solver's quadrature; a zone's is its power. */
public final class ReferenceMass {
  private ReferenceMass() {}

  public static LineMatrix of(ZoneShape shape) {
    LineMatrix basis = shape.values();
    return LineMatrix.of(
        basis.columns(),
        basis.columns(),
        1,
        (i, j) ->
            IntStream.range(0, basis.rows())
                .mapToDouble(q -> shape.weights()[q] * basis.at(q, i) * basis.at(q, j))
                .sum());
  }

  public static LineMatrix inverse(ZoneShape shape) {
    DenseMatrix inverse = DenseMatrix.of(of(shape)).inverse();
    return LineMatrix.of(inverse.rows(), inverse.columns(), 1, inverse::at);
  }

  /** The diagonal of the reference zone's matrix. */
  public static double[] diagonal(ZoneShape shape) {
    LineMatrix mass = of(shape);
    return ZoneShape.tensorPower(
        IntStream.range(0, mass.rows()).mapToDouble(i -> mass.at(i, i)).toArray(),
        shape.dimension());
  }
}
