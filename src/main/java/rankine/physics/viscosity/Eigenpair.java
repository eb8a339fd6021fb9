package rankine.physics.viscosity;

import rankine.device.expr.Expr;
import rankine.device.expr.Matrix;

/**
 * The smallest eigenvalue of a symmetric matrix and an eigenvector for it, without branches, and
 * accurate to round-off of the matrix's norm also where eigenvalues repeat.
 *
 * @param vector of a length below 10; the first axis for a multiple of the identity
 */
public record Eigenpair(Expr value, Expr[] vector) {
  /** A squared spread of eigenvalues below which the matrix is a multiple of the identity. */
  private static final Expr NO_SPREAD = Expr.of(1e-280);

  /** Keeps a direction within a double eigenvalue's plane clear of round-off. */
  private static final double NUDGE = 2.5e-15;

  private static final double SQRT3 = Math.sqrt(3);

  /** The largest root of t³ - t = d to 2e-9, through Chebyshev's points for d in [0, 2 / √27]. */
  private static final double[] LARGEST_ROOT = {
    1.0000000020959259,
    0.4999991134337924,
    -0.37493701501176097,
    0.4982370103161664,
    -0.7948095100533881,
    1.2825840122545082,
    -1.7506543661727447,
    1.6283287218567395,
    -0.725969025543972
  };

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
   * The deviator B, scaled to ‖B‖² = 2, has one eigenvalue ±t that is well apart from the other
   * two, which differ by 2δ. The discriminant gives δ as a sum of squares, so no root of a nearly
   * double zero is ever taken.
   */
  private static Eigenpair smallestOfThree(Matrix a) {
    Expr first = a.at(0, 0).minus(a.at(1, 1));
    Expr second = a.at(1, 1).minus(a.at(2, 2));
    Expr both = first.plus(second);
    Expr spreadSquared = first.fma(both, second.squared()).fma(1.0 / 3, upperSquares(a));
    Expr spread = spreadSquared.sqrt();
    Expr scale = Expr.ifLess(spreadSquared, NO_SPREAD, Expr.ZERO, Expr.ONE.over(spread));
    Expr[] diagonal = {first.plus(both), second.minus(first), second.plus(both)};
    Matrix b =
        Matrix.symmetric(
            3,
            (i, j) ->
                i == j
                    ? diagonal[i].times(scale.times(i == 2 ? -1.0 / 3 : 1.0 / 3))
                    : a.at(i, j).times(scale));
    Expr determinant = b.determinant();
    // The part of adj B that is orthogonal to I and to B has the norm √(2/3) (3t² - 1) δ.
    Expr along = determinant.times(-1.5);
    Matrix rest = Matrix.symmetric(3, (i, j) -> adjugate(b, along, Expr.of(1.0 / 3), i, j));
    Expr gap =
        rest.at(0, 0)
            .fma(
                rest.at(0, 0).plus(rest.at(1, 1)),
                rest.at(1, 1).fma(rest.at(1, 1), upperSquares(rest)))
            .sqrt();
    // One step of Newton's method on t³ - t = |det B|, which also corrects 1 / (3t² - 1).
    Expr guess = determinant.abs().polynomial(LARGEST_ROOT);
    Expr excess = guess.fma(guess, Expr.of(-1));
    Expr slope = Expr.ONE.over(excess.fma(3, Expr.of(2)));
    Expr step = excess.negate().fma(guess, determinant.abs()).times(slope);
    Expr t = guess.plus(step);
    Expr perGap = slope.times(step.times(slope).times(guess).fma(6 * SQRT3, Expr.of(-SQRT3)));
    Expr root = Expr.ifLess(Expr.ZERO, determinant, gap.fma(perGap, t.times(-0.5)), t.negate());
    Expr value = root.fma(spread, a.trace().times(1.0 / 3));
    return new Eigenpair(value, eigenvector(b, root.plus(-NUDGE), t));
  }

  private static Expr upperSquares(Matrix m) {
    Expr[] upper = {m.at(0, 1), m.at(0, 2), m.at(1, 2)};
    return Expr.dot(upper, upper);
  }

  /** An entry of adj B + x B + y I. For y = x² that is adj(B - x I), as B has no trace. */
  private static Expr adjugate(Matrix b, Expr x, Expr y, int i, int j) {
    return b.at(i, j).fma(x, b.cofactor(i, j)).plus(i == j ? y : Expr.ZERO);
  }

  /**
   * The columns of adj(B - λ I) are eigenvectors. Near a double eigenvalue they are as small as
   * their round-off, of which t I - B removes the part that lies outside the plane.
   */
  private static Expr[] eigenvector(Matrix b, Expr root, Expr t) {
    Expr[] column =
        largestColumn(Matrix.symmetric(3, (i, j) -> adjugate(b, root, root.squared(), i, j)));
    return Matrix.symmetric(3, (i, j) -> (i == j ? t : Expr.ZERO).minus(b.at(i, j))).times(column);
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
}
