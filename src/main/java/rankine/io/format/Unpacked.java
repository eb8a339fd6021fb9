package rankine.io.format;

import static org.apache.commons.compress.compressors.CompressorStreamFactory.BZIP2;
import static org.apache.commons.compress.compressors.CompressorStreamFactory.GZIP;
import static org.apache.commons.compress.compressors.CompressorStreamFactory.LZ4_FRAMED;
import static org.apache.commons.compress.compressors.CompressorStreamFactory.LZMA;
import static org.apache.commons.compress.compressors.CompressorStreamFactory.XZ;
import static org.apache.commons.compress.compressors.CompressorStreamFactory.ZSTANDARD;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.ArchiveException;
import org.apache.commons.compress.archivers.ArchiveStreamFactory;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import rankine.support.Text;

/**
 * Turns a file as it is stored into the bytes that a reader parses: decompressed, out of its
 * archive, and in UTF-8 with no byte-order mark. The content decides, not the name.
 */
public final class Unpacked {
  private static final int BUFFER = 1 << 16;

  /** The memory that a decompressor may ask for, in KB; xz -9 needs a quarter of it. */
  public static final int MOST_KB = 1 << 18;

  /** A file that may be sound, but is not unpacked. The message has the cause and the remedy. */
  static final class Refusal extends IOException {
    private static final long serialVersionUID = 1L;

    Refusal(String message, Object... values) {
      super(Text.message(message, values));
    }
  }

  private Unpacked() {}

  /**
   * The plain bytes of a stream. Closing the result closes that stream.
   *
   * @param suffixes how the name of the wanted file ends, if the stream is an archive
   */
  public static InputStream stream(InputStream stored, List<String> suffixes) throws IOException {
    return utf8(member(decompressed(new BufferedInputStream(stored, BUFFER)), suffixes));
  }

  /**
   * The plain bytes of a file in memory, within the limit of {@link #readAll}; a plain one is kept.
   */
  public static byte[] bytes(byte[] stored, List<String> suffixes) throws IOException {
    InputStream source = new ByteArrayInputStream(stored);
    InputStream unpacked = member(decompressed(source), suffixes);
    try (InputStream plain = utf8(unpacked)) {
      boolean same = unpacked == source && plain instanceof BOMInputStream text && !text.hasBOM();
      return same ? stored : readAll(plain, 0);
    }
  }

  /** A text file that is never packed. Bytes that are no text are a CharacterCodingException. */
  public static String text(Path file) throws IOException {
    try (InputStream stored = Files.newInputStream(file)) {
      return StandardCharsets.UTF_8
          .newDecoder()
          .decode(ByteBuffer.wrap(utf8(stored).readAllBytes()))
          .toString();
    }
  }

  /** The most bytes that a file may unpack to: 1 GB, or an eighth of the heap. */
  public static int limit() {
    return (int) Math.min(Integer.MAX_VALUE / 2, Runtime.getRuntime().maxMemory() / 8);
  }

  /** All of a stream, unless that and the bytes already held pass the {@link #limit}. */
  public static byte[] readAll(InputStream stream, int held) throws IOException {
    int limit = limit();
    byte[] bytes = stream.readNBytes(Math.max(0, limit - held));
    if (stream.read() >= 0) {
      throw new Refusal("it unpacks to more than " + Text.bytes(limit) + ". Give a smaller file.");
    }
    return bytes;
  }

  /** The cause and the remedy of a failure of these streams, in a sentence or two. */
  public static String complaint(IOException failure) {
    return failure instanceof Refusal
        ? String.valueOf(failure.getMessage())
        : "it is damaged or cut short ("
            + shown(Objects.requireNonNullElse(failure.getMessage(), "it ends too soon"), 100)
            + "). Copy or export it again.";
  }

  /** A file's text, made fit for a one-line message. */
  public static String shown(String found, int longest) {
    return (found.length() > longest ? found.substring(0, longest) + "..." : found)
        .replaceAll("[^ -~]", "?");
  }

  private static InputStream decompressed(InputStream stored) throws IOException {
    String format;
    try {
      format = CompressorStreamFactory.detect(stored);
    } catch (CompressorException plain) {
      return stored;
    }
    return switch (format) {
      // The JDK's passes over the zeros with which tape tools pad a file.
      case GZIP -> new BufferedInputStream(new GZIPInputStream(stored, BUFFER), BUFFER);
      case BZIP2, XZ, LZMA, LZ4_FRAMED ->
          new BufferedInputStream(
              new CompressorStreamFactory(/* decompressUntilEOF= */ true, MOST_KB)
                  .createCompressorInputStream(format, stored),
              BUFFER);
      default -> throw notUnpacked(format.equals(ZSTANDARD) ? "Zstandard (zstd)" : format);
    };
  }

  private static InputStream member(InputStream stream, List<String> suffixes) throws IOException {
    String format;
    try {
      format = ArchiveStreamFactory.detect(stream);
    } catch (ArchiveException plain) {
      // The library reports a failure to read in the same way, with that failure as the cause.
      if (plain.getCause() instanceof IOException failure) {
        throw failure;
      }
      return stream;
    }
    if (!format.equals(ArchiveStreamFactory.TAR) && !format.equals(ArchiveStreamFactory.ZIP)) {
      throw notUnpacked(format);
    }
    return new ArchiveMember(stream, format, suffixes);
  }

  private static Refusal notUnpacked(String format) {
    return new Refusal(
        "it is packed in the format " + format + ", which is not supported. Unpack it first.");
  }

  private static InputStream utf8(InputStream stream) throws IOException {
    BOMInputStream text =
        BOMInputStream.builder()
            .setInputStream(stream)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    if (!text.hasBOM() || text.hasBOM(ByteOrderMark.UTF_8)) {
      return text;
    }
    return ReaderInputStream.builder()
        .setReader(new InputStreamReader(text, Charset.forName(text.getBOMCharsetName())))
        .setCharset(StandardCharsets.UTF_8)
        .get();
  }
}
