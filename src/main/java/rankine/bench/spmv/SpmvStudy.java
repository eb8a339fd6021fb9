package rankine.bench.spmv;

import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.IntStream;
import rankine.bench.RankNeeds;
import rankine.bench.Seeded;
import rankine.comm.Communicator;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.MatrixRows;
import rankine.support.Text;

/**
 * The product of a matrix with a seeded vector: its cost, its check, and a solve for that vector.
 */
public record SpmvStudy(
    Communicator comm, MatrixInput input, MatrixRows rows, SpmvBackend backend) {
  /** The largest error of a correct product, relative to Σ |a x| of its row. */
  public static final double TOLERANCE = 1e-12;

  /** How far round-off may take the true relative residual from the one that CG updates. */
  private static final double DRIFT = 1e-10;

  /** What BoomerAMG's set-up takes for each row, as measured on the stencils. */
  private static final double MULTIGRID_BYTES = 500;

  /**
   * What CG did for b = A x.
   *
   * @param residual the norm of b - A x over that of b, both weighted by diag⁻¹, computed afresh
   */
  public record Solve(int iterations, boolean converged, double seconds, double residual) {}

  public SpmvStudy {
    double[] x = new double[rows.columns().count()];
    Arrays.setAll(x, i -> seeded(rows.columns().first() + i));
    backend.write(x);
  }

  private static double seeded(long column) {
    return Seeded.at(1, column);
  }

  /** Collective. */
  public static RankNeeds needs(
      MatrixInput input,
      Communicator comm,
      boolean gpu,
      boolean hypre,
      boolean solve,
      boolean multigrid) {
    double entries = input.entriesPerRank(comm);
    double rows = (double) Math.ceilDiv(input.rows(), comm.size());
    double columns = (double) Math.ceilDiv(input.columns(), comm.size());
    double vectors = 8 * (columns + rows * (solve ? 6 : 1));
    double matrix = 12 * entries + 4 * rows;
    // The host keeps the rows as built, and up to four vectors for the check and the solve.
    double built = matrix + input.buildingBytes() * entries + 36 * rows + 8 * columns;
    // HYPRE's solver has a matrix of its own.
    return new RankNeeds(
        built + (gpu || hypre ? 0 : matrix + vectors),
        hypre ? (solve ? 2 : 1) * matrix + vectors + (multigrid ? MULTIGRID_BYTES * rows : 0) : 0,
        gpu ? matrix + vectors : 0,
        Math.max(entries, Math.max(rows, columns)));
  }

  /** What plain CSR must move on this rank: each value, index and row start, and both vectors. */
  public long bytes() {
    return 12 * rows.entries() + 12L * rows.rows().count() + 8L * rows.columns().count();
  }

  /**
   * The largest relative error of the last product. The reference takes entries from their source
   * and x from its formula, so it shares no storage, kernel or message with it. Collective.
   */
  public double error() {
    double[] difference = backend.read();
    double[] scale = new double[difference.length];
    input.forEach(
        rows.rows(),
        (row, column, value) -> {
          int own = (int) (row - rows.rows().first());
          double term = value * seeded(column);
          difference[own] -= term;
          scale[own] += Math.abs(term);
        });
    double worst = 0;
    for (int row = 0; row < scale.length; row++) {
      worst = Math.max(worst, difference[row] == 0 ? 0 : Math.abs(difference[row]) / scale[row]);
    }
    return comm.max(Double.isNaN(worst) ? Double.POSITIVE_INFINITY : worst);
  }

  /** Refuses a matrix that diagonal scaling cannot serve. Collective. */
  public static void requirePositiveDiagonal(Communicator comm, MatrixRows rows) {
    double[] diagonal = rows.diagonal();
    int own =
        IntStream.range(0, diagonal.length)
            .filter(row -> diagonal[row] <= 0)
            .findFirst()
            .orElse(-1);
    String refusal =
        "--solve needs a symmetric positive definite matrix, and the diagonal of row %s is not positive. Drop --solve.";
    comm.refuse(own < 0 ? "" : Text.format(refusal, rows.rows().first() + own + 1));
  }

  /** Takes the last product as the right-hand side, and overwrites both vectors. Collective. */
  public Solve solve(ConjugateGradient.Stop stop) {
    double[] b = backend.read();
    Function<double[], ConjugateGradient.Outcome> solver = backend.solver(stop);
    double[] x = b.clone();
    comm.max(0); // A barrier.
    long start = System.nanoTime();
    ConjugateGradient.Outcome outcome = solver.apply(x);
    double seconds = comm.max((double) (System.nanoTime() - start) * 1e-9);
    double residual = residual(x, b);
    boolean converged = outcome.unconverged() == 0 && residual <= 2 * stop.tolerance() + DRIFT;
    return new Solve(outcome.iterations(), converged, seconds, residual);
  }

  private double residual(double[] x, double[] b) {
    backend.write(x);
    backend.multiply();
    double[] product = backend.read();
    double[] diagonal = rows.diagonal();
    double[] norms = new double[2];
    for (int row = 0; row < b.length; row++) {
      double scale = Math.sqrt(diagonal[row]);
      norms[0] += Math.pow((b[row] - product[row]) / scale, 2);
      norms[1] += Math.pow(b[row] / scale, 2);
    }
    comm.allReduce(norms, norms.length, Communicator.Reduction.SUM);
    return norms[0] == 0 ? 0 : Math.sqrt(norms[0] / norms[1]);
  }
}
