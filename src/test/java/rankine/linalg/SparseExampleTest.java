package rankine.linalg;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import rankine.comm.Communicator;
import rankine.comm.shared.ThreadWorld;

/** The example of docs/guide/sparse.md, as it stands there. */
class SparseExampleTest {
  // example begins
  /** Solves -u'' = 2 with u = 0 just outside n points, and returns this rank's part of u. */
  static double[] solve(Communicator comm, long n) {
    try (Machine machine = Machine.onCpu(comm, /* threads= */ 2, _ -> {})) {
      RowPartition own = RowPartition.even(comm, n);
      MatrixBuilder builder = new MatrixBuilder(machine, own, own);
      for (long i = own.first(); own.owns(i); i++) {
        builder.add(i, i, 2);
        if (i > 0) {
          builder.add(i, i - 1, -1);
          builder.add(i - 1, i, -1); // This row may be another rank's.
        }
      }
      MatrixRows rows = builder.build();
      try (DistributedMatrix matrix = new DistributedMatrix(machine, rows, 1)) {
        double[] load = new double[own.count()];
        Arrays.fill(load, 2);
        Vector u = matrix.range().vector();
        u.write(new double[][] {load});
        matrix.solver(rows.diagonal(), new ConjugateGradient.Stop(1e-12, 1000)).solve(u, u);
        return u.read()[0];
      }
    }
  }

  // example ends

  @Test
  void givesTheParabola() {
    double[] u =
        ThreadWorld.run(3, comm -> solve(comm, 20)).stream()
            .flatMapToDouble(Arrays::stream)
            .toArray();
    assertArrayEquals(
        IntStream.rangeClosed(1, 20).mapToDouble(i -> i * (21.0 - i)).toArray(), u, 1e-9);
  }

  @Test
  void isTheOneInTheDocs() throws IOException {
    DocExamples.assertQuoted("docs/guide/sparse.md", SparseExampleTest.class);
  }
}
