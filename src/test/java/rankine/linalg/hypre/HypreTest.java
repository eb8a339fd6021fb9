package rankine.linalg.hypre;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.comm.SingleProcess;
import rankine.linalg.ConjugateGradient;
import rankine.linalg.DistributedMatrix;
import rankine.linalg.DistributedMatrixTest;
import rankine.linalg.HypreMatrix;
import rankine.linalg.HypreSolver;
import rankine.linalg.Machines;
import rankine.linalg.MatrixRows;
import rankine.linalg.Vector;
import rankine.support.BadInputException;
import rankine.support.host.Subprocess;

class HypreTest {
  @Test
  void anAbsentLibraryNamesItsPackage() {
    String message =
        assertThrows(BadInputException.class, () -> new HypreLibrary(List.of("libAbsent.so")))
            .getMessage();
    assertTrue(String.valueOf(message).contains("libhypre-dev"), message);
  }

  /** The stand-in is the installed HYPRE with one symbol more, which only GPU builds have. */
  @Test
  void aBuildForGpusIsRefused(@TempDir Path folder) throws IOException {
    Machines.assumeHypre();
    assumeTrue(Files.isExecutable(Path.of("/usr/bin/cc")), "no C compiler for the stand-in");
    Path source = Files.writeString(folder.resolve("gpu.c"), "void hypre_DeviceDataCreate() {}");
    String library = folder.resolve("libHYPRE-gpu.so").toString();
    List<String> link =
        List.of(
            "/usr/bin/cc", "-shared", "-o", library, "" + source, "-Wl,--no-as-needed", "-lHYPRE");
    assumeTrue(
        Subprocess.run(link, folder.resolve("log"), Duration.ofMinutes(1)).orElse(1) == 0,
        "the linker finds no HYPRE");
    String message =
        assertThrows(BadInputException.class, () -> new HypreLibrary(List.of(library)))
            .getMessage();
    assertTrue(String.valueOf(message).contains("is built for GPUs"), message);
  }

  @Test
  void multipliesARectangularMatrix() {
    Machines.assumeHypre();
    double[][] dense = DistributedMatrixTest.dense(700, 450);
    Machines.on(
        "cpu",
        1,
        new SingleProcess(),
        machine -> {
          MatrixRows rows = DistributedMatrixTest.assemble(machine, dense);
          try (HypreMatrix matrix = new HypreMatrix(machine.comm(), rows);
              HypreVector x = new HypreVector(machine.comm(), rows.columns());
              HypreVector y = new HypreVector(machine.comm(), rows.rows())) {
            double[] input = DistributedMatrixTest.wave(0, 450, 0);
            x.write(input);
            matrix.multiply(x, y);
            assertArrayEquals(
                DistributedMatrixTest.times(dense, input, rows.rows()), y.read(), 1e-12);
          }
          return true;
        });
  }

  @ParameterizedTest
  @CsvSource({"DIAGONAL, 100", "BOOMER_AMG, 100", "DIAGONAL, 2", "BOOMER_AMG, 1"})
  void stopsByTheTestOfOurSolver(HypreSolver.Preconditioner preconditioner, int limit) {
    Machines.assumeHypre();
    double[][] dense = DistributedMatrixTest.definite(120);
    ConjugateGradient.Stop stop = new ConjugateGradient.Stop(1e-9, limit);
    Machines.on(
        "cpu",
        1,
        new SingleProcess(),
        machine -> {
          MatrixRows rows = DistributedMatrixTest.assemble(machine, dense);
          try (DistributedMatrix matrix = new DistributedMatrix(machine, rows, 2);
              HypreSolver solver = new HypreSolver(machine.comm(), rows, preconditioner, stop)) {
            double[] right = DistributedMatrixTest.wave(0, 120, 0);
            Vector b = matrix.range().vector();
            Vector x = matrix.range().vector();
            b.write(new double[][] {right, new double[120]});
            int ours = matrix.solver(rows.diagonal(), stop).solve(b, x).iterations();
            ConjugateGradient.Outcome outcome = solver.solve(b, x);
            double[] product = DistributedMatrixTest.times(dense, x.read()[0], rows.rows());
            double excess =
                Math.sqrt(
                        IntStream.range(0, 120)
                                .mapToDouble(i -> Math.pow(right[i] - product[i], 2) / dense[i][i])
                                .sum()
                            / IntStream.range(0, 120)
                                .mapToDouble(i -> right[i] * right[i] / dense[i][i])
                                .sum())
                    / stop.tolerance();
            assertEquals(limit == 100, excess <= 1);
            assertEquals(limit == 100 ? 0 : excess, outcome.unconverged(), 1e-6 * excess);
            assertTrue(
                preconditioner == HypreSolver.Preconditioner.DIAGONAL
                    ? outcome.iterations() == ours
                    : outcome.iterations() <= ours,
                outcome + " against " + ours);
            assertArrayEquals(new double[120], x.read()[1]);
          }
          return true;
        });
  }
}
