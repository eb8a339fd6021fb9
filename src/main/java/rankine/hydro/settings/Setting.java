package rankine.hydro.settings;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rankine.support.BadInputException;
import rankine.support.Text;

/**
 * One setting of a run or a tool. Its value travels as the text that would be typed.
 *
 * @param names its spellings, the long one last
 * @param aliases other programs' spellings, which messages and records do not use
 * @param negations for a switch, the spellings that turn it off
 * @param label the value's name in the help: empty for a switch, in brackets if it may be left out,
 *     and several words for several arguments, which are kept with a space between. One that ends
 *     in three dots may be repeated, and its values are kept as lines
 * @param fallback the value when the flag is not given, as it would be typed
 * @param parser throws {@link IllegalArgumentException} with what it expected
 * @param key its place in a case file, as table.key; empty if it has none
 * @param words what a case may write for it, each with the text that it stands for; empty for a
 *     number
 */
public record Setting<T>(
    List<String> names,
    List<String> aliases,
    List<String> negations,
    String label,
    String fallback,
    Function<String, T> parser,
    String help,
    String key,
    Map<String, String> words,
    OnRestart onRestart) {
  /** What a checkpoint does with a setting. */
  public enum OnRestart {
    /** It is not kept, as is so for the device and the output files. */
    FORGOTTEN,
    /** It defines the stored fields, so it cannot change. */
    FIXED,
    /** It shapes every step, and holds unless it is given anew. */
    METHOD,
    /** It changes no step but the last, and holds unless it is given anew. */
    INCIDENTAL
  }

  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");

  private Setting(
      String names,
      String negations,
      String label,
      String fallback,
      Function<String, T> parser,
      String help) {
    this(
        Text.words(names),
        List.of(),
        Text.words(negations),
        label,
        fallback,
        parser,
        help,
        "",
        Map.of(),
        OnRestart.FORGOTTEN);
  }

  public static <T> Setting<T> of(
      String names, String label, String fallback, Function<String, T> parser, String help) {
    return new Setting<>(names, "", label, fallback, parser, help);
  }

  public static Setting<Boolean> toggle(
      String names, String negations, boolean fallback, String help) {
    return new Setting<>(names, negations, "", Boolean.toString(fallback), Boolean::valueOf, help);
  }

  public static Setting<Integer> integer(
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
  public static Setting<Double> real(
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

  public static Setting<Double> positive(String names, String fallback, String help) {
    return real(names, fallback, value -> value > 0, "above 0", help);
  }

  /** A parser that keeps a text which passes a test, and else says what it expected. */
  public static Function<String, String> only(Predicate<String> allowed, String expected) {
    return text -> {
      if (!allowed.test(text)) {
        throw new IllegalArgumentException(expected);
      }
      return text;
    };
  }

  public static Setting<String> choice(String names, String choices, String help) {
    List<String> allowed = Text.words(choices);
    String expected = "one of " + String.join(", ", allowed);
    return of(names, "NAME", allowed.getFirst(), only(allowed::contains, expected), help);
  }

  public static Setting<String> text(String names, String label, String fallback, String help) {
    return of(names, label, fallback, text -> text, help);
  }

  public Setting<T> also(String spellings) {
    return new Setting<>(
        names,
        Text.words(spellings),
        negations,
        label,
        fallback,
        parser,
        help,
        key,
        words,
        onRestart);
  }

  /** Gives it a key in case files, which takes a number. */
  public Setting<T> inCase(String tableAndKey) {
    return inCase(tableAndKey, Map.of());
  }

  /** Gives it a key in case files, which takes one of these words. */
  public Setting<T> inCase(String tableAndKey, Map<String, String> texts) {
    return new Setting<>(
        names,
        aliases,
        negations,
        label,
        fallback,
        parser,
        help,
        tableAndKey,
        new TreeMap<>(texts),
        onRestart);
  }

  public Setting<T> restarts(OnRestart rule) {
    return new Setting<>(
        names, aliases, negations, label, fallback, parser, help, key, words, rule);
  }

  /** The name under which checkpoints and records keep it. */
  public String longName() {
    return names.getLast();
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

  public boolean repeats() {
    return label.endsWith("...");
  }

  /** Each is declared once. A record's own comparison would be generated at every start. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Setting<?> setting
        && names.equals(setting.names)
        && help.equals(setting.help);
  }

  @Override
  public int hashCode() {
    return names.hashCode();
  }
}
