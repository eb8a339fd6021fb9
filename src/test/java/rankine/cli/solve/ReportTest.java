package rankine.cli.solve;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import rankine.cli.Run;
import rankine.hydro.Solution;
import rankine.linalg.Machines;

/** The printed lines tell what ran. */
class ReportTest {
  @Test
  void showsTheAssemblyAndSolverThatTheMeshAllows() {
    String out =
        Run.of("-m data/square01_tri.mesh -p 2 -ms 0 -f -pa --solver fast" + Solution.QUICK)
            .succeeded()
            .out();
    assertTrue(
        out.lines().toList().containsAll(List.of("   --partial-assembly", "   --solver default")),
        out);
    assertFalse(out.contains("NOT COMPARABLE"), out);
  }

  @Test
  void aBriefCaseShowsItsTimesWithExponents() {
    String step =
        Run.of("--case meshes/water-air.toml -rs 0 -tf 1e-9" + Solution.QUICK)
            .succeeded()
            .lastStep();
    assertTrue(step.contains("t = 1.0000e-09,"), step);
  }

  @Test
  void marksTheTableOfHypre() {
    Machines.assumeHypre();
    Run run = Run.of("-dim 2 -rs 0 -ms 0 -f -fa --solver hypre" + Solution.QUICK);
    assertTrue(
        run.succeeded().out().contains("FOM table of --solver hypre, NOT COMPARABLE"), run.out());
  }
}
