package rankine.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.cli.flags.Flags;
import rankine.cli.print.Console;
import rankine.cli.solve.Progress;
import rankine.cli.solve.SolveCommand;
import rankine.hydro.Clock;
import rankine.hydro.HydroSettings;
import rankine.hydro.settings.Options;
import rankine.hydro.settings.Settings;
import rankine.support.ffi.NativeLibrary;

class CommandLineTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          -tff 1 | Did you mean -tf?
          -clf 1 | Did you mean -cfl?
          --refine-seral 1 | Did you mean --refine-serial?
          -p 8 | from 0 to 7
          -p | Missing required parameter
          -ok two | -ok is 'two'
          -tf NaN | a number above 0
          -tf 0,5 | a number above 0
          -cfl -1 | a number above 0
          -s 5 | 1, 2, 3, 4, 6 or 7
          -ok 1 -ot 2 | -ot 2 is above -ok 1
          -ok 3 -oq 5 | at least -oq 6
          -p 3 -dim 1 | does not exist in 1D
          -m nowhere.mesh | does not exist
          -m cube01_hex.mesh | data/cube01_hex.mesh
          -epm 8 -rs 1 | cannot go with -rs
          -c '2 1 1' | such as -c '1 1 1'
          -c '1 1' | does not match a 3D mesh
          -c 1 1 1 | belongs to no flag
          -pt 21 | does not match a 3D mesh
          -d opencl | must be one of
          -p 0 -err | needs -p 1
          -err -tf 2 | meets a wall
          -chk -rs 1 | -chk has values only
          -p 1 -m data/square_gresho.mesh -rs 0 -dtol -1 | at least 0
          --transport nccl | Add -d cuda
          -gam --transport host | Drop one
          --ranks 4 | --dry-run
          --json data | --json cannot write
          --simd-lanes 3 | power of two
          verify everything | checks, published, solver or accuracy
          """)
  void badInputGetsOneMessageAndStatusTwo(String line, String phrase) {
    Run.of(line).failed(2, phrase);
  }

  @Test
  void aTruncatedMeshIsRefusedWhereverItIsCut(@TempDir Path folder) throws IOException {
    String whole = Files.readString(Path.of("data/square01_quad.mesh"));
    Path file = folder.resolve("cut.mesh");
    for (int length = 0; length < whole.length() - 4; length += 7) {
      Files.writeString(file, whole.substring(0, length));
      Run.of("-m '" + file + "'").failed(2, "cut.mesh");
    }
  }

  @Test
  void sedovNeedsAVertexAtTheOrigin(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("moved.mesh");
    Files.writeString(
        file, Files.readString(Path.of("data/square01_quad.mesh")).replace("\n0.0 ", "\n0.1 "));
    Run.of("-p 1 -m '" + file + "'").failed(2, "vertex at the origin");
  }

  @Test
  void cudaWithoutAGpuIsRefused() {
    assumeTrue(
        NativeLibrary.open(List.of("libcuda.so.1")).isEmpty(), "this machine has a CUDA driver");
    Run.of("-d raja-cuda").failed(2, "NVIDIA driver", "-d cpu");
  }

  @Test
  void aCollapsedStepSaysWhereAndWhatToTry() {
    Run.of("-p 0 -dim 2 -rs 0 -ok 3 -ot 2 -tf 50 -cfl 50 -s 1")
        .failed(1, "time step collapsed", "at t = ", "zone ", "inverted", "-cfl", "-iv");
  }

  @Test
  void doubtsAreReportedOnce() {
    String out =
        Run.of("-p 3 -dim 2 -nx 3 -ny 3 -Sx 7 -Sy 3.2 -rs 0 -ok 3 -ot 2 -cgm 2 -ms 3")
            .succeeded()
            .out();
    assertEquals(1, out.lines().filter(line -> line.contains("stopped at -cgm 2")).count(), out);
    assertEquals(1, out.lines().filter(line -> line.contains("below zero")).count(), out);
  }

  @Test
  void laghossLinesKeepTheirWordingInAnyLocale() {
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.GERMANY);
    try {
      String out =
          Run.of(
                  "-p 0 -dim 2 -rs 1 -ms -1 -tf 0.1 -f -mb -no-vis -nc -pool 2 -ftz 0 -o 2 -q 3 -d omp -c '1 1'")
              .succeeded()
              .out();
      for (String pattern :
          List.of(
              "Options used:",
              "   --refine-serial 1",
              "   --fom",
              "   --no-visualization",
              "Number of zones in the serial mesh: 16",
              "Zones min/max: 16 16",
              "Number of kinematic \\(position, velocity\\) dofs: 162",
              "Number of specific internal energy dofs: 64",
              "step +\\d+,\tt = 0\\.1000,\tdt = 0\\.\\d{6},\t\\|e\\| = 1\\.\\d{10}e\\+01, mem: \\d+/\\d+ MB, 0/0 MB",
              "CG \\(H1\\) rate \\(megadofs x cg_iterations / second\\): \\d+\\.\\d{10}",
              "Major kernels total time \\(seconds\\): \\d+\\.\\d{10}",
              "\\| Ranks \\| Zones \\| H1 dofs \\| L2 dofs \\| QP \\| N dofs \\| +FOM0 .* TT \\|",
              "\\| +1 \\| +16 \\| +162 \\| +64 \\| 16 \\| +644 \\|( +\\d+\\.\\d{3} \\|){9}",
              "Energy  diff: \\d\\.\\d\\de-\\d\\d",
              "L_1    error: \\d\\.\\d\\de-\\d\\d",
              "Maximum memory resident set size: \\d+/\\d+ MB, 0/0 MB")) {
        assertTrue(
            out.lines().anyMatch(line -> line.matches(pattern)), pattern + " is not in\n" + out);
      }
    } finally {
      Locale.setDefault(before);
    }
  }

  @Test
  void theLaterOfTwoFlagsWins() {
    Options options =
        SolveCommand.parser().parse(Run.split("-f -no-fom -niv -iv -rs 1 --refine-serial=3"));
    assertEquals(
        List.of(false, true, 3),
        List.of(
            options.get(Flags.FOM),
            options.get(Settings.IMPOSE_VISCOSITY),
            options.get(Settings.SERIAL_LEVELS)));
  }

  @Test
  void aRunThatEndsOnARejectionStillPrintsAStepLine() {
    List<String> lines =
        Run.of("-p 1 -dim 2 -rs 0 -cfl 40 -ms 0").succeeded().out().lines().toList();
    assertTrue(
        lines.get(lines.indexOf("Repeating step 1") + 1).startsWith("step     0,"),
        lines.toString());
  }

  @Test
  void theRecordHoldsTheFiguresOfMeritAndAUsersTextAsText(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("new/run.json");
    Run.of("-dim 2 -rs 1 -ms 3 -s 6 -k 'a\"b\\c' --json '" + file + "'").succeeded();
    JsonObject json = JsonParser.parseString(Files.readString(file)).getAsJsonObject();
    assertEquals("a\"b\\c", json.getAsJsonObject("options").get("outputfilename").getAsString());
    JsonObject figures = json.getAsJsonObject("figures_of_merit");
    assertEquals(4 * 6, figures.get("stages").getAsInt());
    assertEquals(
        1e-6 * 24 * (162 + 64),
        figures.get("fom2").getAsDouble() * json.getAsJsonObject("timings").get("t2").getAsDouble(),
        1e-15);
  }

  @Test
  void progressFollowsTheNearerOfTheTwoLimits() {
    Progress progress =
        new Progress(
            new Console(System.out, System.err, false, false),
            new HydroSettings.Stepping(1, 0.5, 0, 99));
    assertEquals(
        "25%, step 20, t = 0.1000, about 0:00:12 left",
        progress.describe(new Clock(20, 25, 0.1, 0.01), 4));
  }

  @ParameterizedTest
  @CsvSource({
    "-amr, adaptive",
    "-uvm, -d cuda",
    "--offline, reduced-order",
    "dslash --dagger, QUDA",
    "dslash --prec-sloppy half, QUDA"
  })
  void anotherProgramsFlagIsUnsupportedAndNotMisspelt(String line, String whose) {
    Run.of(line).failed(2, "is not supported", whose);
  }
}
