package rankine.io.mesh;

import java.nio.charset.StandardCharsets;
import rankine.io.format.Decimals;
import rankine.support.BadInputException;
import rankine.support.Text;

/**
 * The lines of a text whose format gives them a meaning. Every complaint names the file and the
 * line.
 */
final class Lines {
  private final Tokens tokens;

  final int size;
  private final String comment;
  private int start;

  private String line = "";

  /** Starts at the first line that has a meaning, in a format whose comments begin so. */
  Lines(String file, byte[] text, String comment) {
    tokens = new Tokens(file, text);
    size = text.length;
    this.comment = comment;
    advance();
  }

  ParsedMesh newMesh(String format) {
    return new ParsedMesh(tokens.file, format, tokens::place);
  }

  /** The present line, stripped; empty at the end of the file. */
  String line() {
    return line;
  }

  /** Where the present line begins. */
  int offset() {
    return start;
  }

  /** Moves to the first line from an offset on that is neither blank nor begins like a comment. */
  void seek(int offset) {
    tokens.seek(offset);
    advance();
  }

  /** Moves to the next line that is neither blank nor begins like a comment, or with #. */
  void advance() {
    do {
      boolean more = tokens.hasNext();
      start = tokens.offset();
      line = more ? tokens.restOfLine("a line") : "";
    } while (start < size && (line.isEmpty() || line.startsWith(comment)));
  }

  BadInputException error(String complaint, Object... values) {
    return new BadInputException(
        tokens.file + ", " + tokens.place(start) + ": " + Text.message(complaint, values));
  }

  BadInputException unexpected(String what, String found) {
    return line.isEmpty()
        ? tokens.truncated(what)
        : error("expected %s, found '%s'. Correct the line.", what, Tokens.shown(found));
  }

  /** The value of a word; NaN if it is no number. */
  static double parse(String word) {
    byte[] bytes = word.getBytes(StandardCharsets.UTF_8);
    return bytes.length == 0 ? Double.NaN : Decimals.parse(bytes, 0, bytes.length);
  }

  double real(String what, String word) {
    double value = parse(word);
    if (!Double.isFinite(value)) {
      throw unexpected(what, word);
    }
    return value;
  }

  /** A whole number from 0 up. */
  int whole(String what, String word) {
    double value = parse(word);
    if (!Decimals.isWhole(value) || value < 0 || value > Integer.MAX_VALUE) {
      throw unexpected(what, word);
    }
    return (int) value;
  }
}
