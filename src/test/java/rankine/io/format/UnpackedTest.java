package rankine.io.format;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveOutputStream;
import org.apache.commons.compress.archivers.ArchiveStreamFactory;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UnpackedTest {
  private static final String TEXT = "Müller 1 2 3\n".repeat(50);
  private static final byte[] PLAIN = TEXT.getBytes(StandardCharsets.UTF_8);

  @TempDir Path folder;

  private static byte[] unpack(byte[] stored) throws IOException {
    return Unpacked.bytes(stored, List.of(".mtx"));
  }

  private static void assertRefused(byte[] stored, String phrase) {
    String complaint = Unpacked.complaint(assertThrows(IOException.class, () -> unpack(stored)));
    assertTrue(complaint.contains(phrase), complaint);
  }

  private static byte[] compress(String format, byte[] content) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out =
        new CompressorStreamFactory().createCompressorOutputStream(format, packed)) {
      out.write(content);
    }
    return packed.toByteArray();
  }

  /** The file a/a.mtx holds the text, and each other one its own name. */
  private byte[] archive(String format, String... names) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (ArchiveOutputStream<ArchiveEntry> out =
        new ArchiveStreamFactory().createArchiveOutputStream(format, packed)) {
      for (String name : names) {
        Path file =
            Files.writeString(folder.resolve("member"), name.equals("a/a.mtx") ? TEXT : name);
        out.putArchiveEntry(out.createArchiveEntry(file, name));
        out.write(file);
        out.closeArchiveEntry();
      }
    }
    return packed.toByteArray();
  }

  @Test
  void aPlainFileIsNotCopied() throws IOException {
    assertSame(PLAIN, unpack(PLAIN));
    assertEquals(0, unpack(new byte[0]).length);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "bzip2", "xz", "lzma", "lz4-framed"})
  void compressionIsUndoneAndItsDamageSeen(String format) throws IOException {
    for (byte[] content : List.of(PLAIN, archive("tar", "a/a.mtx"))) {
      byte[] packed = compress(format, content);
      assertArrayEquals(PLAIN, unpack(packed));
      assertRefused(Arrays.copyOf(packed, packed.length - 6), "damaged or cut short");
    }
  }

  @Test
  void zerosAfterAGzipFileChangeNothing() throws IOException {
    assertArrayEquals(PLAIN, unpack(Arrays.copyOf(compress("gz", PLAIN), 10240)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"tar", "zip"})
  void anArchiveGivesItsOneMainFile(String format) throws IOException {
    assertArrayEquals(
        PLAIN,
        unpack(archive(format, "README", "a/._a.mtx", "a/a_b.mtx", "a/a.mtx", "a/a_coord.mtx")));
    assertRefused(archive(format, "a/a.mtx", "b.mtx"), "both a/a.mtx and b.mtx");
    assertRefused(archive(format, "a/a.rb"), "no main file whose name ends in .mtx");
  }

  @Test
  void anotherPackingIsNamed() {
    assertRefused(HexFormat.of().parseHex("28b52ffd0458090000"), "Zstandard");
    assertRefused(HexFormat.of().parseHex("377abcaf271c00040000"), "7z");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aByteOrderMarkGivesTheEncoding(String encoding) throws IOException {
    byte[] marked = ("\uFEFF" + TEXT).getBytes(Charset.forName(encoding));
    assertArrayEquals(PLAIN, unpack(marked));
    assertArrayEquals(PLAIN, unpack(compress("gz", marked)));
    assertEquals(TEXT, Unpacked.text(Files.write(folder.resolve("a.toml"), marked)));
  }

  @Test
  void textInAnUnknownEncodingIsNotGuessed() throws IOException {
    Path file = Files.writeString(folder.resolve("a.toml"), TEXT, StandardCharsets.ISO_8859_1);
    assertThrows(CharacterCodingException.class, () -> Unpacked.text(file));
  }
}
