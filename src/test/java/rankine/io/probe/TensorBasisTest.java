package rankine.io.probe;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.fem.basis.LagrangeBasis;
import rankine.fem.basis.Orders;

class TensorBasisTest {
  /** f = (1 + a · x)^k, whose gradients are k a f / (1 + a · x). */
  @ParameterizedTest
  @CsvSource({"1, 8", "2, 1", "2, 4", "3, 2", "3, 5"})
  void givesAPolynomialAndItsSlopesExactly(int dimension, int degree) {
    SplittableRandom random = new SplittableRandom(degree);
    double[] a = random.doubles(dimension, -0.3, 0.3).toArray();
    double[] point = random.doubles(dimension).toArray();
    LagrangeBasis basis = new Orders(degree, 0, 0).kinematicBasis();
    double[][] table = new TensorBasis(basis, dimension).withGradients(point);

    double[] actual = new double[4];
    for (int node = 0; node < table[0].length; node++) {
      double base = 1;
      for (int axis = 0, rest = node; axis < dimension; axis++, rest /= degree + 1) {
        base += a[axis] * basis.nodes()[rest % (degree + 1)];
      }
      for (int row = 0; row < 4; row++) {
        actual[row] += table[row][node] * Math.pow(base, degree);
      }
    }
    double base = 1;
    for (int axis = 0; axis < dimension; axis++) {
      base += a[axis] * point[axis];
    }
    double[] expected = {Math.pow(base, degree), 0, 0, 0};
    for (int axis = 0; axis < dimension; axis++) {
      expected[1 + axis] = degree * a[axis] * Math.pow(base, degree - 1);
    }
    assertArrayEquals(expected, actual, 1e-12);
  }
}
