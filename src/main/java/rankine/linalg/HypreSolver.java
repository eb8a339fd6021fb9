package rankine.linalg;

import com.sun.jna.Pointer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.linalg.exchange.GhostPlan;
import rankine.linalg.hypre.HypreLibrary;
import rankine.linalg.hypre.HypreVector;

/**
 * HYPRE's PCG from a zero guess, with the stopping test of {@link ConjugateGradient}: until (r,
 * diag⁻¹ r) has fallen by the square of the tolerance. It runs on the host, whatever the device.
 */
public final class HypreSolver implements AutoCloseable {
  /** Diagonal scaling, or one V-cycle of BoomerAMG. */
  public enum Preconditioner {
    DIAGONAL,
    BOOMER_AMG
  }

  /** Symmetric l1 Gauss-Seidel, which keeps the cycle definite on any number of ranks. */
  private static final long SMOOTHER = 8;

  private final HypreLibrary hypre = HypreLibrary.get();
  private final Communicator comm;
  private final double tolerance;

  /**
   * HYPRE measures residuals by the preconditioner or in the 2-norm. So BoomerAMG gets S A S with S
   * = diag^(-1/2), whose 2-norm is the one wanted. Under diagonal scaling S = I.
   */
  private final double[] scales;

  private final HypreMatrix matrix;
  private final HypreVector right;
  private final HypreVector solution;
  private final Pointer pcg;
  private final @Nullable Pointer amg;

  /** Copies a symmetric positive definite matrix, and sets the preconditioner up. Collective. */
  public HypreSolver(
      Communicator comm,
      MatrixRows rows,
      Preconditioner preconditioner,
      ConjugateGradient.Stop stop) {
    this.comm = comm;
    tolerance = stop.tolerance();
    boolean multigrid = preconditioner == Preconditioner.BOOMER_AMG;
    scales =
        Arrays.stream(rows.diagonal()).map(value -> multigrid ? 1 / Math.sqrt(value) : 1).toArray();
    matrix = new HypreMatrix(comm, rows, multigrid ? scaled(comm, rows, scales) : rows);
    right = new HypreVector(comm, rows.rows());
    solution = new HypreVector(comm, rows.rows());
    pcg = hypre.create("HYPRE_ParCSRPCGCreate", hypre.communicator(comm, rows.rows().total()));
    hypre.call("HYPRE_PCGSetTol", pcg, tolerance);
    hypre.call("HYPRE_PCGSetMaxIter", pcg, (long) stop.limit());
    hypre.call("HYPRE_PCGSetTwoNorm", pcg, multigrid ? 1L : 0L);
    if (multigrid) {
      amg = hypre.create("HYPRE_BoomerAMGCreate");
      hypre.call("HYPRE_BoomerAMGSetTol", amg, 0.0);
      hypre.call("HYPRE_BoomerAMGSetMaxIter", amg, 1L);
      hypre.call("HYPRE_BoomerAMGSetRelaxType", amg, SMOOTHER);
      hypre.call(
          "HYPRE_PCGSetPrecond",
          pcg,
          hypre.address("HYPRE_BoomerAMGSolve"),
          hypre.address("HYPRE_BoomerAMGSetup"),
          amg);
    } else {
      amg = null;
      hypre.call(
          "HYPRE_PCGSetPrecond",
          pcg,
          hypre.address("HYPRE_ParCSRDiagScale"),
          hypre.address("HYPRE_ParCSRDiagScaleSetup"),
          0L);
    }
    hypre.call("HYPRE_ParCSRPCGSetup", pcg, matrix.storage(), right.storage(), solution.storage());
  }

  private static RowSource scaled(Communicator comm, MatrixRows rows, double[] scales) {
    RowPartition own = rows.rows();
    double[] ghostScales = GhostPlan.of(comm, own, rows.ghosts()).fetch(comm, scales);
    SparseRow plain = new SparseRow();
    return (row, entries) -> {
      plain.clear();
      rows.fill(row, plain);
      for (int k = 0; k < plain.size(); k++) {
        long column = plain.column(k);
        double scale =
            own.owns(column)
                ? scales[(int) (column - own.first())]
                : ghostScales[Arrays.binarySearch(rows.ghosts(), column)];
        entries.add(column, plain.value(k) * (scales[(int) (row - own.first())] * scale));
      }
    };
  }

  /** Solves A x = b for each component by itself; x may be b. Collective. */
  public ConjugateGradient.Outcome solve(Vector b, Vector x) {
    double[][] components = b.read();
    int iterations = 0;
    double unconverged = 0;
    for (double[] values : components) {
      ConjugateGradient.Outcome outcome = solve(values);
      iterations += outcome.iterations();
      unconverged = Math.max(unconverged, outcome.unconverged());
    }
    x.write(components);
    return new ConjugateGradient.Outcome(iterations, unconverged);
  }

  /** Replaces this rank's rows of a right-hand side with those of the solution. Collective. */
  public ConjugateGradient.Outcome solve(double[] values) {
    // HYPRE would leave the last solve's count in place.
    if (comm.max(Arrays.stream(values).allMatch(value -> value == 0) ? 0 : 1) == 0) {
      return new ConjugateGradient.Outcome(0, 0);
    }
    double[] scaled = new double[scales.length];
    solution.write(scaled);
    Arrays.setAll(scaled, row -> scales[row] * values[row]);
    right.write(scaled);
    hypre.call("HYPRE_ParCSRPCGSolve", pcg, matrix.storage(), right.storage(), solution.storage());
    double[] found = solution.read();
    for (int row = 0; row < found.length; row++) {
      values[row] = scales[row] * found[row];
    }
    long[] iterations = {0};
    double[] residual = {0};
    hypre.call("HYPRE_PCGGetNumIterations", pcg, iterations);
    hypre.call("HYPRE_PCGGetFinalRelativeResidualNorm", pcg, residual);
    return new ConjugateGradient.Outcome(
        (int) iterations[0], residual[0] <= tolerance ? 0 : residual[0] / tolerance);
  }

  @Override
  public void close() {
    hypre.call("HYPRE_ParCSRPCGDestroy", pcg);
    if (amg != null) {
      hypre.call("HYPRE_BoomerAMGDestroy", amg);
    }
    solution.close();
    right.close();
    matrix.close();
  }
}
