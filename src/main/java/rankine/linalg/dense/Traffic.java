package rankine.linalg.dense;

/**
 * Yardsticks for a plan: the bytes that each rank receives when work and operands are shared
 * evenly.
 */
public final class Traffic {
  private Traffic() {}

  /** SUMMA on its best two-dimensional grid of all the ranks: C stays, and A and B pass by. */
  public static double summa(GemmProblem problem, int ranks) {
    Triple sizes = problem.sizes();
    double least = Double.POSITIVE_INFINITY;
    for (int rows : Grids.divisors(ranks)) {
      int columns = ranks / rows;
      least = Math.min(least, (double) sizes.m() * (columns - 1) + (double) sizes.n() * (rows - 1));
    }
    return least * (double) sizes.k() / ranks * problem.precision().bytes();
  }

  /**
   * What no classical algorithm can beat with that many bytes on each rank: the larger of the
   * smallest faces that enclose mnk/P multiplications (Loomis-Whitney) less the rank's own entries,
   * and 2mnk / (P √S) − 2S for a memory of S entries.
   */
  public static double lowerBound(GemmProblem problem, int ranks, double memoryBytes) {
    double[] edges =
        Axis.ALL.stream()
            .mapToDouble(axis -> (double) problem.sizes().get(axis))
            .sorted()
            .toArray();
    double small = edges[0];
    double middle = edges[1];
    double large = edges[2];
    if (small == 0 || ranks == 1) {
      return 0;
    }
    double work = problem.sizes().volume() / ranks;
    double touched;
    if (ranks <= large / middle) {
      touched = large * (middle + small) / ranks + middle * small;
    } else if (ranks <= large * middle / (small * small)) {
      touched = 2 * Math.sqrt(work * small) + large * middle / ranks;
    } else {
      touched = 3 * Math.cbrt(work * work);
    }
    int bytes = problem.precision().bytes();
    double memory = memoryBytes / bytes;
    return Math.max(
        0,
        Math.max(
            touched * bytes - problem.operandBytes() / ranks,
            (2 * work / Math.sqrt(memory) - 2 * memory) * bytes));
  }
}
