package rankine.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.hydro.Solution;

/** Scripts and parsers that were written for Laghos, COSMA and QUDA. */
class DropInTest {
  private static final String OPTIONS =
      "dimension 2;mesh default;elem-per-mpi 24;xelems 2;yelems 2;zelems 2;blast-energy 1;xwidth 1;"
          + "ywidth 1;zwidth 1.5e+07;refine-serial 2;refine-parallel 0;problem 0;order-kinematic 2;"
          + "order-thermo 1;order-intrule -1;ode-solver 4;t-final 100;cfl 0.0123457;cg-tol 1e-08;"
          + "ftz-tol 0;delta-tol 1e-12;cg-max-steps 300;max-steps 1;partial-assembly;"
          + "no-impose-viscosity;no-visualization;visualization-steps 5;no-visit;no-print;"
          + "outputfilename results/Laghos;device cpu;no-checks;no-exact-error;mem;fom;"
          + "no-gpu-aware-mpi;dev-pool-size 4;nonconforming;dev 0;";

  /** # stands for digits. */
  private static final String REST =
      """
      Device configuration: cpu
      Memory configuration: host-std
      --- Mesh generation:\s
      Par mesh:    6 x 8 (48 elements)
      Elem / task: 6 x 4 (24 elements)
      MPI blocks:  1 x 2 (2 mpi tasks)
      -
      Serial mesh: 3 x 4 (12 elements)
      Elem / task: 3 x 2
      Par refine:  1
      ---\s
      Using non-conforming mesh.
      Number of zones in the serial mesh: 12
      Zones min/max: 24 24
      Number of kinematic (position, velocity) dofs: 442
      Number of specific internal energy dofs: 192
      Repeating step #
      step     #,\tt = 0.#,\tdt = 0.#,\t|e| = #.#e+#, mem: #/# MB, 0/0 MB

      CG (H1) total time: #.#
      CG (H1) rate (megadofs x cg_iterations / second): #.#

      CG (L2) total time: #.#
      CG (L2) rate (megadofs x cg_iterations / second): #.#

      Forces total time: #.#
      Forces rate (megadofs x timesteps / second): #.#

      UpdateQuadData total time: #.#
      UpdateQuadData rate (megaquads x timesteps / second): #.#

      Major kernels total time (seconds): #.#
      Major kernels total rate (megadofs x time steps / second): #.#

      | Ranks | Zones   | H1 dofs | L2 dofs | QP | N dofs   | FOM0   | FOM1   | T1   | FOM2   | T2   | FOM3   | T3   | FOM    | TT   |
      >> the row >>

      Energy  diff: #.#e#
      Maximum memory resident set size: #/# MB, 0/0 MB
      L_inf  error: #.#e-#
      L_1    error: #.#e-#
      L_2    error: #.#e-#
      """;

  @Test
  void standardOutputHasLaghossLinesAlone() {
    Run run =
        Run.onRanks(
                2,
                "--format laghos -p 0 -dim 2 -epm 24 -Sz 15000000 -tf 1e2 -cfl .01234567 -ms 1 -f -mb"
                    + Solution.QUICK)
            .succeeded();
    String expected = "Options used:\n" + OPTIONS.replaceAll("([^;]+);", "   --$1\n") + REST;
    assertLinesMatch(
        expected
            .lines()
            .map(
                line ->
                    line.startsWith(">>")
                        ? ">> 1 >>"
                        : Pattern.quote(line).replace("#", "\\E[-+]?\\d+\\Q")),
        run.out().lines());
    String row = run.out().lines().filter(line -> line.startsWith("|  ")).findFirst().orElseThrow();
    assertTrue(
        row.matches(
            Pattern.quote("|      2|       48|      442|      192|  16|      1844")
                + "\\| [ \\d]{3,}\\.\\d{3}(\\| [ \\d]{3,}\\.\\d{3}\\| \\d+\\.\\d{3}){4}\\| "),
        row);
    assertTrue(
        run.err().contains("   --threads 1\n") && run.err().contains("Warning: too few"),
        run.err());
  }

  @Test
  void oneDimensionAndTheDebugDeviceRunWithAWord() {
    Run run = Run.of("--format laghos -dim 1 -p 2 -ms 0 -d debug" + Solution.QUICK).succeeded();
    assertTrue(
        run.out().contains("--partial-assembly") && run.out().contains("Switching to FA.\nNumber"),
        run.out());
    assertTrue(run.err().contains("Note: -d debug"), run.err());
  }

  private static List<String> work(String line) {
    return Run.of(line + " --threads 1")
        .succeeded()
        .out()
        .lines()
        .filter(text -> text.matches("(Product|Plan|Layout|Lattice|Check \\w+):.*"))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gemm --m_dim 30 --n_dim=20 --k_dim 10 --n_rep 1 --transpose CN --dry-run | gemm -m 30 -n 20 -k 10 --transpose TN --dry-run
          gemm --block_a 8,4 --block_c 8,4 -p 2,3 --algorithm cosma --dry-run --ranks 6 | gemm --block-cyclic 8x4 --grid 2x3 --dry-run --ranks 6
          gemm --p_grid=1,2 --dry-run --ranks 2 | gemm --block-cyclic --grid 1x2 --dry-run --ranks 2
          dslash --dim 8 8 8 8 --dim 4 4 6 4 --gridsize 1 1 1 1 --niter 1 --verify true --dslash-type asqtad | dslash --xdim 4 --ydim 4 --zdim 6 --tdim 4 --niter 1 --check
          dslash --sdim 4 --tdim 6 --niter 1 --verify false --recon 18 | dslash --xdim 4 --ydim 4 --zdim 4 --tdim 6 --niter 1
          """)
  void otherDriversSpellingsMeanTheSame(String theirs, String ours) {
    List<String> expected = work(ours);
    assertTrue(expected.size() > 0);
    assertEquals(expected, work(theirs));
  }

  @Test
  void spellingsThatDisagreeOrAskForOtherWorkAreRefused() {
    Run.of("gemm --block_a 8,8 --block_b 4,4").failed(2, "--block_b", "another value");
    Run.of("gemm -t zdouble").failed(2, "double, float");
    Run.of("dslash --dim 4 4 4 4 --xdim 6").failed(2, "--dim sets --xdim");
    Run.of("dslash --dim 4 4 4").failed(2, "--dim");
    Run.of("dslash --dslash-type wilson").failed(2, "asqtad");
  }

  @Test
  void cosmasVariableLimitsTheMemory() throws IOException, InterruptedException {
    String line = "gemm -m 4000 -n 4000 -k 4000 --dry-run --ranks 8";
    Map<String, String> limit = Map.of("COSMA_CPU_MAX_MEMORY", "70");
    String out = Run.process(limit, Run.split("./rankine " + line)).succeeded().out();
    assertTrue(
        out.contains("budget 70 MB")
            && out.lines().toList().containsAll(work(line + " --max-memory 70M")),
        out);
  }
}
