package rankine.io;

import java.nio.charset.StandardCharsets;
import rankine.support.BadInputException;

/** The words of a text file, with comments dropped; every complaint names the file and the line. */
final class Tokens {
  private final String file;
  private final byte[] text;
  private int at;
  private int line = 1;

  Tokens(String file, byte[] text) {
    this.file = file;
    this.text = text;
    boolean byteOrderMark = text.length >= 3 && text[0] == (byte) 0xEF && text[1] == (byte) 0xBB;
    at = byteOrderMark ? 3 : 0;
  }

  BadInputException error(String complaint) {
    return new BadInputException(file + ", line " + line + ": " + complaint);
  }

  boolean hasNext() {
    for (boolean comment = false; at < text.length; at++) {
      if (text[at] == '\n' || text[at] == '\r') {
        line += text[at] == '\n' && at > 0 && text[at - 1] == '\r' ? 0 : 1;
        comment = false;
      } else if (text[at] == '#') {
        comment = true;
      } else if (!comment && !isBlank(text[at])) {
        return true;
      }
    }
    return false;
  }

  private static boolean isBlank(byte character) {
    return character >= 0 && character <= ' ';
  }

  /** The next word; {@code what} names it in a complaint. */
  String next(String what) {
    if (!hasNext()) {
      throw error(
          "the file ends where " + what + " should be. It is truncated; copy or export it again.");
    }
    int start = at;
    while (at < text.length && !isBlank(text[at]) && text[at] != '#') {
      at++;
    }
    return new String(text, start, at - start, StandardCharsets.UTF_8);
  }

  /** Consumes the word if it comes next. */
  boolean accept(String word) {
    int savedAt = at;
    int savedLine = line;
    if (hasNext() && next(word).equals(word)) {
      return true;
    }
    at = savedAt;
    line = savedLine;
    return false;
  }

  void expect(String word) {
    String found = next("'" + word + "'");
    if (!found.equals(word)) {
      throw unexpected("'" + word + "'", found);
    }
  }

  BadInputException unexpected(String what, String found) {
    String shown =
        (found.length() > 30 ? found.substring(0, 30) + "..." : found).replaceAll("[^ -~]", "?");
    return error(
        "expected " + what + ", found '" + shown + "'. Correct it, or the count before it.");
  }

  int nextInt(String what, int least, int most) {
    String word = next(what);
    try {
      int value = Integer.parseInt(word);
      if (value >= least && value <= most) {
        return value;
      }
    } catch (NumberFormatException e) {
      throw unexpected(what, word);
    }
    throw unexpected(
        what
            + (most == Integer.MAX_VALUE
                ? " of at least " + least
                : " from " + least + " to " + most),
        word);
  }

  /** A count of items that take at least so many words each, and so must fit in the rest. */
  int nextCount(String items, int least, int wordsEach) {
    int count = nextInt("a number of " + items, least, Integer.MAX_VALUE);
    if (2L * count * wordsEach > text.length - at) {
      throw error(
          "the rest of the file cannot hold "
              + count
              + " "
              + items
              + ". It is truncated, or the count is wrong.");
    }
    return count;
  }

  double nextDouble(String what) {
    String word = next(what);
    try {
      // Fortran writes exponents with D.
      double value = Double.parseDouble(word.replace('D', 'e').replace('d', 'e'));
      if (Double.isFinite(value)) {
        return value;
      }
    } catch (NumberFormatException e) {
      throw unexpected(what, word);
    }
    throw unexpected("a finite number", word);
  }
}
