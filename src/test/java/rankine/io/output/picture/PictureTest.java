package rankine.io.output.picture;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.cli.Run;
import rankine.comm.Communicator;
import rankine.comm.SingleProcess;
import rankine.hydro.CaseRun;
import rankine.hydro.Simulation;
import rankine.hydro.Solution;
import rankine.io.cases.CaseFile;
import rankine.io.output.Snapshot;
import rankine.io.plot.ColourMap;
import rankine.io.plot.Sheet;
import rankine.linalg.Machines;
import rankine.support.Text;

/** Pictures, decoded again. */
class PictureTest {
  private static final int EXACT_CURVE = 0xd55e00;

  @TempDir Path folder;

  /** The colours, by row and column. */
  private int[][] draw(int ranks, String flags) throws IOException {
    long step =
        Solution.step(
            Run.onRanks(
                ranks, flags + Solution.QUICK + "-vs 1000 --png -k " + folder.resolve("p")));
    return pixels(folder.resolve(Text.format("p_%06d.png", step)));
  }

  private static int[][] pixels(Path file) throws IOException {
    BufferedImage image = ImageIO.read(file.toFile());
    int[][] pixels = new int[image.getHeight()][image.getWidth()];
    for (int y = 0; y < pixels.length; y++) {
      int row = y;
      Arrays.setAll(pixels[row], x -> image.getRGB(x, row) & 0xffffff);
    }
    return pixels;
  }

  /** The share of the span that each colour stands for, with or without a mesh line over it. */
  private static Map<Integer, Double> levels() {
    Map<Integer, Double> levels = new HashMap<>();
    for (int k = 0; k < 3 * 1001; k++) {
      levels.put(ColourMap.rgb(k / 3 / 1000.0, k % 3 * 0.2), k / 3 / 1000.0);
    }
    return levels;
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
    Map<Integer, Double> levels = levels();
    int left = pixels[0].length / 2 + ColourMap.LEFT;
    for (int y = 0; y < 400; y++) {
      for (int x = 0; x < 400; x++) {
        double a = Math.PI * (x + 0.5) / 400;
        double b = Math.PI * (399.5 - y) / 400;
        assertEquals(
            Math.hypot(Math.sin(a) * Math.cos(b), Math.cos(a) * Math.sin(b)),
            levels.getOrDefault(pixels[Sheet.HEADING + ColourMap.TOP + y][left + x], Double.NaN),
            0.04);
      }
    }
  }

  @Test
  void mirrorsAnAxisymmetricMesh() throws IOException {
    Communicator comm = new SingleProcess();
    String text =
        cube("1 + y")
            .replace("0, 0, 0", "0, 0")
            .replace("1, 1, 1", "2, 1")
            .replace("4, 4, 4", "4, 4")
            .replace("[mesh]", "[mesh]\nsymmetry = 'axisymmetric'");
    Path file = Files.writeString(folder.resolve("c.toml"), "version = 1\n" + text);
    try (Simulation simulation = CaseFile.load(file, Machines.SILENT).build()) {
      new Pictures(comm, folder.resolve("p"), simulation.settings().problem(), Optional.empty())
          .accept(Snapshot.of(comm, simulation));
    }
    int[][] pixels = pixels(folder.resolve("p_000000.png"));
    for (double up : new double[] {0.1, 0.3, 0.6, 0.95}) {
      assertEquals(Math.abs(2 * up - 1), level(pixels, 0.6, up), 0.02);
    }
  }

  /** A cube of gas at rest, with that density. */
  private String cube(String density) {
    return "[mesh]\nbox = { low = [0, 0, 0], high = [1, 1, 1], zones = [4, 4, 4] }\n[run]\nfinal_time = 1e-9"
        + CaseRun.GAS
        + "[[region]]\nmaterial = 'gas'\npressure = 1\ndensity = '"
        + density
        + "'"
        + CaseRun.SLIP;
  }

  /** The share of its span that the first field has, at a place in its square. */
  private static double level(int[][] pixels, double across, double up) {
    int colour =
        pixels[Sheet.HEADING + ColourMap.TOP + (int) (400 * (1 - up))][
            ColourMap.LEFT + (int) (400 * across)];
    return levels().getOrDefault(colour, Double.NaN);
  }

  @Test
  void showsTheChosenSliceAndPlotsTheProbes() throws IOException {
    String output =
        "[output]\nslice = { axis = 'y', at = 0.25 }\n[[gauge]]\nname = 'g'\nposition = [0, 0, 0]\n[[lineout]]\nname = 'l'\nfrom = [-1, 0, 0]\nto = [1, 1, 1]\npoints = 30";
    int[][] pixels = draw(2, CaseRun.flag(folder, cube("1 + x * y + z") + output));
    assertEquals((0.9 * 0.25 + 0.3) / 1.25, level(pixels, 0.9, 0.3), 0.02);
    // The lineout's second time has the second colour.
    assertTrue(
        Arrays.stream(pixels(folder.resolve("p_l.png")))
                .flatMapToInt(Arrays::stream)
                .filter(colour -> colour == EXACT_CURVE)
                .count()
            > 300);
    assertEquals(1320, pixels(folder.resolve("p_g.png"))[0].length);
  }

  /**
   * The middle of an octant misses what happens at its corner, and that of a whole cube does not.
   */
  @ParameterizedTest
  @ValueSource(doubles = {0, 0.5})
  void findsTheActionByDefault(double at) throws IOException {
    String ball = "1 + max(0, 0.4 - sqrt((x - C)^2 + (y - C)^2 + (z - C)^2))".replace("C", "" + at);
    int[][] pixels = draw(2, CaseRun.flag(folder, cube(ball)));
    assertTrue(level(pixels, at + 0.02, at + 0.02) > 0.8 && level(pixels, 0.95, 0.95) < 0.2);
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
        Arrays.stream(one).filter(colour -> colour == EXACT_CURVE).count() > 300,
        "the exact curve is there");
    assertTrue(IntStream.range(0, one.length).filter(i -> one[i] != three[i]).count() < 100);
  }
}
