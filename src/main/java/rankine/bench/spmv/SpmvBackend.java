package rankine.bench.spmv;

import java.util.Optional;
import java.util.function.Function;
import rankine.linalg.ConjugateGradient;

/** A library that holds a matrix and the two vectors of y = A x. Every call is collective. */
public interface SpmvBackend extends AutoCloseable {
  /** Sets this rank's part of x in y = A x. */
  void write(double[] x);

  void multiply();

  /** This rank's part of y in y = A x. */
  double[] read();

  /** The messages of one product by themselves, if the library lets them be run. */
  Optional<Runnable> exchange();

  /** The size of this rank's message buffers that the machine's transport holds. */
  long haloBytes();

  /**
   * Sets a solver up, which lasts until {@link #close}. It replaces a right-hand side by the
   * solution.
   */
  Function<double[], ConjugateGradient.Outcome> solver(ConjugateGradient.Stop stop);

  @Override
  void close();
}
