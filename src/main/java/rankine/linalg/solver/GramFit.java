package rankine.linalg.solver;

import java.util.Arrays;

/** Least squares over a ring of vectors, of which it knows only the inner products. */
final class GramFit {
  /** Below this share of a squared norm, what is new in a vector is the round-off of the sums. */
  private static final double ROUND_OFF = 1e-13;

  private final double[][] gram;
  private final double[][] lower;
  private final double[] pivots;
  private final double[] solution;
  private final double leastNovelty;

  /** The vectors' solutions are right to the tolerance, so smaller differences tell nothing. */
  GramFit(int size, double tolerance) {
    gram = new double[size][size];
    lower = new double[size][size];
    pivots = new double[size];
    solution = new double[size];
    leastNovelty = Math.max(ROUND_OFF, 100 * tolerance * tolerance);
  }

  /** Puts a vector in a slot; {@code products} are those with the slots as they were. */
  void replace(int slot, double[] products, double normSquared) {
    for (int other = 0; other < gram.length; other++) {
      gram[slot][other] = products[other];
      gram[other][slot] = products[other];
    }
    gram[slot][slot] = normSquared;
  }

  /**
   * The weights, by slot, of the best fit to a vector with these products. It factors L D Lᵀ over
   * {@code count} slots from the newest backwards, and leaves out a vector that the newer ones
   * span.
   */
  void fit(int newest, int count, double[] products, double[] weights) {
    for (int i = 0; i < count; i++) {
      double[] row = gram[slot(newest, i)];
      double pivot = row[slot(newest, i)];
      solution[i] = products[slot(newest, i)];
      for (int j = 0; j < i; j++) {
        double entry = row[slot(newest, j)];
        for (int k = 0; k < j; k++) {
          entry -= lower[i][k] * pivots[k] * lower[j][k];
        }
        lower[i][j] = pivots[j] == 0 ? 0 : entry / pivots[j];
        pivot -= lower[i][j] * entry;
        solution[i] -= lower[i][j] * solution[j];
      }
      pivots[i] = pivot > Math.max(leastNovelty * row[slot(newest, i)], 1e-280) ? pivot : 0;
    }
    Arrays.fill(weights, 0);
    for (int i = count - 1; i >= 0; i--) {
      solution[i] = pivots[i] == 0 ? 0 : solution[i] / pivots[i];
      for (int j = i + 1; j < count; j++) {
        solution[i] -= lower[j][i] * solution[j];
      }
      weights[slot(newest, i)] = solution[i];
    }
  }

  private int slot(int newest, int age) {
    return Math.floorMod(newest - age, gram.length);
  }
}
