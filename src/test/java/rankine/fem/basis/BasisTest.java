package rankine.fem.basis;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.device.kernel.LineMatrix;

class BasisTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 6, 16, 32})
  void gaussRulesAreExactToTheirDegree(int count) {
    double[] points = Gauss.points(count);
    double[] weights = Gauss.weights(count);
    for (int degree = 0; degree < 2 * count; degree++) {
      int power = degree;
      assertEquals(
          1.0 / (degree + 1),
          IntStream.range(0, count).mapToDouble(i -> weights[i] * Math.pow(points[i], power)).sum(),
          2e-15);
    }
  }

  private static double applied(LineMatrix matrix, int row, double[] nodes, int power) {
    return IntStream.range(0, nodes.length)
        .mapToDouble(j -> matrix.at(row, j) * Math.pow(nodes[j], power))
        .sum();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5, 8, 16})
  void interpolationAndDifferentiationAreExact(int degree) {
    double[] nodes = Gauss.lobattoPoints(degree + 1);
    double[] points = Gauss.points(degree + 3);
    LagrangeBasis basis = new LagrangeBasis(nodes);
    for (int i = 0; i < points.length; i++) {
      assertEquals(
          Math.pow(points[i], degree), applied(basis.values(points), i, nodes, degree), 1e-14);
      assertEquals(
          degree * Math.pow(points[i], degree - 1),
          applied(basis.derivatives(points), i, nodes, degree),
          1e-12);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 7})
  void theBernsteinCoefficientsOfALineAreEvenlySpaced(int degree) {
    double[] nodes = Gauss.points(degree + 1);
    for (int i = 0; i <= degree; i++) {
      assertEquals(
          (double) i / degree, applied(new LagrangeBasis(nodes).toBernstein(), i, nodes, 1), 1e-13);
    }
  }
}
