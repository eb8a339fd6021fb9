package rankine.hydro.material;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.cli.Run;
import rankine.hydro.CaseRun;
import rankine.hydro.Solution;

/** Rays that leave the explosive are refused where that matters, and only there. */
class ShadowsTest {
  @TempDir Path folder;

  /**
   * The explosive lies in water, in a box of the side 16. The detonators are on line 2.
   *
   * @param more "triangles", flags, or more of the case
   */
  private Run run(int ranks, int dimension, String where, String detonators, String more)
      throws IOException {
    String mesh =
        "box = { low = %s, high = %s, zones = %s }"
            .formatted(
                Collections.nCopies(dimension, 0),
                Collections.nCopies(dimension, 16),
                Collections.nCopies(dimension, dimension == 3 ? 16 : 32));
    if (more.equals("triangles")) {
      mesh = "file = 'tri.mesh'";
      Files.writeString(
          folder.resolve("tri.mesh"),
          "MFEM INLINE mesh v1.0 type = tri nx = 32 ny = 32 sx = 16 sy = 16");
    }
    String text =
        """
        detonator = [%s]
        mesh.%s
        run = { final_time = 1, kinematic_order = 1, thermo_order = 0 }
        boundary = [{ type = 'slip' }]
        material.water = { eos = 'stiffened_gas', gamma = 7.15, p_inf = 0.33 }
        material.tnt = { eos = 'jwl', rho0 = 1.6, a = 0, b = 0, r1 = 4, r2 = 1, omega = 2, detonation_speed = 8, detonation_energy = 4 }
        material.slow = { eos = 'jwl', rho0 = 1.6, a = 0, b = 0, r1 = 4, r2 = 1, omega = 2, detonation_speed = 6, detonation_energy = 2.25 }
        [[region]]
        material = 'water'
        density = 1
        pressure = 0.001
        [[region]]
        where = '%s'
        material = 'tnt'
        density = 1.6
        """
            .formatted(detonators, mesh, where);
    return Run.onRanks(
        ranks,
        CaseRun.flag(folder, text + (more.startsWith("[") ? more : ""))
            + Solution.QUICK
            + "-ms 0 "
            + (more.startsWith("-") ? more : ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 | 1 | abs(x - 8) > 0.5 | { position = [0] } |
          3 | 2 | abs(x - 8.25) > 0.25 | { position = [0, 0], normal = [1, 0] } |
          1 | 2 | abs(x - 8) > 1 | { position = [0, 0] } | --remap smooth
          1 | 2 | abs(x - 8) > 1 | { position = [0, 0] }, { position = [16, 0], time = 3 } |
          1 | 2 | max(y < 1, x > 15) | { position = [0, 0] } |
          4 | 2 | max(y < 3, x > 13) | { position = [0, 0] } | triangles
          2 | 3 | max(z < 3, x > 13) | { position = [0, 0, 0] } |
          1 | 2 | (x - 8)^2 + (y - 8)^2 > 36 | { position = [0, 8] } |
          2 | 2 | abs(x - 14) > 1 | { position = [1, 8] } | --periodic x
          """)
  void aGapOrACornerIsRefused(
      int ranks, int dimension, String where, String detonators, @Nullable String more)
      throws IOException {
    run(ranks, dimension, where, detonators, Objects.requireNonNullElse(more, ""))
        .failed(2, ", line 2:", "too early", "through = true");
  }

  /** Whole zones make steps of a slanted or a round surface, which shade each other a little. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 | 1 | abs(x - 8) > 0.5 | { position = [0], through = true } |
          1 | 2 | abs(x - 8) > 1 | { position = [0, 0] }, { position = [16, 0], time = 0.1 } |
          3 | 2 | abs(x - 8) > 1 | { position = [0, 0], normal = [0, 1] } |
          1 | 2 | max(y < 3, x > 13) | { position = [16, 0] } | triangles
          3 | 2 | (x - 8)^2 + (y - 8)^2 < 49 | { position = [3.3, 3.3] } |
          1 | 3 | (x - 8)^2 + (y - 8)^2 + (z - 8)^2 < 49 | { position = [4.3, 4.3, 4.3] } |
          1 | 2 | abs(y - 0.3 * x - 3) < 1 | { position = [0, 3] } |
          1 | 2 | abs(y - 0.6 * x - 3) < 1 | { position = [0, 3], normal = [1, 0.6] } |
          1 | 2 | (x - 8)^2 + (y - 8)^2 > 1 | { position = [0, 8] } |
          2 | 2 | abs(x - 9) > 1 | { position = [1, 8] } | --periodic x
          """)
  void raysThatStayWithinOrNearItPass(
      int ranks, int dimension, String where, String detonators, @Nullable String more)
      throws IOException {
    run(ranks, dimension, where, detonators, Objects.requireNonNullElse(more, "")).succeeded();
  }

  @Test
  void aSlowerExplosiveMayFollowOnlyASmallBooster() throws IOException {
    String slow = "[[region]]\nwhere = 'max(x, y) > %s'\nmaterial = 'slow'\ndensity = 1.6\n";
    run(1, 2, "1", "{ position = [0, 0] }", slow.formatted(1)).succeeded();
    run(2, 2, "1", "{ position = [0, 0] }", slow.formatted(8)).failed(2, "different speeds");
  }
}
