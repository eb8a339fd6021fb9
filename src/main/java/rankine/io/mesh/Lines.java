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
  private final byte[] text;
  private final String comment;
  private int start;
  private int end;
  private String line = "";

  /**
   * Starts at the first line that has a meaning. Shares its file, and the naming of places, with
   * the tokens of the same text.
   *
   * @param comment how the format's comments begin
   */
  Lines(Tokens tokens, byte[] text, String comment) {
    this.tokens = tokens;
    this.text = text;
    this.comment = comment;
    advance();
  }

  ParsedMesh newMesh(String format) {
    return new ParsedMesh(tokens.file, format, tokens::place);
  }

  int size() {
    return text.length;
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
    end = offset;
    advance();
  }

  /** Moves to the next line that is neither blank nor begins like a comment, or with #. */
  void advance() {
    do {
      start = end;
      while (start < text.length && isLineEnd(start)) {
        start++;
      }
      end = start;
      while (end < text.length && !isLineEnd(end)) {
        end++;
      }
      line =
          new String(text, start, end - start, StandardCharsets.UTF_8)
              .replace('\u00A0', ' ')
              .strip();
    } while (start < text.length
        && (line.isEmpty() || line.startsWith(comment) || line.startsWith("#")));
  }

  private boolean isLineEnd(int offset) {
    return text[offset] == '\n' || text[offset] == '\r';
  }

  BadInputException error(String complaint, Object... values) {
    return new BadInputException(
        tokens.file + ", " + tokens.place(start) + ": " + Text.message(complaint, values));
  }

  BadInputException unexpected(String what, String found) {
    return error(
        line.isEmpty()
            ? "the file ends where "
                + what
                + " should be. It is truncated; copy or export it again."
            : "expected " + what + ", found '" + Tokens.shown(found) + "'. Correct the line.");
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
