package rankine.device.expr;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/**
 * The functions that are built from plain arithmetic, against StrictMath, which is within 1 ulp.
 */
class ExprTest {
  private static final int TRIALS = 10_000;
  private static final Expr X = Expr.input(0);
  private static final Expr Y = Expr.input(1);
  private static final Program EXP = Program.of(List.of(X.exp()));
  private static final Program LOG = Program.of(List.of(X.log()));
  private static final Program POW = Program.of(List.of(X.pow(Y)));

  private final SplittableRandom random = new SplittableRandom(11);

  private static void assertWithin(int ulps, double expected, Program program, double... inputs) {
    double found = program.evaluate(inputs)[0];
    boolean same = found == expected || (Double.isNaN(found) && Double.isNaN(expected));
    assertTrue(
        same
            || (Double.isFinite(expected)
                && Math.abs(found - expected) <= ulps * Math.ulp(expected)),
        () -> Arrays.toString(inputs) + " gives " + found + ", not " + expected);
  }

  /** Of any size from the least double to the greatest; or near 1, at any distance. */
  private double positive(int trial) {
    return switch (trial % 3) {
      case 0 -> Math.scalb(random.nextDouble(1, 2), random.nextInt(-1074, 1024));
      case 1 -> 1 + Math.scalb(random.nextDouble(-1, 1), -random.nextInt(1, 53));
      default -> random.nextDouble(0.5, 2);
    };
  }

  @Test
  void expAndLogAreAccurateOverTheWholeRange() {
    for (int trial = 0; trial < TRIALS; trial++) {
      double x = Math.scalb(random.nextDouble(-760, 760), trial % 2 * -random.nextInt(60));
      assertWithin(1, StrictMath.exp(x), EXP, x);
      double y = positive(trial);
      assertWithin(1, StrictMath.log(y), LOG, y);
    }
  }

  @Test
  void powIsAccurateOverTheWholeRange() {
    for (int trial = 0; trial < TRIALS; trial++) {
      double x = positive(trial);
      double y = x == 1 ? 3 : random.nextDouble(-760, 760) / StrictMath.log(x);
      if (Math.abs(y) < 0x1p31) {
        assertWithin(2, StrictMath.pow(x, y), POW, x, y);
      }
      assertWithin(2, wholePower(-x, (long) y), POW, -x, (double) (long) y);
    }
  }

  @Test
  void theRoughFunctionsHaveThirteenDigitsAndTheSameSlopes() {
    for (double y : new double[] {0.31, 1.09, -0.7, 2.5}) {
      Program program =
          Program.of(
              List.of(
                  Rough.pow(X, y),
                  Rough.log(X),
                  Rough.pow(X, y).derivative(X),
                  Rough.log(X).derivative(X)));
      for (int trial = 0; trial < TRIALS; trial++) {
        double x = Math.scalb(random.nextDouble(1, 2), trial % 2 * random.nextInt(-100, 100) - 1);
        double[] expected = {Math.pow(x, y), Math.log(x), y * Math.pow(x, y - 1), 1 / x};
        double[] found = program.evaluate(x);
        for (int k = 0; k < found.length; k++) {
          assertEquals(expected[k], found[k], 2e-13 * Math.abs(expected[k]), k + " at " + x);
        }
      }
      for (double x : new double[] {0, 1, -1, Double.POSITIVE_INFINITY, Double.NaN}) {
        assertEquals(Math.pow(x, y), program.evaluate(x)[0], 0, "at " + x);
        assertEquals(Math.log(x), program.evaluate(x)[1], 0, "at " + x);
      }
    }
    Program steep = Program.of(List.of(Rough.pow(X, 7.5)));
    assertEquals(0, steep.evaluate(1e-200)[0], 1e-300);
    assertTrue(steep.evaluate(1e200)[0] > 1e300);
  }

  /** By squaring, to 50 digits. StrictMath is off by hundreds of ulps from exponents of 2^31 on. */
  private static double wholePower(double base, long exponent) {
    MathContext digits = new MathContext(50);
    BigDecimal square = new BigDecimal(base, digits);
    BigDecimal power = BigDecimal.ONE;
    for (long rest = Math.abs(exponent); rest > 0; rest /= 2) {
      power = rest % 2 == 1 ? power.multiply(square, digits) : power;
      square = square.multiply(square, digits);
    }
    return (exponent < 0 ? BigDecimal.ONE.divide(power, digits) : power).doubleValue();
  }

  @Test
  void specialValuesAreThoseOfJava() {
    double infinity = Double.POSITIVE_INFINITY;
    double[] values = {
      0,
      1,
      -1,
      0.5,
      -0.5,
      2,
      -2,
      3,
      -3,
      1e300,
      Double.MIN_VALUE,
      Double.MAX_VALUE,
      infinity,
      Double.NaN
    };
    for (double x : values) {
      for (double sign : new double[] {1, -1}) {
        assertWithin(1, StrictMath.exp(sign * x), EXP, sign * x);
        assertWithin(1, StrictMath.log(sign * x), LOG, sign * x);
      }
      for (double y : values) {
        assertWithin(2, StrictMath.pow(x, y), POW, x, y);
        assertWithin(2, StrictMath.pow(x, y), Program.of(List.of(X.pow(y))), x);
      }
    }
  }

  @Test
  void derivativesAreThoseByHand() {
    Expr f =
        X.times(Y)
            .exp()
            .over(X.log().plus(3))
            .minus(X.pow(Y))
            .plus(X.fma(Y, X.negate()).abs().sqrt())
            .plus(X.max(Y).squared());
    Expr inner = X.times(Y);
    Program slopes =
        Program.of(
            List.of(
                f.derivative(Expr.input(0)),
                f.derivative(Y),
                X.pow(Y).derivative(X).derivative(X),
                inner.log().plus(X).derivative(inner)));
    for (int trial = 0; trial < 200; trial++) {
      double x = random.nextDouble(0.2, 2);
      double y = random.nextDouble(-2, 2);
      double below = Math.log(x) + 3;
      double quotient = Math.exp(x * y) / below;
      double root = Math.signum(x * y - x) / (2 * Math.sqrt(Math.abs(x * y - x)));
      double[] expected = {
        quotient * (y - 1 / (x * below))
            - y * Math.pow(x, y - 1)
            + root * (y - 1)
            + (x < y ? 0 : 2 * x),
        quotient * x - Math.pow(x, y) * Math.log(x) + root * x + (x < y ? 2 * y : 0),
        y * (y - 1) * Math.pow(x, y - 2),
        1 / (x * y)
      };
      assertArrayEquals(expected, slopes.evaluate(x, y), 1e-11);
    }
  }

  @Test
  void aPowerHasItsSlopeAtZero() {
    Program slope = Program.of(List.of(X.pow(Y).derivative(X)));
    assertEquals(0, slope.evaluate(0, 1.4)[0]);
    assertEquals(1, slope.evaluate(0, 1)[0]);
    assertEquals(0, slope.evaluate(0, 0)[0]);
    assertEquals(Double.POSITIVE_INFINITY, slope.evaluate(0, 0.4)[0]);
    assertTrue(Y.exp().derivative(X).is(0));
  }
}
