package rankine.io.matrix;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;
import rankine.support.BadInputException;

/**
 * The words of a text file, plain or compressed by gzip, a line at a time and in bounded memory.
 */
final class NumberedLines implements AutoCloseable {
  private static final int LONGEST_LINE = 1 << 16;
  private static final int LONGEST_REASON = 200;

  /** A byte-order mark, which some editors put first. */
  private static final byte[] MARK = "\uFEFF".getBytes(StandardCharsets.UTF_8);

  private final Path file;
  private final InputStream stream;
  private final byte[] buffer = new byte[1 << 16];
  private final byte[] line = new byte[LONGEST_LINE];
  private final List<String> words = new ArrayList<>();
  private int at;
  private int filled;
  private long number;

  NumberedLines(Path file) {
    this.file = file;
    if (!Files.isRegularFile(file)) {
      throw new BadInputException(
          file + " does not exist or is not a regular file. Check the path.");
    }
    try {
      stream = unpacked(new BufferedInputStream(Files.newInputStream(file)));
    } catch (IOException e) {
      throw new BadInputException(
          "cannot read " + file + " (" + e + "). Check the file and its permissions.", e);
    }
  }

  private static InputStream unpacked(InputStream raw) throws IOException {
    try {
      raw.mark(2);
      boolean compressed = (raw.read() | (raw.read() << Byte.SIZE)) == GZIPInputStream.GZIP_MAGIC;
      raw.reset();
      return compressed ? new GZIPInputStream(raw, 1 << 16) : raw;
    } catch (IOException e) {
      raw.close();
      throw e;
    }
  }

  /** Moves to the next line, if there is one. */
  boolean next() {
    number++;
    words.clear();
    int length = 0;
    while (at < filled || refill()) {
      byte character = buffer[at++];
      if (character == '\n') {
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

  private boolean refill() {
    try {
      at = 0;
      filled = stream.read(buffer);
      return filled > 0;
    } catch (IOException e) {
      throw error("the file is damaged or cut short (" + e.getMessage() + ")");
    }
  }

  private void split(int length) {
    boolean marked =
        number == 1
            && length >= MARK.length
            && Arrays.equals(line, 0, MARK.length, MARK, 0, MARK.length);
    for (int from = marked ? MARK.length : 0, to = from; from < length; from = ++to) {
      while (to < length && Byte.toUnsignedInt(line[to]) > ' ') {
        to++;
      }
      if (to > from) {
        words.add(new String(line, from, to - from, StandardCharsets.UTF_8));
      }
    }
  }

  List<String> words() {
    return words;
  }

  BadInputException error(String reason) {
    String shown =
        reason.length() > LONGEST_REASON ? reason.substring(0, LONGEST_REASON) + ".." : reason;
    return new BadInputException(file + ", line " + number + ": " + shown + ". Correct the file.");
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
