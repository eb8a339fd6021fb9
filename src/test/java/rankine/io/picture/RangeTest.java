package rankine.io.picture;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.support.Text;

class RangeTest {
  @ParameterizedTest
  @CsvSource({
    "0, 1, 0 0.2 0.4 0.6 0.8 1",
    "-5e4, 1.1e6, 0 5e5 1e6",
    "0, 2.2e-5, 0 5e-6 1e-5 1.5e-5 2e-5",
    "101325, 101330, 101325 101326 101327 101328 101329 101330"
  })
  void anAxisHasRoundLabelsInOneNotation(double low, double high, String labels) {
    assertEquals(Text.words(labels), List.copyOf(new Range(low, high).ticks(5).values()));
  }
}
