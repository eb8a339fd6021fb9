package rankine.io.cases;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormulaTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-x^2 | -4",
        "2^3^2 | 512",
        "2^(-x) | 0.25",
        "1 + x^-1 | 1.5",
        "-x ^ -x * y - 1 | -1.75",
        "2^-x^2 | 0.0625",
        "y / x^+2 | 0.75",
        "2^-(x + 1)^1 / 2 | 0.0625",
        "x^-1^2 + y^-cos(0) * 3 | 1.5",
        "x^(-1) * 3 | 1.5",
        "x - y - 1 | -2",
        "12 / x / y | 2",
        "1/2 | 0.5",
        "(1 < x) * (x <= 2) | 1",
        "1.5e-1 * x + .7 | 1",
        "if(x < y, 1, 1/0) | 1",
        "max(x, y) * cos(pi) | -3",
        "log(exp(y)) | 3",
        "atan2(0, -x) / pi | 1",
        "1 + x^--1 | 3",
        "x * -y | -6",
        "1 - -x^2 / -y * 3 | -3",
        "1 + 2 * -x + y | 0",
        "exp(-x^2) * exp(4) | 1"
      })
  void followsArithmetic(String text, double expected) {
    assertEquals(
        expected,
        FormulaParser.parse(text, FormulaParser.coordinates(2), Map.of())
            .applyAsDouble(new double[] {2, 3}),
        1e-14);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "x +",
        "(x",
        "x)",
        "2 x",
        "x y",
        "(x +) y",
        "* x y",
        "x + y 2 *",
        "(x) y -",
        "x sin()",
        "()",
        "x, y",
        "z",
        "random()",
        "\"text\"",
        "x.y",
        "x[0]",
        "x % 2",
        "min(x)",
        "sin(x, y)",
        "0x10",
        "!x",
        "x^-",
        "x**2",
        "1 < x < 3",
        "x = 1",
        "max(sin(x, y))",
        "SIN(x)"
      })
  void refusesAllElse(String text) {
    assertThrows(
        IllegalArgumentException.class,
        () -> FormulaParser.parse(text, FormulaParser.coordinates(2), Map.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "x y + | an operator, such as *, is missing before 'y' at character 3",
        "min(x y) | an operator, such as *, is missing before 'y' at character 7",
        "max(x,, y) | a value is missing before ',' at character 7",
        "sin(x,) | a value is missing before ')' at character 7"
      })
  void valuesAndOperatorsTakeTurns(String text, String message) {
    assertEquals(
        message,
        assertThrows(
                IllegalArgumentException.class,
                () -> FormulaParser.parse(text, FormulaParser.coordinates(2), Map.of()))
            .getMessage());
  }

  @ParameterizedTest
  @CsvSource({"1+, '', 1000", "(, ), 1", "-, '', -1", "1^, '', 1", "abs(, ), 1", "1*(, ), 1"})
  void theLongestNeedLittleStack(String before, String after, double expected)
      throws InterruptedException {
    int count = 1999 / (before.length() + after.length());
    String text = before.repeat(count) + "1" + after.repeat(count);
    double[] found = {0};
    Thread small =
        new Thread(
            null,
            () ->
                found[0] =
                    FormulaParser.parse(text, FormulaParser.coordinates(0), Map.of())
                        .applyAsDouble(new double[0]),
            "small",
            128 << 10);
    small.start();
    small.join();
    assertEquals(expected, found[0]);
  }
}
