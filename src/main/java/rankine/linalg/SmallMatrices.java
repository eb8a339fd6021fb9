package rankine.linalg;

import com.carrotsearch.hppc.DoubleArrayList;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import rankine.device.kernel.LineMatrix;
import rankine.support.Ints;
import rankine.support.Text;

/** Vectors and matrices of up to three dimensions, for set-up and boundaries. */
public final class SmallMatrices {
  private SmallMatrices() {}

  public static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }

  public static double norm(double[] a) {
    return Math.sqrt(dot(a, a));
  }

  /** a + scale × b. */
  public static double[] plus(double[] a, double scale, double[] b) {
    double[] sum = new double[a.length];
    for (int i = 0; i < sum.length; i++) {
      sum[i] = a[i] + scale * b[i];
    }
    return sum;
  }

  public static double[] scaled(double scale, double[] a) {
    return plus(new double[a.length], scale, a);
  }

  /** The rows, one after another. */
  public static double[] flat(double[]... rows) {
    DoubleArrayList all = new DoubleArrayList();
    for (double[] row : rows) {
      all.add(row);
    }
    return all.toArray();
  }

  /** The entry of each row at that place. */
  public static double[] column(double[][] rows, int place) {
    double[] values = new double[rows.length];
    for (int row = 0; row < values.length; row++) {
      values[row] = rows[row][place];
    }
    return values;
  }

  /** All points with their coordinates among those of a line, the first axis running fastest. */
  public static double[][] grid(double[] line, int dimension) {
    double[][] points = new double[Ints.power(line.length, dimension)][dimension];
    for (int item = 0; item < points.length; item++) {
      for (int axis = 0, rest = item; axis < dimension; axis++, rest /= line.length) {
        points[item][axis] = line[rest % line.length];
      }
    }
    return points;
  }

  /** The vector scaled to the length 1, or zero if it is zero. */
  public static double[] unit(double[] a) {
    double length = norm(a);
    double[] unit = new double[a.length];
    for (int i = 0; length > 0 && i < unit.length; i++) {
      unit[i] = a[i] / length;
    }
    return unit;
  }

  /** A vector perpendicular to d - 1 others, as long as the area that they span. */
  public static double[] cross(double[]... t) {
    return switch (t.length) {
      case 0 -> new double[] {1};
      case 1 -> new double[] {t[0][1], -t[0][0]};
      default ->
          new double[] {
            t[0][1] * t[1][2] - t[0][2] * t[1][1],
            t[0][2] * t[1][0] - t[0][0] * t[1][2],
            t[0][0] * t[1][1] - t[0][1] * t[1][0]
          };
    };
  }

  public static double[][] matrix(int size, LineMatrix.Entry entry) {
    double[][] matrix = new double[size][size];
    for (int k = 0; k < size * size; k++) {
      matrix[k / size][k % size] = entry.at(k / size, k % size);
    }
    return matrix;
  }

  public static double[] times(double[][] matrix, double[] x) {
    double[] product = new double[matrix.length];
    for (int i = 0; i < product.length; i++) {
      product[i] = dot(matrix[i], x);
    }
    return product;
  }

  public static double[][] adjugate(double[][] m) {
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

  public static double determinant(double[][] matrix) {
    double[][] adjugate = adjugate(matrix);
    return IntStream.range(0, matrix.length).mapToDouble(k -> matrix[0][k] * adjugate[k][0]).sum();
  }

  /** Solves by Cramer's rule. The result is not finite if the matrix is singular. */
  public static double[] solve(double[][] matrix, double[] b) {
    double determinant = determinant(matrix);
    return Arrays.stream(times(adjugate(matrix), b)).map(entry -> entry / determinant).toArray();
  }

  public static String text(double[] point) {
    return Arrays.stream(point)
        .mapToObj(x -> Text.format("%.5g", x))
        .collect(Collectors.joining(", ", "(", ")"));
  }

  /** A place, followed by a time. */
  public static String eventText(double[] event) {
    int time = event.length - 1;
    return Text.format("%s and t = %.8g", text(Arrays.copyOf(event, time)), event[time]);
  }
}
