package rankine.fem;

import java.util.stream.IntStream;
import rankine.device.LineMatrix;
import rankine.device.ZoneShape;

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

  /** By Gauss-Jordan elimination in place, which a definite matrix allows without pivoting. */
  public static LineMatrix inverse(ZoneShape shape) {
    LineMatrix mass = of(shape);
    int size = mass.rows();
    double[] a = mass.entries().clone();
    for (int k = 0; k < size; k++) {
      double pivot = a[k * size + k];
      a[k * size + k] = 1;
      for (int j = 0; j < size; j++) {
        a[k * size + j] /= pivot;
      }
      for (int i = 0; i < size; i++) {
        if (i != k) {
          double factor = a[i * size + k];
          a[i * size + k] = 0;
          for (int j = 0; j < size; j++) {
            a[i * size + j] -= factor * a[k * size + j];
          }
        }
      }
    }
    return LineMatrix.of(size, size, 1, (i, j) -> a[i * size + j]);
  }

  /** The diagonal of the reference zone's matrix. */
  public static double[] diagonal(ZoneShape shape) {
    LineMatrix mass = of(shape);
    return ZoneShape.tensorPower(
        IntStream.range(0, mass.rows()).mapToDouble(i -> mass.at(i, i)).toArray(),
        shape.dimension());
  }
}
