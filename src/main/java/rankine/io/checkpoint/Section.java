package rankine.io.checkpoint;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/**
 * A named part of a checkpoint: records of one size, each followed by its checksum.
 * docs/reference/output.md gives the format.
 *
 * @param size the bytes of a record, without its checksum
 * @param required whether a reader that does not know the name must refuse the file
 */
record Section(String name, long records, int size, boolean required) {
  /** A high bit and line ends show a transfer as text at once. */
  static final long MAGIC = 0x0a1a0a0d4e4b5289L;

  static final int VERSION = 1;

  /** The magic number, the version and the length of the index. */
  static final int PREAMBLE = 16;

  private static final int CHUNK_BYTES = 1 << 20;

  /** Fills or reads the record at a place in a list of record numbers. */
  @FunctionalInterface
  interface Transfer {
    void of(int place, ByteBuffer record);
  }

  static ByteBuffer buffer(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  static int checksum(ByteBuffer... parts) {
    CRC32C crc = new CRC32C();
    for (ByteBuffer part : parts) {
      crc.update(part.duplicate().clear());
    }
    return (int) crc.getValue();
  }

  /** A record's checksum. It covers the number too, so a record in the wrong place is noticed. */
  static int checksum(long number, ByteBuffer record) {
    return checksum(buffer(Long.BYTES).putLong(number), record);
  }

  int stride() {
    return size + Integer.BYTES;
  }

  long bytes() {
    return Math.multiplyExact(records, (long) stride());
  }

  /** The record at an index of a chunk. */
  ByteBuffer record(ByteBuffer chunk, int index) {
    return chunk.slice(index * stride(), size).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** How many of the numbers from a place on are consecutive and fit one read or write. */
  int chunkLength(long[] numbers, int from) {
    int length = 1;
    while (from + length < numbers.length
        && numbers[from + length] == numbers[from] + length
        && length < CHUNK_BYTES / stride()) {
      length++;
    }
    return length;
  }

  /** The section's line in the index. */
  String line() {
    return name + " " + records + " " + size + (required ? " required\n" : " optional\n");
  }

  static Section parse(String line) throws IOException {
    Matcher words =
        Pattern.compile("(\\S+) (\\d{1,18}) (\\d{1,10}) (required|optional)").matcher(line);
    if (!words.matches() || Long.parseLong(words.group(3)) > Integer.MAX_VALUE - 64) {
      throw new IOException("it is damaged: its index is not valid");
    }
    return new Section(
        words.group(1),
        Long.parseLong(words.group(2)),
        Integer.parseInt(words.group(3)),
        words.group(4).equals("required"));
  }
}
