package rankine.cli;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The printed lines tell what ran. */
class ReportTest {
  @Test
  void showsTheAssemblyAndSolverThatTheMeshAllows() {
    String out =
        Run.of("-dim 1 -p 2 -ms 0 -f -pa --solver fast" + Solution.QUICK).succeeded().out();
    assertTrue(
        out.lines().toList().containsAll(List.of("   --full-assembly", "   --solver default")),
        out);
    assertFalse(out.contains("NOT COMPARABLE"), out);
  }

  @Test
  void marksTheTableOfHypre() {
    Run run = Run.of("-dim 2 -rs 0 -ms 0 -f -fa --solver hypre" + Solution.QUICK);
    assumeTrue(run.status() != 2 || !run.err().contains("HYPRE"), run.err());
    assertTrue(
        run.succeeded().out().contains("FOM table of --solver hypre, NOT COMPARABLE"), run.out());
  }
}
