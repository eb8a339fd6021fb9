package rankine.cli.flags;

import java.util.List;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.regex.Pattern;
import rankine.support.BadInputException;
import rankine.support.Text;

/**
 * One option of the command line.
 *
 * @param names its spellings, the long one last
 * @param aliases other programs' spellings, which messages and records do not use
 * @param negations for a switch, the spellings that turn it off
 * @param label the value's name in the help: empty for a switch, in brackets if it may be left out,
 *     and several words for several arguments, which are kept with a space between
 * @param fallback the value when the flag is not given, as it would be typed
 * @param parser throws {@link IllegalArgumentException} with what it expected
 */
public record Flag<T>(
    List<String> names,
    List<String> aliases,
    List<String> negations,
    String label,
    String fallback,
    Function<String, T> parser,
    String help) {
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");

  public static <T> Flag<T> of(
      String names, String label, String fallback, Function<String, T> parser, String help) {
    return new Flag<>(Text.words(names), List.of(), List.of(), label, fallback, parser, help);
  }

  public static Flag<Boolean> toggle(
      String names, String negations, boolean fallback, String help) {
    return new Flag<>(
        Text.words(names),
        List.of(),
        Text.words(negations),
        "",
        Boolean.toString(fallback),
        Boolean::valueOf,
        help);
  }

  public static Flag<Integer> integer(
      String names, int fallback, int least, int most, String help) {
    return of(
        names, "N", Integer.toString(fallback), text -> (int) wholeNumber(text, least, most), help);
  }

  public static long wholeNumber(String text, long least, long most) {
    if (text.matches("[-+]?\\d{1,18}")
        && Long.parseLong(text) >= least
        && Long.parseLong(text) <= most) {
      return Long.parseLong(text);
    }
    throw new IllegalArgumentException(
        least == Long.MIN_VALUE
            ? "a whole number"
            : "a whole number from " + least + " to " + most);
  }

  /** A finite number that passes a test, which {@code range} puts in words. */
  public static Flag<Double> real(
      String names, String fallback, DoublePredicate allowed, String range, String help) {
    return of(
        names,
        "X",
        fallback,
        text -> {
          double value = DECIMAL.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
          if (!Double.isFinite(value) || !allowed.test(value)) {
            throw new IllegalArgumentException("a number " + range);
          }
          return value;
        },
        help);
  }

  static Flag<Double> positive(String names, String fallback, String help) {
    return real(names, fallback, value -> value > 0, "above 0", help);
  }

  public static Flag<String> choice(String names, String choices, String help) {
    List<String> allowed = Text.words(choices);
    return of(
        names,
        "NAME",
        allowed.getFirst(),
        text -> {
          if (!allowed.contains(text)) {
            throw new IllegalArgumentException("one of " + String.join(", ", allowed));
          }
          return text;
        },
        help);
  }

  public static Flag<String> text(String names, String label, String fallback, String help) {
    return of(names, label, fallback, text -> text, help);
  }

  public Flag<T> also(String spellings) {
    return new Flag<>(names, Text.words(spellings), negations, label, fallback, parser, help);
  }

  public String name() {
    return names.getFirst();
  }

  public boolean isSwitch() {
    return label.isEmpty();
  }

  public T parse(String text) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw new BadInputException(
          Text.format("%s is '%s', but must be %s.", name(), text, e.getMessage()), e);
    }
  }
}
