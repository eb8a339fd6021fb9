package rankine.physics.exact;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.physics.Problems;

class SodSolutionTest {
  /** The mass on [0, 1] stays 0.55 only if every wave has the right speed and strength. */
  @ParameterizedTest
  @ValueSource(doubles = {0, 0.05, 0.2})
  void conservesMass(double time) {
    SodSolution tube = new SodSolution(Problems.numbered(2, 1));
    int cells = 200_000;
    double mass =
        IntStream.range(0, cells).mapToDouble(i -> tube.density((i + 0.5) / cells, time)).sum()
            / cells;
    assertEquals(0.55, mass, 3e-6);
    assertEquals(time > 0, tube.density(0.51, time) > 0.4, "dense gas has crossed the membrane");
  }
}
