package rankine.fem.basis;

import java.util.Arrays;

/** The Gauss rule on [0,1] for the weight (1 - x)^α. */
record GaussJacobi(double[] points, double[] weights) {
  private static final int NEWTON_STEPS = 40;

  static GaussJacobi of(int count, int alpha) {
    double[] roots = new double[count];
    double[] weights = new double[count];
    for (int i = 0; i < count; i++) {
      // Newton's method, with the roots found so far divided out.
      double x = i == 0 ? -1 : (roots[i - 1] - StrictMath.cos(Math.PI * (i + 0.5) / count)) / 2;
      for (int step = 0; step < NEWTON_STEPS; step++) {
        double poles = 0;
        for (int k = 0; k < i; k++) {
          poles += 1 / (x - roots[k]);
        }
        double[] p = jacobi(count, alpha, x);
        x -= p[0] / (p[1] - poles * p[0]);
      }
      double slope = jacobi(count, alpha, x)[1];
      roots[i] = x;
      weights[i] = 1 / ((1 - x) * (1 + x) * slope * slope);
    }
    return new GaussJacobi(Arrays.stream(roots).map(x -> (1 + x) / 2).toArray(), weights);
  }

  /** The Jacobi polynomial P^(α,0) of that degree on [-1, 1], and its derivative. */
  private static double[] jacobi(int degree, int alpha, double x) {
    double[] below = {1, 0};
    double[] p = {((alpha + 2) * x + alpha) / 2, (alpha + 2) / 2.0};
    for (int n = 2; n <= degree; n++) {
      double s = 2.0 * n + alpha;
      double divisor = 2.0 * n * (n + alpha) * (s - 2);
      double slope = (s - 1) * s * (s - 2);
      double factor = slope * x + (s - 1) * alpha * alpha;
      double back = 2.0 * (n + alpha - 1) * (n - 1) * s;
      double[] next = {
        (factor * p[0] - back * below[0]) / divisor,
        (factor * p[1] + slope * p[0] - back * below[1]) / divisor
      };
      below = p;
      p = next;
    }
    return p;
  }
}
