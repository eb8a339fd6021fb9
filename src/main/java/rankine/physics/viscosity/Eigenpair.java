package rankine.physics.viscosity;

import java.util.Arrays;
import rankine.device.expr.Expr;
import rankine.device.expr.Matrix;

/**
 * The smallest eigenvalue of a symmetric matrix and an eigenvector for it, without branches, and
 * accurate to round-off of the matrix's norm also where eigenvalues repeat.
 *
 * @param vector of a length near 1 or less; the first axis for a multiple of the identity
 */
public record Eigenpair(Expr value, Expr[] vector) {
  /** A squared spread of eigenvalues below which the matrix is a multiple of the identity. */
  private static final Expr NO_SPREAD = Expr.of(1e-280);

  /** Keeps a direction within a double eigenvalue's plane clear of round-off. */
  private static final double NUDGE = 4e-15;

  /** The largest root of t³ - 3t = 2r for r in [0, 1], as a polynomial in 2r - 1. */
  private static final double[] LARGEST_ROOT = largestRootSeries();

  public static Eigenpair smallest(Matrix a) {
    return switch (a.size()) {
      case 1 -> new Eigenpair(a.at(0, 0), new Expr[] {Expr.ONE});
      case 2 -> smallestOfTwo(a);
      default -> smallestOfThree(a);
    };
  }

  private static Eigenpair smallestOfTwo(Matrix a) {
    Expr half = a.at(0, 0).minus(a.at(1, 1)).times(0.5);
    Expr spreadSquared = half.fma(half, a.at(0, 1).squared());
    Expr spread = spreadSquared.sqrt();
    Expr slope =
        Expr.ifLess(
            spreadSquared, NO_SPREAD, Expr.ZERO, a.at(0, 1).negate().over(spread.plus(half.abs())));
    Expr lean = Expr.ifLess(spreadSquared, NO_SPREAD, Expr.ZERO, half);
    Expr[] vector = {
      Expr.ifLess(Expr.ZERO, lean, slope, Expr.ONE), Expr.ifLess(Expr.ZERO, lean, Expr.ONE, slope)
    };
    return new Eigenpair(a.trace().times(0.5).minus(spread), vector);
  }

  /**
   * The deviator B, scaled to a norm of √6, has one eigenvalue ±t that is well apart from the other
   * two. If that is not the smallest, removing it leaves a matrix C with eigenvalues 0 and ±δ, and
   * δ is C's norm: no root of a nearly double zero is ever taken.
   */
  private static Eigenpair smallestOfThree(Matrix a) {
    Expr first = a.at(0, 0).minus(a.at(1, 1)).times(1.0 / 3);
    Expr second = a.at(1, 1).minus(a.at(2, 2)).times(1.0 / 3);
    Expr[] diagonal = {first.fma(2, second), second.minus(first), second.fma(-2, first.negate())};
    Matrix deviator = Matrix.symmetric(3, (i, j) -> i == j ? diagonal[i] : a.at(i, j));
    Expr spreadSquared = deviator.halfNormSquaredSymmetric().times(1.0 / 3);
    Expr spread = spreadSquared.sqrt();
    Expr scale = Expr.ifLess(spreadSquared, NO_SPREAD, Expr.ZERO, Expr.ONE.over(spread));
    Matrix b = Matrix.symmetric(3, (i, j) -> deviator.at(i, j).times(scale));

    Expr determinant = b.determinant();
    Expr t = determinant.abs().plus(-1).polynomial(LARGEST_ROOT);
    Expr apart = Expr.ifLess(Expr.ZERO, determinant, t, t.negate());
    // The adjugate of B - apart I is (3t² - 3) times the projector on that eigenvector.
    Matrix shifted = Matrix.symmetric(3, (i, j) -> i == j ? b.at(i, i).minus(apart) : b.at(i, j));
    Expr norm = Expr.of(1.0 / 3).over(t.fma(t, Expr.of(-1)));
    Matrix along = Matrix.symmetric(3, (i, j) -> shifted.cofactor(i, j).times(norm));

    Expr middle = t.times(-0.5);
    Expr removed = t.times(-1.5);
    Matrix c =
        Matrix.symmetric(
            3,
            (i, j) -> along.at(i, j).fma(removed, i == j ? b.at(i, i).minus(middle) : b.at(i, j)));
    Expr delta = c.halfNormSquaredSymmetric().sqrt();
    Expr root = Expr.ifLess(Expr.ZERO, determinant, middle.minus(delta), apart);
    Expr value = root.fma(spread, a.trace().times(1.0 / 3));

    // δ (I - along) - C is 2δ times the projector on the eigenvector of -δ.
    Expr nudged = delta.plus(NUDGE);
    Matrix projector =
        Matrix.symmetric(
            3,
            (i, j) -> {
              Expr outside = along.at(i, j).fma(nudged, c.at(i, j));
              return Expr.ifLess(
                  Expr.ZERO,
                  determinant,
                  i == j ? nudged.minus(outside) : outside.negate(),
                  along.at(i, j));
            });
    Expr[] column = largestColumn(projector);
    Expr[] stray = along.times(column);
    Expr[] vector = new Expr[3];
    Arrays.setAll(
        vector, i -> Expr.ifLess(Expr.ZERO, determinant, column[i].minus(stray[i]), column[i]));
    return new Eigenpair(value, vector);
  }

  /** The column with the largest diagonal entry, the first among equals. */
  private static Expr[] largestColumn(Matrix m) {
    Expr[] best = m.column(0);
    Expr largest = m.at(0, 0);
    for (int j = 1; j < m.size(); j++) {
      for (int i = 0; i < best.length; i++) {
        best[i] = Expr.ifLess(largest, m.at(j, j), m.at(i, j), best[i]);
      }
      largest = largest.max(m.at(j, j));
    }
    return best;
  }

  /**
   * The root is 2 cos(acos(r) / 3). Its Taylor series at r = 1/2 follows from (1 - r²) t'' - r t' +
   * t / 9 = 0; dropping Chebyshev terms from its top shortens it to 19 terms at round-off.
   */
  private static double[] largestRootSeries() {
    double[] series = new double[40];
    series[0] = 2 * StrictMath.cos(Math.PI / 9);
    series[1] = StrictMath.sin(Math.PI / 9) * 2 / (3 * Math.sqrt(3));
    for (int n = 0; n + 2 < series.length; n++) {
      series[n + 2] =
          ((n + 1) * (2 * n + 1) * series[n + 1] + (n * n - 1.0 / 9) * series[n])
              / (3.0 * (n + 1) * (n + 2));
    }
    int kept = 19;
    for (int n = series.length - 1; n >= kept; n--) {
      double coefficient = series[n];
      for (int k = n; k >= 2; k -= 2) {
        coefficient *= -k * (k - 1.0) / (n * n - (k - 2) * (k - 2));
        series[k - 2] -= coefficient;
      }
    }
    return Arrays.copyOf(series, kept);
  }
}
