package rankine.bench.spmv;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import rankine.comm.Communicator;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.HypreMatrix;
import rankine.linalg.HypreSolver;
import rankine.linalg.MatrixRows;
import rankine.linalg.hypre.HypreVector;

/** HYPRE's product and PCG, on the host. */
public final class HypreBackend implements SpmvBackend {
  private final Communicator comm;
  private final MatrixRows rows;
  private final HypreSolver.Preconditioner preconditioner;
  private final HypreMatrix matrix;
  private final HypreVector x;
  private final HypreVector y;
  private final List<HypreSolver> solvers = new ArrayList<>();

  public HypreBackend(
      Communicator comm, MatrixRows rows, HypreSolver.Preconditioner preconditioner) {
    this.comm = comm;
    this.rows = rows;
    this.preconditioner = preconditioner;
    matrix = new HypreMatrix(comm, rows);
    x = new HypreVector(comm, rows.columns());
    y = new HypreVector(comm, rows.rows());
  }

  @Override
  public void write(double[] values) {
    x.write(values);
  }

  @Override
  public void multiply() {
    matrix.multiply(x, y);
  }

  @Override
  public double[] read() {
    return y.read();
  }

  @Override
  public Optional<Runnable> exchange() {
    return Optional.empty();
  }

  @Override
  public Function<double[], ConjugateGradient.Outcome> solver(ConjugateGradient.Stop stop) {
    solvers.add(new HypreSolver(comm, rows, preconditioner, stop));
    return solvers.getLast()::solve;
  }

  @Override
  public long haloBytes() {
    return 0;
  }

  @Override
  public void close() {
    solvers.forEach(HypreSolver::close);
    y.close();
    x.close();
    matrix.close();
  }
}
