package rankine.fem.basis;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/** Gauss-Legendre and Gauss-Lobatto points on [0,1]. */
public final class Gauss {
  private static final int NEWTON_STEPS = 12;

  private Gauss() {}

  /** The Legendre polynomial of that degree and its derivative, inside (-1, 1). */
  private static double[] legendre(int degree, double x) {
    double below = 0;
    double value = 1;
    for (int n = 0; n < degree; n++) {
      double next = ((2 * n + 1) * x * value - n * below) / (n + 1);
      below = value;
      value = next;
    }
    return new double[] {value, degree * (below - x * value) / (1 - x * x)};
  }

  private static double legendreRoot(int count, int index) {
    double x = -StrictMath.cos(Math.PI * (index + 0.75) / (count + 0.5));
    for (int step = 0; step < NEWTON_STEPS; step++) {
      double[] p = legendre(count, x);
      x -= p[0] / p[1];
    }
    return x;
  }

  /** The points of the rule that is exact to degree 2 count - 1. */
  public static double[] points(int count) {
    return symmetric(count, i -> legendreRoot(count, i));
  }

  public static double[] weights(int count) {
    double[] weights = new double[count];
    for (int i = 0; i < count; i++) {
      double x = legendreRoot(count, Math.min(i, count - 1 - i));
      double slope = legendre(count, x)[1];
      weights[i] = 1 / ((1 - x * x) * slope * slope);
    }
    return weights;
  }

  /** Both ends, and the extrema of the Legendre polynomial of degree count - 1. */
  public static double[] lobattoPoints(int count) {
    int degree = count - 1;
    return symmetric(
        count,
        i -> {
          double x = -StrictMath.cos(Math.PI * i / degree);
          for (int step = 0; i > 0 && step < NEWTON_STEPS; step++) {
            double[] p = legendre(degree, x);
            x -= p[1] * (1 - x * x) / (2 * x * p[1] - degree * (degree + 1) * p[0]);
          }
          return x;
        });
  }

  private static double[] symmetric(int count, IntToDoubleFunction lowerHalf) {
    double[] points = new double[count];
    Arrays.fill(points, 0.5);
    for (int i = 0; i < count / 2; i++) {
      double x = lowerHalf.applyAsDouble(i);
      points[i] = (1 + x) / 2;
      points[count - 1 - i] = (1 - x) / 2;
    }
    return points;
  }
}
