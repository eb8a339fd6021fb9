package rankine.io.mesh;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import rankine.io.format.Blanks;
import rankine.io.format.Decimals;
import rankine.io.format.Unpacked;
import rankine.support.BadInputException;
import rankine.support.Text;

/**
 * The words of a file, with comments dropped, and the binary blocks between them. Every complaint
 * names the file and the line, or the byte once binary data has been met.
 */
final class Tokens {
  private static final int LONGEST_WORD = 1000;

  final String file;
  private final byte[] text;
  private int at;
  private boolean binary;

  Tokens(String file, byte[] text) {
    this.file = file;
    this.text = text;
  }

  int offset() {
    return at;
  }

  void seek(int offset) {
    at = offset;
  }

  /** "line 12", for an offset. It counts the lines, so it is for complaints only. */
  String place(int offset) {
    if (binary) {
      return "byte " + offset;
    }
    int line = 1;
    for (int i = 0; i < offset; i++) {
      line += text[i] == '\r' || (text[i] == '\n' && (i == 0 || text[i - 1] != '\r')) ? 1 : 0;
    }
    return "line " + line;
  }

  BadInputException error(String complaint, Object... values) {
    return new BadInputException(file + ", " + place(at) + ": " + Text.message(complaint, values));
  }

  BadInputException unexpected(String what, String found) {
    return error(
        "expected " + what + ", found '" + shown(found) + "'. Correct it, or the count before it.");
  }

  BadInputException truncated(String what) {
    return error(
        "the file ends where " + what + " should be. It is truncated; copy or export it again.");
  }

  /** A file's text, made fit for a one-line message. */
  static String shown(String found) {
    return Unpacked.shown(found, 30);
  }

  boolean atEnd() {
    return at == text.length;
  }

  /** Moves to the next word, if there is one. */
  boolean hasNext() {
    for (boolean comment = false; at < text.length; at++) {
      if (isLineEnd(text[at])) {
        comment = false;
      } else if (text[at] == '#') {
        comment = true;
      } else if (!comment && !Blanks.at(text, at)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the next word begins with a digit. */
  boolean hasNumber() {
    return hasNext() && text[at] >= '0' && text[at] <= '9';
  }

  private static boolean isLineEnd(byte character) {
    return character == '\n' || character == '\r';
  }

  private boolean endsWord(int offset) {
    return Blanks.at(text, offset) || text[offset] == '#';
  }

  private String since(int start) {
    return new String(text, start, Math.min(at - start, LONGEST_WORD), StandardCharsets.UTF_8);
  }

  /** The next word; {@code what} names it in a complaint. */
  String next(String what) {
    return since(pass(what));
  }

  /** Moves past the next word, and returns where it began. */
  int pass(String what) {
    if (!hasNext()) {
      throw truncated(what);
    }
    int start = at;
    int end = start;
    // The first test settles digits, signs and letters, which are nearly all of a file.
    while (end < text.length && (text[end] > '#' || !endsWord(end))) {
      end++;
    }
    at = end;
    return start;
  }

  /** Consumes the word, in any case, if it comes next. */
  boolean accept(String word) {
    int saved = at;
    if (hasNext() && next(word).equalsIgnoreCase(word)) {
      return true;
    }
    at = saved;
    return false;
  }

  void expect(String word) {
    String found = next("'" + word + "'");
    if (!found.equalsIgnoreCase(word)) {
      throw unexpected("'" + word + "'", found);
    }
  }

  void expectEnd() {
    if (hasNext()) {
      throw unexpected("the end of the file", next("more"));
    }
  }

  /** The next text in double quotes, which may hold blanks. */
  String nextQuoted(String what) {
    if (!hasNext() || text[at] != '"') {
      throw unexpected(what + " in double quotes", next(what));
    }
    int start = ++at;
    while (at < text.length && text[at] != '"' && !isLineEnd(text[at])) {
      at++;
    }
    if (at == text.length || text[at] != '"') {
      throw error(what + " lacks its closing quote. Add it.");
    }
    String quoted = since(start);
    at++;
    return quoted;
  }

  /** What is left of this line, stripped; moves to the start of the next. */
  String restOfLine(String what) {
    if (at == text.length) {
      throw truncated(what);
    }
    int start = at;
    while (at < text.length && !isLineEnd(text[at])) {
      at++;
    }
    String rest =
        new String(text, start, at - start, StandardCharsets.UTF_8).replace('\u00A0', ' ').strip();
    boolean twoBytes = at + 1 < text.length && text[at] == '\r' && text[at + 1] == '\n';
    at = Math.min(text.length, at + (twoBytes ? 2 : 1));
    return rest;
  }

  /** Moves past the next occurrence of a marker, whatever lies between. */
  void skipPast(String marker) {
    byte[] wanted = marker.getBytes(StandardCharsets.UTF_8);
    for (; at + wanted.length <= text.length; at++) {
      if (text[at] == wanted[0]
          && Arrays.equals(text, at, at + wanted.length, wanted, 0, wanted.length)) {
        at += wanted.length;
        return;
      }
    }
    throw truncated("'" + shown(marker) + "'");
  }

  /** The next bytes, as they are. */
  ByteBuffer nextBytes(String what, long count, ByteOrder order) {
    binary = true;
    if (count > text.length - at) {
      throw truncated(what);
    }
    at += (int) count;
    return ByteBuffer.wrap(text, at - (int) count, (int) count).order(order);
  }

  long nextLong(String what, long least, long most) {
    int start = pass(what);
    double value = Decimals.parse(text, start, at);
    if (!Decimals.isWhole(value)) {
      throw unexpected(what, since(start));
    }
    return within(what, (long) value, least, most);
  }

  int nextInt(String what, int least, int most) {
    return (int) nextLong(what, least, most);
  }

  /** The value, which must lie in that range. */
  long within(String what, long value, long least, long most) {
    if (value < least || value > most) {
      String range =
          value < least && most >= Integer.MAX_VALUE
              ? " of at least " + least
              : " from " + least + " to " + most;
      throw unexpected(what + range, Long.toString(value));
    }
    return value;
  }

  /** A count of items that take at least so many words each, and so must fit in the rest. */
  int nextCount(String items, int least, int wordsEach) {
    return fitting(items, nextLong("a number of " + items, least, Long.MAX_VALUE), 2 * wordsEach);
  }

  /** The count, if the rest of the file has so many bytes for each item. */
  int fitting(String items, long count, int bytesEach) {
    if (count < 0 || count > (text.length - at) / bytesEach) {
      throw error(
          "the rest of the file cannot hold %s %s. It is truncated, or the count is wrong.",
          count, items);
    }
    return (int) count;
  }

  double nextDouble(String what) {
    int start = pass(what);
    double value = Decimals.parse(text, start, at);
    if (!Double.isFinite(value)) {
      String word = since(start);
      boolean number = Double.isInfinite(value) || word.matches("(?i)[-+]?(nan|inf).*");
      throw unexpected(number ? "a finite number" : what, word);
    }
    return value;
  }
}
