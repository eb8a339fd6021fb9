package rankine.io.matrix;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.IOUtils;
import rankine.io.OutputFiles;
import rankine.io.format.Blanks;
import rankine.io.format.Decimals;
import rankine.io.format.Unpacked;
import rankine.support.BadInputException;
import rankine.support.Text;

/** The words of a matrix file, a line at a time and in bounded memory. */
final class NumberedLines implements AutoCloseable {
  private static final int LONGEST_LINE = 1 << 16;

  /**
   * A file may have this many bytes, plus the format's longest line for each line of data. So the
   * time follows the entries, however well a run of blanks compresses.
   */
  private static final long SPARE_BYTES = 16 << 20;

  private static final int BYTES_PER_DATA_LINE = 1024;

  private final Path file;
  private final InputStream stream;
  private final byte[] buffer = new byte[1 << 16];
  private final byte[] line = new byte[LONGEST_LINE];

  /** Where each word of the line begins and ends. */
  private final int[] bounds = new int[LONGEST_LINE + 1];

  private int words;
  private int at;
  private int filled;
  private boolean afterReturn;
  private long number;
  private long allowance = SPARE_BYTES;

  NumberedLines(Path file) {
    this.file = file;
    if (!Files.isRegularFile(file)) {
      throw new BadInputException(
          file + " does not exist or is not a regular file. Check the path.");
    }
    InputStream stored;
    try {
      stored = Files.newInputStream(file);
    } catch (IOException e) {
      throw OutputFiles.unreadable(file.toString(), e);
    }
    try {
      stream = Unpacked.stream(stored, List.of(".mtx", ".mm"));
    } catch (IOException e) {
      IOUtils.closeQuietly(stored);
      throw unreadable(e);
    }
  }

  private BadInputException unreadable(IOException failure) {
    return new BadInputException(file + ": " + Unpacked.complaint(failure), failure);
  }

  /** Moves to the next line, if there is one. */
  boolean next() {
    number++;
    int length = 0;
    while (at < filled || refill()) {
      byte character = buffer[at++];
      boolean secondOfPair = afterReturn && character == '\n';
      afterReturn = character == '\r';
      if (secondOfPair) {
        continue;
      }
      if (character == '\n' || afterReturn) {
        split(length);
        return true;
      }
      if (length == LONGEST_LINE) {
        throw error("the line is longer than " + LONGEST_LINE + " characters");
      }
      line[length++] = character;
    }
    split(length);
    return length > 0;
  }

  /** Moves to the next line that holds more than blanks and a comment, and drops its comment. */
  boolean nextData() {
    while (next()) {
      for (int word = 0; word < words; word++) {
        if (isComment(word)) {
          words = word;
        }
      }
      if (words > 0) {
        allowance += BYTES_PER_DATA_LINE;
        return true;
      }
    }
    return false;
  }

  boolean isComment(int word) {
    return line[bounds[2 * word]] == '%' || line[bounds[2 * word]] == '#';
  }

  private boolean refill() {
    if (allowance < 0) {
      throw refusal(
          "blank and comment lines and padding pass the limit of %s, plus %d bytes for each entry. Remove them.",
          Text.bytes(SPARE_BYTES), BYTES_PER_DATA_LINE);
    }
    try {
      at = 0;
      filled = stream.read(buffer);
    } catch (IOException e) {
      throw unreadable(e);
    }
    allowance -= filled;
    return filled > 0;
  }

  private void split(int length) {
    words = 0;
    for (int from = 0, to = 0; from < length; from = ++to) {
      while (to < length && !Blanks.at(line, to)) {
        to++;
      }
      if (to > from) {
        bounds[2 * words] = from;
        bounds[2 * words++ + 1] = to;
      }
    }
  }

  int words() {
    return words;
  }

  /** A word of the line, fit for a message. */
  String word(int place) {
    int from = bounds[2 * place];
    return Unpacked.shown(
        new String(line, from, bounds[2 * place + 1] - from, StandardCharsets.UTF_8), 30);
  }

  /** A word's value, or NaN if it is no number. */
  double value(int place) {
    return Decimals.parse(line, bounds[2 * place], bounds[2 * place + 1]);
  }

  long whole(int place, String what, long least, long most) {
    double value = value(place);
    if (!Decimals.isWhole(value) || (long) value < least || (long) value > most) {
      throw error(
          "%s is '%s', but must be a whole number from %d to %d", what, word(place), least, most);
    }
    return (long) value;
  }

  /** The refusal of a file that breaks the format. */
  BadInputException error(String cause, Object... values) {
    return refusal(Text.message(cause, values) + ". Correct the file.");
  }

  /** The refusal of a file that may be valid; the complaint has its own remedy. */
  BadInputException refusal(String complaint, Object... values) {
    return new BadInputException(
        file + ", line " + number + ": " + Text.message(complaint, values));
  }

  @Override
  public void close() {
    try {
      stream.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
