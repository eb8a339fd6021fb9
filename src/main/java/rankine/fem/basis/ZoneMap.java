package rankine.fem.basis;

import java.util.List;
import java.util.stream.IntStream;
import rankine.device.kernel.LineMatrix;
import rankine.linalg.DenseMatrix;

/**
 * A linear map between the nodes or points of a zone, as a Kronecker product: one factor for each
 * axis of a tensor-product zone, or a single one for a simplex. The first factor's index runs
 * fastest.
 */
public record ZoneMap(List<DenseMatrix> factors) {
  static ZoneMap of(DenseMatrix whole) {
    return new ZoneMap(List.of(whole));
  }

  /** The same matrix along every axis. */
  public static ZoneMap power(LineMatrix matrix, int dimension) {
    return power(matrix, matrix, 0, dimension);
  }

  /** {@code special} along one axis and {@code matrix} along the others. */
  public static ZoneMap power(
      LineMatrix matrix, LineMatrix special, int specialAxis, int dimension) {
    return new ZoneMap(
        IntStream.range(0, dimension)
            .mapToObj(axis -> DenseMatrix.of(axis == specialAxis ? special : matrix))
            .toList());
  }

  public int rows() {
    return factors.stream().mapToInt(DenseMatrix::rows).reduce(1, Math::multiplyExact);
  }

  public int columns() {
    return factors.stream().mapToInt(DenseMatrix::columns).reduce(1, Math::multiplyExact);
  }

  public ZoneMap transposed() {
    return new ZoneMap(factors.stream().map(DenseMatrix::transposed).toList());
  }

  /** The map of the squared entries. */
  public ZoneMap squared() {
    return new ZoneMap(factors.stream().map(DenseMatrix::squared).toList());
  }

  /** The product written out. */
  public DenseMatrix expanded() {
    return factors.stream()
        .reduce(
            (fast, slow) ->
                DenseMatrix.of(
                    fast.rows() * slow.rows(),
                    fast.columns() * slow.columns(),
                    (i, j) ->
                        fast.at(i % fast.rows(), j % fast.columns())
                            * slow.at(i / fast.rows(), j / fast.columns())))
        .orElse(new DenseMatrix(1, 1, new double[] {1}));
  }

  /** Applies it to one zone's values. */
  public double[] apply(double[] values) {
    double[] current = values;
    int inner = 1;
    for (DenseMatrix factor : factors) {
      int columns = factor.columns();
      double[] entries = factor.entries();
      double[] next = new double[current.length / columns * factor.rows()];
      for (int outer = 0, to = 0; outer < current.length; outer += columns * inner) {
        for (int row = 0; row < entries.length; row += columns) {
          for (int first = outer; first < outer + inner; first++) {
            double sum = 0;
            for (int j = 0; j < columns; j++) {
              sum += entries[row + j] * current[first + j * inner];
            }
            next[to++] = sum;
          }
        }
      }
      inner *= factor.rows();
      current = next;
    }
    return current;
  }
}
