package rankine.hydro;

import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import rankine.device.LineMatrix;
import rankine.support.Text;

/** Vectors and matrices of up to three dimensions, for set-up. */
final class Small {
  private Small() {}

  static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }

  static double norm(double[] a) {
    return Math.sqrt(dot(a, a));
  }

  /** a + scale × b. */
  static double[] plus(double[] a, double scale, double[] b) {
    double[] sum = new double[a.length];
    Arrays.setAll(sum, i -> a[i] + scale * b[i]);
    return sum;
  }

  /** Zero stays zero. */
  static double[] unit(double[] a) {
    double length = norm(a);
    return Arrays.stream(a).map(entry -> length > 0 ? entry / length : 0).toArray();
  }

  static double[][] matrix(int size, LineMatrix.Entry entry) {
    double[][] matrix = new double[size][size];
    for (int k = 0; k < size * size; k++) {
      matrix[k / size][k % size] = entry.at(k / size, k % size);
    }
    return matrix;
  }

  static double[] times(double[][] matrix, double[] x) {
    return Arrays.stream(matrix).mapToDouble(row -> dot(row, x)).toArray();
  }

  static double[][] adjugate(double[][] m) {
    return matrix(
        m.length,
        (i, j) ->
            switch (m.length) {
              case 1 -> 1;
              case 2 -> i == j ? m[1 - i][1 - i] : -m[i][j];
              default ->
                  m[(j + 1) % 3][(i + 1) % 3] * m[(j + 2) % 3][(i + 2) % 3]
                      - m[(j + 1) % 3][(i + 2) % 3] * m[(j + 2) % 3][(i + 1) % 3];
            });
  }

  /** By Cramer's rule; not finite if the matrix is singular. */
  static double[] solve(double[][] matrix, double[] b) {
    double[][] adjugate = adjugate(matrix);
    double determinant =
        IntStream.range(0, b.length).mapToDouble(k -> matrix[0][k] * adjugate[k][0]).sum();
    return Arrays.stream(times(adjugate, b)).map(entry -> entry / determinant).toArray();
  }

  static String text(double[] point) {
    return Arrays.stream(point)
        .mapToObj(x -> Text.format("%.5g", x))
        .collect(Collectors.joining(", ", "(", ")"));
  }
}
