package rankine.bench.scaling;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import rankine.support.host.Host;

class StudyHostsTest {
  @Test
  void eachHostsOwnCoresDecideWhetherAStudyFits() {
    List<String> lines =
        new ArrayList<>(
            List.of(
                "a banner", "rankine-host n1 4 2", "rankine-host n1 4 2", "rankine-host n2 1 8"));
    assertEquals(new StudyHosts(true, Optional.empty()), StudyHosts.of(lines, 3));
    lines.add("rankine-host n2 1 8");
    assertEquals(new StudyHosts(true, Optional.of("the 1 core of n2")), StudyHosts.of(lines, 4));
  }

  @Test
  void withoutMpirunTheStudyStaysHere() {
    assertEquals(new StudyHosts(false, Optional.empty()), StudyHosts.of(List.of(), 1));
    assertTrue(StudyHosts.of(List.of(), Host.physicalCores() + 1).crowded().isPresent());
  }
}
