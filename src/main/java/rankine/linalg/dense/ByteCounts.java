package rankine.linalg.dense;

import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rankine.support.Text;

/** Amounts of memory as text, in binary units. */
public final class ByteCounts {
  private static final Pattern AMOUNT =
      Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?) ?(?:([kmgt])i?)?b?", Pattern.CASE_INSENSITIVE);

  private ByteCounts() {}

  public static String text(double bytes) {
    if (bytes < 1024) {
      return Text.format("%.0f B", bytes);
    }
    return bytes < 1 << 20 ? Text.format("%.1f KB", bytes / 1024) : Text.bytes(bytes);
  }

  /** Reads 4096, 512M or 1.5GB; nothing if the text is none of these. */
  public static OptionalLong parse(String text) {
    Matcher amount = AMOUNT.matcher(text);
    if (!amount.matches()) {
      return OptionalLong.empty();
    }
    int power =
        amount.group(2) == null ? 0 : 1 + "kmgt".indexOf(amount.group(2).toLowerCase(Locale.ROOT));
    return OptionalLong.of((long) Math.scalb(Double.parseDouble(amount.group(1)), 10 * power));
  }
}
