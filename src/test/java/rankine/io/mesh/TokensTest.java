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
    for (int trial = 0; trial < 200_000; trial++) {
      StringBuilder word = new StringBuilder();
      random.ints(random.nextInt(1, 22), 0, 10).forEach(word::append);
      word.insert(0, "0".repeat(random.nextInt(8)));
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
  @ValueSource(
      strings = {
        "9007199254740993",
        "9007199254740995",
        "4503599627370496.5",
        "4503599627370497.5",
        "-0.0"
      })
  void roundsATieToEven(String word) {
    assertEquals(
        Double.parseDouble(word), new Tokens("test", Meshes.bytes(word)).nextDouble("a number"));
  }

  @ParameterizedTest
  @ValueSource(strings = {".", "-", "-.", "1.2.3", "1-2", "--1", "1,5", "1f", "1d"})
  void refusesWhatIsNoNumber(String word) {
    assertThrows(
        BadInputException.class,
        () -> new Tokens("test", Meshes.bytes(word)).nextDouble("a number"));
  }
}
