package rankine.io.mesh;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.io.format.Unpacked;
import rankine.linalg.Machines;
import rankine.support.BadInputException;
import rankine.support.Text;

/** Damaged files are read or refused: no other exception, no hang and no large allocation. */
class MeshFuzzTest {
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 100);
  private static final long MOST_BYTES = 100L << 20;
  private static final List<String> WORDS =
      Text.words(
          "-1 0 1 2 3 4 5 7 12 255 2147483647 2147483648 -2147483648 99999999999999999999 1e308 1e-320 nan 0.5 # \" $Nodes nodes < =");

  static List<byte[]> samples() throws IOException {
    List<byte[]> samples = new ArrayList<>(Meshes.TEXTS.stream().map(Meshes::bytes).toList());
    samples.add(Meshes.gzip(Meshes.bytes(Meshes.GMSH)));
    for (Path file : Meshes.foreign()) {
      try (InputStream stream = new java.util.zip.GZIPInputStream(Files.newInputStream(file))) {
        samples.add(stream.readAllBytes());
      }
    }
    // The netCDF library allocates what a damaged header asks for, before it fails.
    samples.removeIf(sample -> sample.length > 10_000 || text(sample).startsWith("CDF"));
    return samples;
  }

  @Test
  @Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void damagedFilesAreReadOrRefused() throws IOException {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    SplittableRandom random = new SplittableRandom(Long.getLong("fuzz.seed", 1));
    int read = 0;
    int refused = 0;
    for (byte[] sample : samples()) {
      for (int round = 0; round < ROUNDS; round++) {
        byte[] damaged = damage(random.nextInt(4) == 0 ? damage(sample, random) : sample, random);
        long before = threads.getCurrentThreadAllocatedBytes();
        if (reads(damaged)) {
          read++;
        } else {
          refused++;
        }
        assertTrue(
            threads.getCurrentThreadAllocatedBytes() - before < MOST_BYTES,
            () -> "a large allocation for: " + text(damaged));
      }
    }
    assertTrue(read > refused / 20 && refused > read, read + " read, " + refused + " refused");
  }

  @ParameterizedTest
  @ValueSource(strings = {"quad-1-sides", "hex-1-sides"})
  void aTruncatedExodusFileIsRefused(String name) throws IOException {
    byte[] whole =
        Unpacked.bytes(
            Files.readAllBytes(Path.of("src/test/meshes/exodus", name + ".e.gz")), List.of());
    assertTrue(reads(whole));
    for (int size = 8; size < whole.length; size += whole.length / 40) {
      assertFalse(reads(Arrays.copyOf(whole, size)), "at " + size);
    }
  }

  private static boolean reads(byte[] content) {
    try {
      MeshFile file = MeshReader.open("fuzz", content, MeshUse.walls(false, 0), Machines.SILENT);
      assertTrue(
          Arrays.stream(Meshes.fingerprint(file, 0)).noneMatch(Double::isNaN), () -> text(content));
      return true;
    } catch (BadInputException e) {
      assertTrue(e.getMessage().matches("fuzz[,:] [ -~]{10,400}"), e.getMessage());
      return false;
    } catch (RuntimeException e) {
      throw new AssertionError(e + " for: " + text(content), e);
    }
  }

  private static String text(byte[] content) {
    return new String(content, StandardCharsets.ISO_8859_1);
  }

  private static byte[] damage(byte[] content, SplittableRandom random) {
    StringBuilder text = new StringBuilder(text(content)).append(' ');
    int at = random.nextInt(text.length());
    int end = Math.min(text.length(), at + 1 + random.nextInt(40));
    switch (random.nextInt(8)) {
      case 0 -> text.setLength(at);
      case 1 -> text.delete(at, end);
      case 2 -> text.insert(at, text.substring(at, end));
      case 3 -> text.setCharAt(at, (char) random.nextInt(256));
      case 4 -> text.setCharAt(at, (char) (text.charAt(at) ^ (1 << random.nextInt(8))));
      default -> {
        Matcher number = Pattern.compile("(?<![\\d.])-?[\\d.]+").matcher(text.toString());
        if (number.find(at)) {
          text.replace(number.start(), number.end(), WORDS.get(random.nextInt(WORDS.size())));
        }
      }
    }
    return text.toString().getBytes(StandardCharsets.ISO_8859_1);
  }
}
