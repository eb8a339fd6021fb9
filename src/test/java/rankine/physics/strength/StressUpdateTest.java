package rankine.physics.strength;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BinaryOperator;
import java.util.function.DoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.device.expr.Expr;
import rankine.device.expr.Matrix;
import rankine.device.expr.Program;
import rankine.device.expr.Rough;
import rankine.linalg.DenseMatrix;
import rankine.linalg.SmallMatrices;

/** The stress of one point under imposed motions. */
class StressUpdateTest {
  private static final int STEPS = 20;

  private static double[] values(Expr... results) {
    return Program.of(List.of(results)).evaluate();
  }

  /** Leads a point with G = 1 through the deformations F(a), for a from 0 to 2. */
  private static double[] led(double[] start, DoubleFunction<double[][]> deformation) {
    double[] stress = start;
    for (int step = 0; step < STEPS; step++) {
      double[][] then = deformation.apply(2.0 * step / STEPS);
      double[][] now = deformation.apply(2.0 * (step + 1) / STEPS);
      DenseMatrix half =
          DenseMatrix.of(3, 3, (i, j) -> now[i][j] - then[i][j])
              .times(DenseMatrix.of(3, 3, (i, j) -> now[i][j] + then[i][j]).inverse());
      Expr[] kept = Arrays.stream(stress).mapToObj(Expr::of).toArray(Expr[]::new);
      stress =
          values(Deviator.advanced(kept, Matrix.of(3, (i, j) -> Expr.of(half.at(i, j))), Expr.ONE));
    }
    return stress;
  }

  /** Rodrigues's formula. */
  private static double[][] turn(double[] axis, double angle) {
    return SmallMatrices.matrix(
        3,
        (i, j) ->
            (1 - Math.cos(angle)) * axis[i] * axis[j]
                + (i == j
                    ? Math.cos(angle)
                    : Math.sin(angle) * axis[3 - i - j] * (j == (i + 1) % 3 ? -1 : 1)));
  }

  @Test
  void aRigidTurnOnlyTurnsTheStress() {
    SplittableRandom random = new SplittableRandom(3);
    for (int trial = 0; trial < 5; trial++) {
      double[] axis = SmallMatrices.unit(random.doubles(3, -1, 1).toArray());
      double[] s = random.doubles(5, -1, 1).toArray();
      DenseMatrix rotation = DenseMatrix.of(turn(axis, 2));
      DenseMatrix turned =
          rotation
              .times(
                  DenseMatrix.of(
                      new double[][] {
                        {s[0], s[2], s[3]}, {s[2], s[1], s[4]}, {s[3], s[4], -s[0] - s[1]}
                      }))
              .times(rotation.transposed());
      assertArrayEquals(
          new double[] {
            turned.at(0, 0), turned.at(1, 1), turned.at(0, 1), turned.at(0, 2), turned.at(1, 2)
          },
          led(s, angle -> turn(axis, angle)),
          1e-12);
    }
  }

  @Test
  void simpleShearFollowsJaumannsRate() {
    assertArrayEquals(
        new double[] {1 - Math.cos(2), Math.cos(2) - 1, Math.sin(2)},
        led(new double[3], shear -> new double[][] {{1, shear, 0}, {0, 1, 0}, {0, 0, 1}}),
        2e-3);
  }

  private static BinaryOperator<Expr> law(String name) {
    return switch (name) {
      case "linear" -> (strain, _) -> strain.fma(100, Expr.of(0.4));
      case "power" -> (strain, _) -> Rough.pow(strain, 0.31).fma(0.292, Expr.of(0.09));
      case "softening" -> (strain, _) -> strain.fma(-2, Expr.of(0.4));
      default ->
          (strain, rate) ->
              law("power")
                  .apply(strain, rate)
                  .times(Rough.log(rate.times(1e6).max(Expr.ONE)).fma(0.025, Expr.ONE));
    };
  }

  /**
   * Copper is strained from rest, at a rate that then jumps a hundredfold. The few iterations must
   * follow a return that is solved by bisection, to that share of the stress, and closely in steady
   * flow.
   */
  @ParameterizedTest
  @CsvSource({
    "linear, 1, 1e-4, 1e-12",
    "power, 1, 1e-3, 1e-2",
    "softening, 1, 1e-4, 3e-3",
    "viscous, 2, 1e-3, 1e-2",
    "viscous, 2, 1e-5, 3e-2"
  })
  void theReturnFollowsTheExactOne(String name, int iterations, double firstStrain, double share) {
    double stiffness = 138;
    double step = 0.01;
    Program yieldStress = Program.of(List.of(law(name).apply(Expr.input(0), Expr.input(1))));
    Program relief =
        Program.of(
            List.of(
                new RadialReturn(
                        law(name),
                        Expr.of(1 / stiffness),
                        Expr.input(0),
                        iterations > 1 ? Expr.input(1) : Expr.ZERO,
                        Expr.of(step))
                    .relief(Expr.input(2), iterations)));
    double[] found = new double[3];
    double[] exact = new double[2];
    for (int count = 0; count < 200; count++) {
      double loading = stiffness * firstStrain * (count < 195 ? 1 : 100);
      double drop = relief.evaluate(found[0], found[1], found[2] + loading)[0];
      found =
          new double[] {
            found[0] + drop / stiffness, drop / stiffness / step, found[2] + loading - drop
          };
      double low = 0;
      double high = (exact[1] + loading) / stiffness;
      for (int bit = 0; bit < 60; bit++) {
        double gain = (low + high) / 2;
        boolean isShort =
            exact[1] + loading - stiffness * gain
                > yieldStress.evaluate(exact[0] + gain, gain / step)[0];
        low = isShort ? gain : low;
        high = isShort ? high : gain;
      }
      exact = new double[] {exact[0] + low, exact[1] + loading - stiffness * low};
      assertEquals(
          exact[1],
          found[2],
          (count == 194 ? Math.min(share, 2e-4) : share) * exact[1],
          "in step " + count);
    }
    assertTrue(exact[0] > 0);
  }
}
