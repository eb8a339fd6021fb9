package rankine.hydro.mass;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.cli.Run;
import rankine.hydro.Solution;

/** Benchmarks ask for a fixed count of iterations by -cgt 0. */
class FixedIterationsTest {
  @ParameterizedTest
  @ValueSource(strings = {"-cgm 50", "-cgm 300", "-cgm 300 -fa", "-cgm 300 --solver fast"})
  void aToleranceOfZeroNeitherWarnsNorUnderflows(String flags) {
    String line = "-dim 2 -rs 1 -ms 2" + Solution.QUICK + flags;
    Run run = Run.of(line + " -cgt 0").succeeded();
    assertFalse(run.out().contains("Warning"), run.out());
    assertEquals(Run.of(line + " -cgt 1e-14").succeeded().lastStep(), run.lastStep());
  }
}
