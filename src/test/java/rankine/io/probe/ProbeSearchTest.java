package rankine.io.probe;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.cli.Run;
import rankine.hydro.CaseRun;
import rankine.hydro.Solution;
import rankine.linalg.Machines;
import rankine.support.Text;

/** Probes find their points in bent zones, and on faces. */
class ProbeSearchTest {
  @TempDir Path folder;

  private List<double[]> rows(String name) throws IOException {
    return Solution.rows(folder.resolve("p_" + name + ".csv"));
  }

  /** A blast bends its zones far, but the walls keep the square full. */
  @ParameterizedTest
  @ValueSource(strings = {"square01_quad", "square01_tri"})
  void findsEveryPointInBentZones(String mesh) throws IOException {
    String text =
        "[mesh]\nfile = '"
            + Path.of("data/" + mesh + ".mesh").toAbsolutePath()
            + "'\nrefine = 1\n[run]\nfinal_time = 0.25"
            + CaseRun.GAS
            + CaseRun.SLIP
            + "[[region]]\nmaterial = 'gas'\ndensity = 1\npressure = 0\n[[blast]]\nposition = [0, 0]\nenergy = 0.25\n"
            + "[[lineout]]\nname = 'a'\nfrom = [0, 0]\nto = [1, 1]\npoints = 700\n"
            + "[[lineout]]\nname = 'b'\nfrom = [0.6, 0]\nto = [0, 0.4]\npoints = 700\n";
    Run.of(CaseRun.flag(folder, text) + Solution.QUICK + "-ok 3 -ot 2 -k " + folder.resolve("p"))
        .succeeded();
    assertEquals(List.of(1400, 1400), List.of(rows("a").size(), rows("b").size()));
  }

  /**
   * A gauge goes from zone to zone, and a lineout's points are sought anew. Here both lie on faces,
   * across which the density jumps, so both must take the same side. In four steps, each passes
   * nearly two zones.
   */
  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({"cpu, 1, 20", "cpu, 2, 20", "cpu, 1, 4", "cuda, 1, 20", "cuda, 2, 20", "cuda, 1, 4"})
  void aGaugeOnAFaceEndsWhereAFreshSearchDoes(String device, int ranks, int steps)
      throws IOException {
    if (device.equals("cuda")) {
      Machines.assumeGpu();
    }
    StringBuilder text =
        new StringBuilder("[mesh]\nbox = { low = [0, 0], high = [1, 1], zones = [24, 2] }\n")
            .append("[run]\nfinal_time = 0.1\n" + CaseRun.GAS)
            .append("[[region]]\nmaterial = 'gas'\ndensity = 'if(y < 0.5, 1, 2) + x'\n")
            .append("pressure = 0\nvelocity = [3, 0]\n[[boundary]]\ntype = 'free'\n")
            .append("[output]\ninterval = " + 0.1 / steps + "\n")
            .append("[[lineout]]\nname = 'l'\nfrom = [0.5, 0.5]\nto = [1, 0.5]\npoints = 11\n");
    for (int k = 0; k <= 10; k++) {
      text.append(Text.format("[[gauge]]\nname = 'g%d'\nposition = [%de-2, 0.5]\n", k, 50 + 5 * k));
    }
    String flags = "--threads 4 -d " + device + " -k " + folder.resolve("p");
    Run.onRanks(ranks, CaseRun.flag(folder, text.toString()) + flags).succeeded();
    List<double[]> line = rows("l");
    assertEquals((steps + 1) * 11, line.size());
    assertEquals(steps + 1, rows("g0").size());
    for (int k = 0; k < line.size(); k++) {
      double time = line.get(k)[0];
      assertArrayEquals(
          line.get(k),
          rows("g" + k % 11).stream().filter(row -> row[0] == time).findAny().orElseThrow(),
          1e-12);
    }
  }

  /** Each remap puts the wall's nodes back, which leaves material on the wall just outside it. */
  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({"cpu, 1", "cpu, 3", "cuda, 1", "cuda, 2"})
  void aMovingGaugeStaysOnACurvedWallThroughRemaps(String device, int ranks) throws IOException {
    if (device.equals("cuda")) {
      Machines.assumeGpu();
    }
    String text =
        "[mesh]\nfile = '"
            + Path.of("meshes/disc.msh").toAbsolutePath()
            + "'\n[run]\nfinal_time = 0.3\n[remap]\ntarget = 'initial'\nevery = 5"
            + CaseRun.GAS
            + CaseRun.SLIP
            + "[[region]]\nmaterial = 'gas'\ndensity = 1\npressure = '1 + (x^2 + y^2) / 2'\nvelocity = ['-y', 'x']\n"
            + "[[gauge]]\nname = 'mid'\nposition = [0.5, 0]\nmoving = true\n"
            + "[[gauge]]\nname = 'rim'\nposition = [1, 0]\nmoving = true\n";
    Run.onRanks(
            ranks,
            CaseRun.flag(folder, text)
                + Solution.QUICK
                + "-d "
                + device
                + " -k "
                + folder.resolve("p"))
        .succeeded();
    assertEquals(rows("mid").size(), rows("rim").size());
    for (double[] row : rows("rim")) {
      assertEquals(0, Math.hypot(row[1] - Math.cos(row[0]), row[2] - Math.sin(row[0])), 1e-3);
    }
  }
}
