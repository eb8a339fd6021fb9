package rankine.bench.gemm;

import java.util.DoubleSummaryStatistics;
import java.util.stream.LongStream;
import rankine.bench.Seeded;
import rankine.comm.Communicator;
import rankine.linalg.dense.GemmMatrix;
import rankine.linalg.dense.GemmProblem;
import rankine.linalg.dense.Operand;
import rankine.linalg.dense.Share;

/**
 * Operands that any rank can make entry by entry, and a check of their product by plain loops that
 * share nothing with the library.
 */
public record GemmCheck(GemmProblem problem, double alpha, double beta) {
  /** The multiply-adds that a rank spends on comparing single entries. */
  private static final double EFFORT = 2e8;

  /** Rounding errors stay below this many ε for each unit of Σ|terms|, with a wide margin. */
  private static final double ALLOWED = 16;

  /**
   * The outcome on all ranks.
   *
   * @param worst the largest error over what rounding allows; at most 1 for a right product
   * @param compared the entries that were compared singly; a signed sum covers all
   */
  public record Verdict(double worst, long compared) {
    public boolean passed() {
      return worst <= 1;
    }
  }

  /** Multiples of 2^-23 in [-1, 1]: floats hold them, and doubles add them, exactly. */
  private double stored(Operand operand, long row, long column) {
    long seed = operand == Operand.A ? 1 : operand == Operand.B ? 2 : 3;
    return Math.rint(Seeded.at(seed, row + column * problem.rows(operand)) * 0x1p23) * 0x1p-23;
  }

  /** Fills an operand with the test's entries, or with NaN if the product must not read it. */
  public void fill(Operand operand, GemmMatrix matrix) {
    boolean unread = operand == Operand.C ? beta == 0 : alpha == 0;
    matrix.fill((row, column) -> unread ? Double.NaN : stored(operand, row, column));
  }

  private double a(long i, long l) {
    return problem.transposeA() ? stored(Operand.A, l, i) : stored(Operand.A, i, l);
  }

  private double b(long l, long j) {
    return problem.transposeB() ? stored(Operand.B, j, l) : stored(Operand.B, l, j);
  }

  private static double sign(long seed, long index) {
    return Math.copySign(1, Seeded.at(seed, index));
  }

  /** Collective: checks C after one product of freshly filled operands. */
  public Verdict check(Communicator comm, GemmMatrix c) {
    long k = problem.sizes().k();
    long entries = c.share().entries();
    double chance = Math.max(EFFORT / (double) (k + 1), 4) / (double) entries;
    DoubleSummaryStatistics errors = new DoubleSummaryStatistics();
    DoubleSummaryStatistics signed = new DoubleSummaryStatistics();
    c.forEach(
        (i, j, value) -> {
          signed.accept(sign(4, i) * sign(5, j) * (value - beta * stored(Operand.C, i, j)));
          if (Math.abs(Seeded.at(6, i + j * problem.sizes().m())) <= chance) {
            errors.accept(entryError(i, j, value));
          }
        });
    double worst = 0;
    if (entries > 0) {
      // A typical entry's tolerance, for errors that add like a random walk.
      double allowed = tolerance(k / 4.0, 1) * Math.sqrt((double) entries) / 2;
      worst = Math.max(errors.getMax(), ratio(signed.getSum() - signedSum(c.share()), allowed));
    }
    return new Verdict(comm.max(worst), (long) comm.sum((double) errors.getCount()));
  }

  private double tolerance(double termSizes, double old) {
    return ALLOWED
        * problem.precision().epsilon()
        * (Math.abs(alpha) * termSizes
            + Math.abs(beta * old) * (1 + Math.sqrt((double) problem.sizes().k())));
  }

  private static double ratio(double error, double allowed) {
    return error == 0
        ? 0
        : Double.isNaN(error / allowed) ? Double.POSITIVE_INFINITY : Math.abs(error) / allowed;
  }

  private double entryError(long i, long j, double value) {
    double sum = 0;
    double sizes = 0;
    for (long l = 0; l < problem.sizes().k(); l++) {
      double term = a(i, l) * b(l, j);
      sum += term;
      sizes += Math.abs(term);
    }
    double old = stored(Operand.C, i, j);
    return ratio(value - alpha * sum - beta * old, tolerance(sizes, old));
  }

  /** α (yᵀA)(Bx) over a share's rows and columns, for random signs x and y, in O(k (m + n)). */
  private double signedSum(Share share) {
    long rows = share.rows().count();
    long columns = share.columns().count();
    return alpha
        * LongStream.range(0, problem.sizes().k())
            .mapToDouble(
                l -> {
                  double left = 0;
                  double right = 0;
                  for (long local = 0; local < rows; local++) {
                    long i = share.rows().global(local);
                    left += sign(4, i) * a(i, l);
                  }
                  for (long local = 0; local < columns; local++) {
                    long j = share.columns().global(local);
                    right += sign(5, j) * b(l, j);
                  }
                  return left * right;
                })
            .sum();
  }
}
