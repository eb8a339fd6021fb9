package rankine;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import rankine.support.Text;

/** A program written against commit 9a490e6 keeps working. Never edit the file of its API. */
class ReleasedApiTest {
  private static final List<String> RELEASED =
      Text.resource(ReleasedApiTest.class, "released-api.txt").lines().toList();

  private static final Set<String> CURRENT = ApiSurface.of(ArchitectureTest.CLASSES);

  @Test
  void everyReleasedMemberIsUnchanged() {
    assertEquals(
        List.of(),
        RELEASED.stream()
            .filter(line -> !line.contains(ApiSurface.DEMAND) && !CURRENT.contains(line))
            .toList());
  }

  @Test
  void noReleasedTypeGainsAnAbstractMethod() {
    Set<String> types = RELEASED.stream().map(ReleasedApiTest::type).collect(Collectors.toSet());
    assertEquals(
        List.of(),
        CURRENT.stream()
            .filter(line -> line.contains(ApiSurface.DEMAND) && types.contains(type(line)))
            .filter(line -> !RELEASED.contains(line))
            .toList());
  }

  private static String type(String line) {
    return line.substring(0, line.indexOf(' '));
  }
}
