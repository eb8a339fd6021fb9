package rankine.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.zip.InflaterInputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.support.Text;

/** Pictures, decoded again. */
class PictureTest {
  /** Colours from here on show a field; the first 72 are free of mesh lines. */
  private static final int FIELD_COLOURS = 40;

  @TempDir Path folder;

  /** The colours, by row and column. */
  private int[][] draw(int ranks, String flags) throws IOException {
    long step =
        Solution.step(
            Run.onRanks(
                ranks, flags + Solution.QUICK + "-vs 1000 --png -k " + folder.resolve("p")));
    ByteBuffer file =
        ByteBuffer.wrap(Files.readAllBytes(folder.resolve(Text.format("p_%06d.png", step))));
    int[][] pixels = new int[file.getInt(20)][file.getInt(16)];
    int data = new String(file.array(), StandardCharsets.ISO_8859_1).indexOf("IDAT") + 4;
    try (InputStream rows =
        new InflaterInputStream(
            new ByteArrayInputStream(file.array(), data, file.getInt(data - 8)))) {
      for (int[] row : pixels) {
        byte[] bytes = rows.readNBytes(row.length + 1);
        Arrays.setAll(row, x -> Byte.toUnsignedInt(bytes[x + 1]));
      }
      assertEquals(-1, rows.read());
    }
    return pixels;
  }

  private static double level(int colour) {
    assertTrue(colour >= FIELD_COLOURS, "a hole in the picture");
    return (colour - FIELD_COLOURS) % 72 / 71.0;
  }

  /** The Taylor-Green vortex has |v|² = sin² πx cos² πy + cos² πx sin² πy, times cos² πz in 3D. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "-dim 2 -rs 2 -ok 3 -ot 2",
        "-m data/square01_tri.mesh -rs 2",
        "-dim 3 -rs 0 -nx 4 -ny 4 -nz 1 -Sz 0.1"
      })
  void showsTheFieldWhereItIs(String mesh) throws IOException {
    int[][] pixels = draw(2, mesh + " -p 0 -tf 1e-9");
    for (int y = 0; y < 400; y++) {
      for (int x = 0; x < 400; x++) {
        double a = Math.PI * (x + 0.5) / 400;
        double b = Math.PI * (399.5 - y) / 400;
        assertEquals(
            Math.hypot(Math.sin(a) * Math.cos(b), Math.cos(a) * Math.sin(b)),
            level(pixels[80 + y][590 + x]),
            0.04);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"-dim 1 -p 2 -rs 3 -tf 0.1", "-m meshes/skewed_quad.mesh -p 1 -rs 1 -ms 20"})
  void doesNotShowTheRanks(String flags) throws IOException {
    int[] one =
        Arrays.stream(draw(1, flags + " -cgt 1e-14")).flatMapToInt(Arrays::stream).toArray();
    int[] three =
        Arrays.stream(draw(3, flags + " -cgt 1e-14")).flatMapToInt(Arrays::stream).toArray();
    assertEquals(one.length, three.length);
    assertTrue(
        Arrays.stream(one).filter(colour -> colour > 20 && colour < 30).count() > 300,
        "the exact curve is there");
    assertTrue(IntStream.range(0, one.length).filter(i -> one[i] != three[i]).count() < 100);
  }
}
