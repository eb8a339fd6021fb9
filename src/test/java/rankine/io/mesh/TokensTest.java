package rankine.io.mesh;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.support.BadInputException;

class TokensTest {
  @Test
  void readsEveryDecimalToItsNearestDouble() {
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 20_000; trial++) {
      StringBuilder word = new StringBuilder();
      random.ints(random.nextInt(1, 19), 0, 10).forEach(word::append);
      word.insert(random.nextInt(word.length() + 1), random.nextInt(4) == 0 ? "" : ".");
      word.insert(0, List.of("", "-", "+").get(random.nextInt(3)));
      String text = word.toString();
      assertEquals(
          Double.parseDouble(text),
          new Tokens("test", Meshes.bytes(text)).nextDouble("a number"),
          text);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {".", "-", "-.", "1.2.3", "1-2", "--1", "1,5", "1f", "1d"})
  void refusesWhatIsNoNumber(String word) {
    assertThrows(
        BadInputException.class,
        () -> new Tokens("test", Meshes.bytes(word)).nextDouble("a number"));
  }
}
