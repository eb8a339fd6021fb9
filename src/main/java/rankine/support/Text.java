package rankine.support;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Numbers as text, the same in every locale. */
public final class Text {
  private static final String[] UNITS = {"MB", "GB", "TB", "PB", "EB"};

  private Text() {}

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a run-time dependency.
  public static String format(String pattern, @Nullable Object... values) {
    // Without a locale, numbers are written as under the root one, whose data would have to load.
    return String.format((Locale) null, pattern, values);
  }

  /** A message: as {@link #format} makes it, or without any values the text as it stands. */
  public static String message(String text, @Nullable Object... values) {
    return values.length == 0 ? text : format(text, values);
  }

  /** A size in binary units: 1 MB is 2^20 bytes. */
  public static String bytes(double bytes) {
    double value = bytes / (1 << 20);
    int unit = 0;
    for (; value >= 1024 && unit < UNITS.length - 1; unit++) {
      value /= 1024;
    }
    return format(unit == 0 && value >= 10 ? "%.0f %s" : "%.1f %s", value, UNITS[unit]);
  }

  /** A count with its noun, as in "1 rank" and "2 ranks". */
  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** A text that ships in the jar, beside a class. */
  public static String resource(Class<?> beside, String name) {
    try (InputStream stream = Objects.requireNonNull(beside.getResourceAsStream(name), name)) {
      return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The words of a text, between blanks. */
  public static List<String> words(String text) {
    return text.isBlank() ? List.of() : List.of(text.strip().split("\\s+", -1));
  }

  /** At most so many of the items, and the count of the rest. */
  public static String few(List<String> items, int most, String separator) {
    return String.join(separator, items.subList(0, Math.min(most, items.size())))
        + (items.size() > most ? " and " + (items.size() - most) + " more" : "");
  }
}
