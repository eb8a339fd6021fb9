package rankine.io.checkpoint;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Collectors;
import rankine.comm.Communicator;
import rankine.io.OutputFiles;
import rankine.support.RunFailedException;

/** Writes a file of sections from all ranks at once, and puts it in place only when it is whole. */
final class SectionWriter {
  /**
   * What one rank writes of a section.
   *
   * @param numbers its records, ascending
   */
  record Share(Section section, long[] numbers, Section.Transfer filler) {
    /** A section of one record. Only rank 0's content counts. */
    static Share single(Communicator comm, String name, byte[] content, boolean required) {
      int[] size = {content.length};
      comm.broadcast(size);
      return new Share(
          new Section(name, 1, size[0], required),
          new long[comm.rank() == 0 ? 1 : 0],
          (_, record) -> record.put(content));
    }
  }

  private SectionWriter() {}

  /** Collective. After a failure or a kill at any moment, the file is the old one or the new. */
  static void write(Communicator comm, Path file, List<Share> shares) {
    byte[] head = head(shares);
    try {
      OutputFiles.writeOnFirst(
          comm,
          file,
          () -> {
            Files.deleteIfExists(partial(file));
            Files.write(partial(file), head, StandardOpenOption.CREATE_NEW);
          });
      OutputFiles.write(
          comm,
          file,
          () -> {
            try (FileChannel channel = FileChannel.open(partial(file), StandardOpenOption.WRITE)) {
              long start = head.length;
              for (Share share : shares) {
                write(channel, start, share);
                start += share.section().bytes();
              }
              channel.force(true);
            }
          });
      OutputFiles.writeOnFirst(
          comm,
          file,
          () ->
              Files.move(partial(file), OutputFiles.target(file), StandardCopyOption.ATOMIC_MOVE));
    } catch (RunFailedException e) {
      OutputFiles.writeOnFirst(comm, file, () -> Files.deleteIfExists(partial(file)));
      throw e;
    }
  }

  private static Path partial(Path file) throws IOException {
    return OutputFiles.partial(OutputFiles.target(file));
  }

  private static byte[] head(List<Share> shares) {
    byte[] index =
        shares.stream()
            .map(share -> share.section().line())
            .collect(Collectors.joining())
            .getBytes(StandardCharsets.UTF_8);
    ByteBuffer head = Section.buffer(Section.PREAMBLE + index.length + Integer.BYTES);
    head.putLong(Section.MAGIC).putInt(Section.VERSION).putInt(index.length).put(index);
    head.putInt(Section.checksum(head.slice(0, head.position())));
    byte[] bytes = new byte[head.capacity()];
    head.get(0, bytes);
    return bytes;
  }

  private static void write(FileChannel channel, long start, Share share) throws IOException {
    Section section = share.section();
    long[] numbers = share.numbers();
    for (int from = 0; from < numbers.length; ) {
      int length = section.chunkLength(numbers, from);
      ByteBuffer chunk = Section.buffer(length * section.stride());
      for (int i = 0; i < length; i++) {
        ByteBuffer record = section.record(chunk, i);
        share.filler().of(from + i, record);
        chunk.putInt(
            i * section.stride() + section.size(), Section.checksum(numbers[from + i], record));
      }
      while (chunk.hasRemaining()) {
        channel.write(chunk, start + numbers[from] * section.stride() + chunk.position());
      }
      from += length;
    }
  }
}
