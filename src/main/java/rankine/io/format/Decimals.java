package rankine.io.format;

import ch.randelshofer.fastdoubleparser.ConfigurableDoubleParser;
import ch.randelshofer.fastdoubleparser.NumberFormatSymbols;
import java.util.List;
import java.util.Set;

/** Numbers as C and Fortran print them, read straight from a file's bytes. */
public final class Decimals {
  /** Below this size a double holds every whole number. */
  private static final double EXACT = 0x1p53;

  private static final ConfigurableDoubleParser PARSER =
      new ConfigurableDoubleParser(
          new NumberFormatSymbols(
              /* decimalSeparator= */ Set.of('.'),
              /* groupingSeparator= */ Set.of(),
              /* exponentSeparator= */ Set.of("e", "E", "d", "D"),
              /* minusSign= */ Set.of('-'),
              /* plusSign= */ Set.of('+'),
              /* infinity= */ Set.of(),
              /* nan= */ Set.of(),
              List.of('0', '1', '2', '3', '4', '5', '6', '7', '8', '9')));

  private Decimals() {}

  /** The double nearest to a word, or NaN if the word is no number. */
  public static double parse(byte[] text, int from, int to) {
    try {
      return PARSER.parseDouble(text, from, to - from);
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }

  /** Whether a parsed value can stand for a count or an index, as 3, 3.0 and 3e0 all do. */
  public static boolean isWhole(double value) {
    return Math.abs(value) < EXACT && value == Math.rint(value);
  }
}
