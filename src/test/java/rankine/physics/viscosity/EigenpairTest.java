package rankine.physics.viscosity;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.device.expr.Expr;
import rankine.device.expr.Matrix;
import rankine.device.expr.Program;
import rankine.physics.problems.Elementary;
import rankine.support.Text;

class EigenpairTest {
  private static Program program(int size) {
    Eigenpair pair = Eigenpair.smallest(Matrix.symmetric(size, (i, j) -> Expr.input(i * size + j)));
    return Program.of(
        Stream.concat(Stream.of(pair.value()), Arrays.stream(pair.vector())).toList());
  }

  /** H diag(eigenvalues) H, with H a random reflection. */
  private static double[] turned(double[] eigenvalues, SplittableRandom random) {
    int size = eigenvalues.length;
    double[] normal = random.doubles(size, -1, 1).toArray();
    double scale = 2 / Arrays.stream(normal).map(x -> x * x).sum();
    double[] matrix = new double[size * size];
    for (int at = 0; at < matrix.length; at++) {
      for (int k = 0; k < size; k++) {
        int i = at / size;
        int j = at % size;
        matrix[at] +=
            ((i == k ? 1 : 0) - scale * normal[i] * normal[k])
                * ((j == k ? 1 : 0) - scale * normal[j] * normal[k])
                * eigenvalues[k];
      }
    }
    return matrix;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-1 0.3 2",
        "-1 -1 2",
        "-1 2 2",
        "0 0 1",
        "-1 0 0",
        "1 1 1",
        "-1 0 1",
        "1 1.000000001 3",
        "1 1.00000000000001 3",
        "1 1.00000001 1.00000002",
        "-1e-100 -1e-100 3e-100",
        "1e100 1e100 3e100",
        "-2 5",
        "3 3",
        "1 1.000000001",
        "-4"
      })
  void holdsToRoundOffAlsoAtRepeatedEigenvalues(String spectrum) {
    double[] eigenvalues = Text.words(spectrum).stream().mapToDouble(Double::parseDouble).toArray();
    int size = eigenvalues.length;
    double norm = Arrays.stream(eigenvalues).map(Math::abs).max().orElseThrow();
    Program program = program(size);
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 500; trial++) {
      double[] matrix = turned(eigenvalues, random);
      double[] found = program.evaluate(matrix);
      assertEquals(eigenvalues[0], found[0], 5e-15 * norm);
      double length = Math.sqrt(Arrays.stream(found).skip(1).map(x -> x * x).sum());
      assertTrue(length > 1e-17, "the vector vanishes");
      for (int i = 0; i < size; i++) {
        double image = 0;
        for (int j = 0; j < size; j++) {
          image += matrix[i * size + j] * found[1 + j];
        }
        assertEquals(found[0] * found[1 + i], image, 3e-14 * norm * length);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, -3, 1e-200})
  void aMultipleOfTheIdentityGivesTheFirstAxis(double value) {
    double[] found = program(3).evaluate(value, 0, 0, 0, value, 0, 0, 0, value);
    assertTrue(found[1] > 0);
    assertArrayEquals(
        new double[] {value, found[1], 0, 0}, found, 1e-15 * Math.abs(value) + Double.MIN_VALUE);
    assertArrayEquals(
        new double[] {value, 1, 0}, program(2).evaluate(value, 0, 0, value), Double.MIN_VALUE);
  }

  @Test
  void theCosineFromPlainArithmeticIsAccurate() {
    Program program = Program.of(List.of(Elementary.cosPi(Expr.input(0))));
    new SplittableRandom(2)
        .doubles(2000, -3, 3)
        .forEach(x -> assertEquals(Math.cos(Math.PI * x), program.evaluate(x)[0], 2e-15));
  }
}
