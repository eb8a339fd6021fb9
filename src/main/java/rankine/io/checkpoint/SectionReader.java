package rankine.io.checkpoint;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import rankine.support.Text;

/**
 * Reads a file of sections, and checks all that it reads. An exception's text says what is wrong.
 */
final class SectionReader implements AutoCloseable {
  private static final int LONGEST_INDEX = 1 << 20;

  private final FileChannel channel;
  private final Map<String, Placed> sections = new LinkedHashMap<>();

  private record Placed(Section section, long start) {}

  SectionReader(Path file) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new IOException("it is not a plain file");
    }
    channel = FileChannel.open(file);
    try {
      readIndex();
    } catch (IOException | ArithmeticException e) {
      channel.close();
      throw e instanceof IOException known
          ? known
          : new IOException("it is damaged: its index is not valid", e);
    }
  }

  private void readIndex() throws IOException {
    if (channel.size() < Long.BYTES || bytes(0, Long.BYTES).getLong() != Section.MAGIC) {
      throw new IOException("it is not a Rankine checkpoint");
    }
    ByteBuffer preamble = bytes(0, Section.PREAMBLE);
    int length = preamble.getInt(12);
    if (length < 0 || length > LONGEST_INDEX) {
      throw new IOException("it is damaged: its index is not valid");
    }
    ByteBuffer index = bytes(Section.PREAMBLE, length);
    long start = (long) Section.PREAMBLE + length;
    if (bytes(start, Integer.BYTES).getInt() != Section.checksum(preamble, index)) {
      throw new IOException("it is damaged: its index fails its checksum");
    }
    if (preamble.getInt(8) != Section.VERSION) {
      throw new IOException(
          "it has format version "
              + preamble.getInt(8)
              + ", which needs a later release of Rankine");
    }
    start += Integer.BYTES;
    for (String line : StandardCharsets.UTF_8.decode(index).toString().lines().toList()) {
      Section section = Section.parse(line);
      sections.put(section.name(), new Placed(section, start));
      start = Math.addExact(start, section.bytes());
    }
    if (start != channel.size()) {
      throw new IOException(
          "it is damaged: it has " + channel.size() + " bytes, and should have " + start);
    }
  }

  private ByteBuffer bytes(long start, int count) throws IOException {
    ByteBuffer buffer = Section.buffer(count);
    while (buffer.hasRemaining()) {
      if (channel.read(buffer, start + buffer.position()) < 0) {
        throw new IOException("it is damaged: it ends early");
      }
    }
    return buffer.flip();
  }

  List<Section> sections() {
    return sections.values().stream().map(Placed::section).toList();
  }

  boolean has(String name) {
    return sections.containsKey(name);
  }

  private Placed find(String name) throws IOException {
    Placed placed = sections.get(name);
    if (placed == null) {
      throw new IOException("it is damaged: it has no section '" + name + "'");
    }
    return placed;
  }

  /** The content of a section of one record. */
  byte[] single(String name) throws IOException {
    Section section = find(name).section();
    if (section.records() != 1) {
      throw new IOException("it is damaged: section '" + name + "' is not one record");
    }
    byte[] content = new byte[section.size()];
    read(section, new long[1], (_, record) -> record.get(content));
    return content;
  }

  /** Reads some records, given in ascending order, of a section that must have that shape. */
  void read(Section expected, long[] numbers, Section.Transfer reader) throws IOException {
    Placed placed = find(expected.name());
    Section section = placed.section();
    if (section.records() != expected.records() || section.size() != expected.size()) {
      throw new IOException(
          "its section '" + section.name() + "' does not fit its mesh and orders");
    }
    for (int from = 0; from < numbers.length; ) {
      int length = section.chunkLength(numbers, from);
      ByteBuffer chunk =
          bytes(placed.start() + numbers[from] * section.stride(), length * section.stride());
      for (int i = 0; i < length; i++) {
        ByteBuffer record = section.record(chunk, i);
        if (chunk.getInt(i * section.stride() + section.size())
            != Section.checksum(numbers[from + i], record)) {
          throw new IOException(
              Text.format(
                  "it is damaged: record %d of section '%s' fails its checksum",
                  numbers[from + i], section.name()));
        }
        reader.of(from + i, record);
      }
      from += length;
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
