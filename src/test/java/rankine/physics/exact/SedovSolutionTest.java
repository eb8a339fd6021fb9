package rankine.physics.exact;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.fem.basis.Gauss;
import rankine.physics.Sedov;

class SedovSolutionTest {
  /** α in E = α R^(d+2) / t², to the digits that the literature gives for γ = 1.4. */
  @ParameterizedTest
  @CsvSource({"1, 1.0775", "2, 0.9841", "3, 0.8511"})
  void theEnergyIntegralIsTheKnownOne(int dimension, double alpha) {
    assertEquals(
        alpha, Math.pow(new SedovSolution(new Sedov(1), dimension).arrivalTime(1), 2), 5e-5);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void theMassBehindTheShockIsWhatWasThere(int dimension) {
    SedovSolution exact = new SedovSolution(new Sedov(2), dimension);
    double radius = exact.shockRadius(0.3);
    double[] points = Gauss.points(200);
    double[] weights = Gauss.weights(200);
    double mass = 0;
    for (int i = 0; i < points.length; i++) {
      mass +=
          weights[i]
              * dimension
              * Math.pow(points[i], dimension - 1)
              * exact.density(points[i] * radius, 0.3);
    }
    assertEquals(1, mass, 1e-10);
    assertEquals(6, exact.density(radius * (1 - 1e-12), 0.3), 1e-9);
    assertEquals(1, exact.density(radius * 1.001, 0.3));
    assertEquals(0, exact.density(0, 0.3));
  }
}
