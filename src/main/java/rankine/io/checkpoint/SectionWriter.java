package rankine.io.checkpoint;

import com.carrotsearch.hppc.LongArrayList;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import rankine.comm.Communicator;
import rankine.comm.CrystalRouter;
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

  private static final int PIECE_BYTES = 1 << 22;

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
      long start = head.length;
      for (Share share : shares) {
        write(comm, file, start, share);
        start += share.section().bytes();
      }
      OutputFiles.write(
          comm,
          file,
          () -> {
            try (FileChannel channel = FileChannel.open(partial(file), StandardOpenOption.WRITE)) {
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
    byte[] bytes = new byte[Section.PREAMBLE + index.length + Integer.BYTES];
    ByteBuffer head = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    head.putLong(Section.MAGIC).putInt(Section.VERSION).putInt(index.length).put(index);
    head.putInt(Section.checksum(head.slice(0, head.position())));
    return bytes;
  }

  /**
   * A rank's zones may lie all over a section. So each rank writes an equal stretch of it, a few
   * megabytes at a time, and the others send it their records for those.
   */
  private static void write(Communicator comm, Path file, long start, Share share) {
    Section section = share.section();
    long stretch = Math.ceilDiv(section.records(), comm.size());
    int perPiece = Math.max(1, PIECE_BYTES / section.stride());
    for (long done = 0; done < stretch; done += perPiece) {
      long first = comm.rank() * stretch + done;
      long length = Math.min(perPiece, stretch - done);
      ByteBuffer piece =
          Section.buffer(Math.clamp(section.records() - first, 0, (int) length) * section.stride());
      collect(comm, share, stretch, done, length, piece);
      for (int i = 0, at = 0; at < piece.capacity(); i++, at += section.stride()) {
        piece.putInt(at + section.size(), Section.checksum(first + i, section.record(piece, i)));
      }
      long offset = start + first * section.stride();
      OutputFiles.write(comm, file, () -> put(partial(file), offset, piece));
    }
  }

  private static void put(Path file, long offset, ByteBuffer piece) throws IOException {
    if (!piece.hasRemaining()) {
      return;
    }
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      while (piece.hasRemaining()) {
        channel.write(piece, offset + piece.position());
      }
    }
  }

  /** Fills this rank's piece: so many records, from that far into its stretch. Collective. */
  private static void collect(
      Communicator comm, Share share, long stretch, long done, long length, ByteBuffer piece) {
    Section section = share.section();
    long[] numbers = share.numbers();
    // Only records of doubles travel, each as its place in the piece and its words.
    int width = section.size() / Long.BYTES;
    Map<Integer, LongArrayList> lists = new HashMap<>();
    for (int place = 0; place < numbers.length; place++) {
      int writer = (int) (numbers[place] / stretch);
      long index = numbers[place] % stretch - done;
      if (index < 0 || index >= length) {
        continue;
      }
      if (writer == comm.rank()) {
        share.filler().of(place, section.record(piece, (int) index));
      } else {
        ByteBuffer record = Section.buffer(section.size());
        share.filler().of(place, record);
        LongArrayList list = lists.computeIfAbsent(writer, _ -> new LongArrayList());
        list.add(index);
        for (int k = 0; k < width; k++) {
          list.add(record.getLong(k * Long.BYTES));
        }
      }
    }
    Map<Integer, long[]> outgoing = new HashMap<>();
    lists.forEach((writer, list) -> outgoing.put(writer, list.toArray()));
    for (long[] sent : CrystalRouter.send(comm, outgoing).values()) {
      for (int at = 0; at < sent.length; at += 1 + width) {
        section.record(piece, (int) sent[at]).asLongBuffer().put(sent, at + 1, width);
      }
    }
  }
}
