package rankine.cli.study;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.cli.Run;

/** The core's commands on the ranks of a real Open MPI, where other tests use threads. */
@Tag("mpi")
@Tag("slow")
class StudiesUnderMpirunTest {
  private static final String GEMM =
      "gemm -m 601 -n 700 -k 1103 --transpose TN --alpha -2 --beta 0.5 --test -r 1 --threads 1 ";
  private static final String SPMV = "spmv --threads 1 --warmup 0 --repetitions 1 --check --solve ";

  private static String out(int ranks, String line) throws IOException, InterruptedException {
    return Run.mpirun(ranks, Map.of(), line).succeeded().out();
  }

  /** Skips the test, visibly, if the library is absent; any other refusal fails it. */
  private static void assumeInstalled(String line) {
    Run alone = Run.of(line);
    assumeTrue(!alone.err().contains("did not load"), alone.err());
    alone.succeeded();
  }

  private static int iterations(String out) {
    Matcher solve = Pattern.compile("Solve converged: (\\d+)").matcher(out);
    assertTrue(out.contains("Check passed") && solve.find(), out);
    return Integer.parseInt(solve.group(1));
  }

  /** The tiles are large enough to be multiplied beside the messages. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "4|-s pm2,pk2,sn2",
        "3|--block-cyclic 50x7 -t float --kernel vector --max-memory 3.5x"
      })
  void gemmIsRightAndMovesData(int ranks, String flags) throws IOException, InterruptedException {
    String out = out(ranks, GEMM + flags);
    assertTrue(out.contains("Test passed") && out.contains("of " + ranks + " ranks"), out);
    assertFalse(out.contains("busiest rank: 0 B"), out);
  }

  @Test
  void scalapackGivesTheSameProductWithARankOutsideItsGrid()
      throws IOException, InterruptedException {
    assumeInstalled("gemm -m 9 -n 8 -k 7 -t float --test --backend scalapack");
    String out = out(3, GEMM + "--backend scalapack --block-cyclic 32x48 --grid 2x1");
    assertTrue(out.contains("Test passed") && out.contains("ScaLAPACK"), out);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--backend rankine", "--backend hypre", "--backend hypre --amg"})
  void spmvSolvesAsOnOneRank(String flags) throws IOException, InterruptedException {
    assumeInstalled(SPMV + "--size 1 " + flags);
    int alone = iterations(Run.of(SPMV + "--size 3000").succeeded().out());
    int spread = iterations(out(3, SPMV + "--size 1000 --weak " + flags));
    assertTrue(
        flags.endsWith("--amg") ? spread < alone / 2 : spread == alone,
        spread + " against " + alone);
  }

  /** One rank has a long request, and the others none: the shape that overruns MPI_Alltoallv. */
  @Test
  void longOneWayMessagesSurvive(@TempDir Path folder) throws IOException, InterruptedException {
    Path file =
        Files.writeString(
            folder.resolve("a.mtx"),
            IntStream.rangeClosed(1, 40_000)
                .mapToObj(column -> "1 " + column + " 1\n")
                .collect(
                    Collectors.joining(
                        "", "%%MatrixMarket matrix coordinate real general\n2 40000 40000\n", "")));
    String out = out(2, "spmv --threads 1 --check --matrix " + file);
    assertTrue(out.contains("Check passed"), out);
  }

  /** Along t both neighbours are the other rank, and along x the neighbour is the rank itself. */
  @Test
  void dslashIsRight() throws IOException, InterruptedException {
    String out =
        out(2, "dslash --xdim 5 --ydim 4 --zdim 6 --tdim 3 --partition 1 --niter 2 --check");
    assertTrue(out.contains("Check passed") && out.contains("5 x 4 x 6 x 6 in all"), out);
  }
}
