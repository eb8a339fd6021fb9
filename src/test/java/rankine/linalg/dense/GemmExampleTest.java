package rankine.linalg.dense;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import rankine.comm.shared.ThreadWorld;
import rankine.device.Precision;
import rankine.linalg.DocExamples;
import rankine.linalg.Machine;
import rankine.linalg.Machines;

/** The example of docs/guide/gemm.md, as it stands there. */
class GemmExampleTest {
  // example begins
  /** The trace of A Aᵀ, for an m × k matrix with A(i, l) = i + l. */
  static double trace(Machine machine, long m, long k) {
    GemmProblem problem = new GemmProblem(new Triple(m, m, k), false, true, Precision.DOUBLE);
    GemmPlan plan = new GemmPlanner(problem).plan(Resources.free(machine));
    // Nothing is allocated yet, and plan.hostBytes(rank) is the most that will be.
    try (DistributedGemm gemm = new DistributedGemm(machine, plan)) {
      GemmMatrix a = gemm.allocate(Operand.A); // Or gemm.wrap(Operand.A, memory, leading).
      GemmMatrix b = gemm.allocate(Operand.B);
      GemmMatrix c = gemm.allocate(Operand.C);
      a.fill((row, column) -> (double) (row + column));
      b.fill((row, column) -> (double) (row + column));
      gemm.multiply(1, a, b, 0, c); // Keeps its buffers for the next call.
      gemm.release(); // Frees them; close() frees the operands too.
      double[] own = {0};
      c.forEach((row, column, value) -> own[0] += row == column ? value : 0);
      return machine.comm().sum(own[0]);
    }
  }

  // example ends

  @Test
  void givesTheSumOfSquares() {
    double squares =
        IntStream.range(0, 200 * 300)
            .map(at -> at % 200 + at / 200)
            .mapToDouble(entry -> (double) entry * entry)
            .sum();
    assertEquals(
        List.of(squares, squares, squares),
        ThreadWorld.run(
            3, comm -> Machines.on("cpu", 1, comm, machine -> trace(machine, 200, 300))));
  }

  @Test
  void isTheOneInTheDocs() throws IOException {
    DocExamples.assertQuoted("docs/guide/gemm.md", GemmExampleTest.class);
  }
}
