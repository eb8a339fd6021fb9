package rankine.cli.machine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import rankine.comm.shared.ThreadWorld;

class RankVariablesTest {
  private static Optional<String> warning(Map<String, String> near, Map<String, String> remote) {
    return ThreadWorld.run(3, comm -> RankVariables.mismatch(comm, comm.rank() < 2 ? near : remote))
        .getFirst();
  }

  @Test
  void aVariableThatRemoteRanksMissIsNamed() {
    Map<String, String> both = Map.of("RANKINE_METIS", "a.so", "RANKINE_CACHE", "/scratch");
    assertEquals(Optional.empty(), warning(both, both));
    String warning = warning(both, Map.of("RANKINE_CACHE", "/local")).orElseThrow();
    assertTrue(warning.endsWith("add -x RANKINE_METIS."), warning);
  }
}
