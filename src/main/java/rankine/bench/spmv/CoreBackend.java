package rankine.bench.spmv;

import java.util.Optional;
import java.util.function.Function;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.DistributedMatrix;
import rankine.linalg.Machine;
import rankine.linalg.MatrixRows;
import rankine.linalg.Vector;

/** Rankine's own matrix and CG, on the machine's device. */
public final class CoreBackend implements SpmvBackend {
  private final MatrixRows rows;
  private final DistributedMatrix matrix;
  private final Vector x;
  private final Vector y;

  public CoreBackend(Machine machine, MatrixRows rows) {
    this.rows = rows;
    matrix = new DistributedMatrix(machine, rows, 1);
    x = matrix.domain().vector();
    y = matrix.range().vector();
  }

  @Override
  public void write(double[] values) {
    x.write(new double[][] {values});
  }

  @Override
  public void multiply() {
    matrix.multiply(x, y);
  }

  @Override
  public double[] read() {
    return y.read()[0];
  }

  @Override
  public Optional<Runnable> exchange() {
    return Optional.of(() -> matrix.exchange(x));
  }

  @Override
  public Function<double[], ConjugateGradient.Outcome> solver(ConjugateGradient.Stop stop) {
    ConjugateGradient solver = matrix.solver(rows.diagonal(), stop);
    return values -> {
      write(values);
      ConjugateGradient.Outcome outcome = solver.solve(x, x);
      x.local().data().read(0, values, values.length);
      return outcome;
    };
  }

  @Override
  public long haloBytes() {
    return matrix.haloBytes();
  }

  @Override
  public void close() {
    matrix.close();
  }
}
