package rankine.io.cases;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.cli.Run;
import rankine.hydro.Solution;

/** Each mistake in a case gets one line, with its place and its cause. */
class CaseMistakesTest {
  @TempDir Path folder;

  private String changed(String right, String wrong) throws IOException {
    String text =
        """
        version = 1
        [mesh]
        box = { low = [0, 0], high = [1, 1], zones = [4, 4] }
        [run]
        final_time = 0.01
        [material.air]
        eos = 'ideal_gas'
        gamma = 1.4
        [[region]]
        material = 'air'
        density = 1
        pressure = 2
        [[boundary]]
        type = 'slip'
        [[blast]]
        position = [0, 1]
        energy = 3
        """;
    assertTrue(text.contains(right), right);
    return "--case "
        + Files.writeString(
            folder.resolve("my.toml"), text.replace(right, wrong.replace(';', '\n')))
        + Solution.QUICK;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      version = 1 | version = 3;novelty = 1 | 1 | reads versions 1 to 2
      version = 1 | # | 1 | has no version
      density = 1 | densty = 1 | 11 | Did you mean density?
      [run] | [rum] | 4 | Did you mean run?
      density = 1 | density = 0 | 11 | must be above 0
      density = 1 | rho = 1 | 11 | of region. The choices are
      density = 1 | density = '1 + (0.2 < x < 0.5)' | 11 | do not chain
      density = 1 | density = 'ln(2)' | 11 | floor, log
      energy = 3 | energy = 3;gravity = [0, -1] | 18 | It belongs at the top
      final_time = 0.01 | final_time = 0.01;refine = 1 | 6 | It belongs in [mesh]
      final_time = 0.01 | final_time = 0.01;thermo_order = 3 | 6 | above the kinematic order
      [run] | transform = ['y', 'x'];[run] | 4 | mirrors or flattens 16 of 16
      zones = [4, 4] | zones = 4 | 3 | as many as low has
      density = 1 | density = '0.9 - x' | 11 | must be finite and above 0
      density = 1 | density = 'z' | 11 | 'z' is unknown
      density = 1 | density = | 11 | not valid TOML
      density = 1 | density =\u00a01 | 11 | NO-BREAK SPACE
      material = 'air' | material = “air” | 10 | LEFT DOUBLE QUOTATION MARK
      version = 1 | ```toml;version = 1 | 1 | Markdown
      density = 1 | # | 9 | lacks the key density
      pressure = 2 | pressure = -1 | 12 | real speed of sound
      pressure = 2 | pressure = 2;specific_energy = 1 | 9 | not both
      pressure = 2 | pressure = 2;velocity = ['1/x', 0] | 13 | must be finite
      pressure = 2 | pressure = 2;velocity = [1] | 13 | list of 2 values
      pressure = 2 | pressure = 2;sphere = { center = [0, 0], radius = 1 } | 9 | is in no region
      pressure = 2 | pressure = 2;attribute = 7 | 13 | zone attribute '7'
      material = 'air' | material = 'aer' | 10 | Did you mean air?
      gamma = 1.4 | gamma = 1 | 8 | must be above 1
      gamma = 1.4 | gamma = 1.4;p_inf = 1 | 9 | is not a key of air
      [[region]] | [region] | 9 | must be written [[region]]
      type = 'slip' | type = 'slip';attribute = 'xlow' | 15 | Did you mean x_low?
      type = 'slip' | type = 'slip';attribute = [1, 2, 3] | 13 | no condition for y_high
      type = 'slip' | type = 'slip';velocity = [1, 0] | 15 | no meaning on a slip boundary
      position = [0, 1] | position = [0, 1.01] | 16 | outside the mesh
      final_time = 0.01 | final_time = -1 | 5 | above 0
      zones = [4, 4] | zones = [4, 0] | 3 | whole number from 1
      box = { | file = 'lost.msh' # | 3 | does not exist
      """)
  void aMistakeNamesItsLine(String right, String wrong, int line, String cause) throws IOException {
    Run.of(changed(right, wrong)).failed(2, "my.toml, line " + line + ":", cause);
  }

  @Test
  void allRanksRefuseWhatOneFinds() throws IOException {
    Run.onRanks(3, changed("density = 1", "density = '1.9 - x - y'")).failed(2, "line 11: density");
  }

  @Test
  void flagsOverrideTheFileOrAreRefused() throws IOException {
    String line = changed("", "");
    assertTrue(
        Run.of(line + "-nx 3 -rs 1 --dry-run").succeeded().out().contains("serial mesh: 48"));
    Run.of(line + "-nz 3").failed(2, "-nz would change nothing");
    Run.of(line + "-p 2").failed(2, "-p is for the built-in problems");
    Run.of("--case " + folder.resolve("none.toml")).failed(2, "does not exist");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ";transform = ['x + y', 'y']"})
  void aBoxIsSizedBeforeItIsWalked(String transform) throws IOException {
    Run.of(changed("zones = [4, 4] }", "zones = [900000, 900000] }" + transform))
        .failed(1, "does not fit");
  }

  @Test
  void deepNestingIsRefused() throws IOException {
    Run.of(changed("density = 1", "density = " + "[".repeat(100_000))).failed(2, "my.toml");
  }

  @Test
  void anyLineEndWillDo() throws IOException {
    Run.of(changed("\n", "\r") + " --dry-run").succeeded();
  }
}
