package rankine.cli.scale;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.bench.scaling.Measurement;
import rankine.bench.scaling.SavedRuns;
import rankine.cli.Run;
import rankine.hydro.Solution;

public class ReportCommandTest {
  @TempDir Path folder;

  private static String log(String extra, int ranks, long zones, double fom) {
    return """
        Options used:
           --problem 1
           --order-kinematic 2
           --order-thermo 1
        %s   --device cpu
        | Ranks | Zones | H1 dofs | L2 dofs | QP | N dofs | FOM0 | FOM1 | T1 | FOM2 | T2 | FOM3 | T3 | FOM | TT |
        |  %s|  %s| 9| 8| 64| 99| 0.5| 1.5| 2.5| 3.5| 4.5| 5.5| 6.5| %s| 13.5|
        """
        .formatted(extra, ranks, zones, fom);
  }

  private Run report(String... texts) throws IOException {
    StringBuilder line = new StringBuilder("report --out '" + folder + "'");
    for (int i = 0; i < texts.length; i++) {
      line.append(" '").append(Files.writeString(folder.resolve("run " + i), texts[i])).append("'");
    }
    return Run.of(line.toString());
  }

  public static List<Double> column(Path folder, String name) throws IOException {
    JsonObject record =
        JsonParser.parseString(Files.readString(folder.resolve("results.json"))).getAsJsonObject();
    return record.getAsJsonArray("rows").asList().stream()
        .map(row -> row.getAsJsonObject().get(name))
        .map(value -> value == null ? Double.NaN : value.getAsDouble())
        .toList();
  }

  @Test
  void repeatsGiveTheirMedianAndTheFewestRanksTheBase() throws IOException {
    Run run =
        report(log("", 8, 512, 30), log("", 2, 512, 10) + log("", 2, 512, 14) + log("", 2, 512, 9))
            .succeeded();
    assertTrue(run.out().contains("Strong scaling"), run.out());
    assertEquals(List.of(10.0, 30.0), column(folder, "FOM"));
    assertEquals(List.of(50.0, 0.0), column(folder, "Spread %"));
    assertEquals(List.of(1.0, 3.0), column(folder, "Speed-up"));
    assertEquals(List.of(100.0, 75.0), column(folder, "Efficiency %"));
    assertEquals(run.out(), report(Files.readString(folder.resolve("results.json"))).out());
  }

  @Test
  void aFigureThatIsNoNumberLeavesTheRecordValidJson() throws IOException {
    Run run = report(log("", 1, 64, 10).replace("| 0.5|", "| NaN|")).succeeded();
    String record = Files.readString(folder.resolve("results.json"));
    assertTrue(record.contains("\"FOM0\": null"), record);
    assertEquals(run.out(), report(record).out());
  }

  @Test
  void sizesThatGrowWithTheRanksAreAWeakStudy() throws IOException {
    assertTrue(report(log("", 1, 64, 10), log("", 4, 256, 20)).out().contains("Weak scaling"));
    assertEquals(List.of(100.0, 50.0), column(folder, "Efficiency %"));
  }

  @Test
  void onlyTheSameWorkOnAsManyCoresIsComparedWithLaghos() throws IOException {
    String own = "   --solver default\n";
    report(
            log("", 2, 64, 10),
            log(own, 2, 64, 25),
            log(own, 2, 512, 25),
            log("   --solver fast\n", 2, 64, 50),
            log(own, 2, 64, 70) + "In use: 2 ranks on 1 host, 8 threads in all, 0 GPUs\n")
        .succeeded();
    assertEquals(
        List.of(Double.NaN, 2.5, Double.NaN, Double.NaN, Double.NaN), column(folder, "x Laghos"));
  }

  @Test
  void aSweepOfSizesIsPlottedAgainstTheSizeAndTextStaysText() throws Exception {
    String odd = "   --device <a&\",b>\n";
    report(log(odd, 1, 64, 10), log(odd, 1, 512, 20)).succeeded();
    String plot =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(folder.resolve("results.svg").toFile())
            .getDocumentElement()
            .getTextContent();
    assertTrue(plot.contains("Saturation") && plot.contains("<a&\",b>"), plot);
    assertTrue(
        Files.readString(folder.resolve("results.csv"))
            .contains("\"Laghos <a&\"\",b> p1 Q2Q1 qp64\",1,64,"));
  }

  @Test
  void aNameStaysTextInASpreadsheetAndInMarkdown() throws IOException {
    report(
            """
            {"runs": [{"program": "=1+1", "setting": "a|b\\n*c* d_e", "ranks": 1, "threads": 1, "size": 1,
                       "figures": {"FOM": 2}}]}""")
        .succeeded();
    assertTrue(
        Files.readString(folder.resolve("results.csv")).contains("\n\"'=1+1 a|b\n*c* d_e\",1,"));
    assertTrue(
        Files.readString(folder.resolve("results.md")).contains("| =1+1 a\\|b \\*c\\* d_e |"));
    Run.of("report --out '" + folder + "' '" + folder.resolve("results.json") + "'")
        .failed(2, "the same file");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--ode-solver 2",
        "--cg-tol 0",
        "--max-steps 5",
        "--mesh a.mesh",
        "--xwidth 2",
        "--xelems 8\n   --yelems 1\n   --zelems 1",
        "--impose-viscosity"
      })
  void otherWorkIsNoRepeat(String option) throws IOException {
    String usual = "   --cg-tol 1e-08\n   --t-final .60\n";
    report(log("", 1, 512, 10), log(usual, 1, 512, 10), log("   " + option + "\n", 1, 512, 20))
        .succeeded();
    assertEquals(List.of(2.0, 1.0), column(folder, "Runs"));
  }

  @Test
  void anEditedCaseOrAnotherShapeIsNoRepeat() throws IOException {
    Path toml = Files.copy(Path.of("meshes/noh.toml"), folder.resolve("own.toml"));
    String line = "--case " + toml + " -rs 0 -ms 1" + Solution.QUICK;
    String first = Run.of(line).succeeded().out();
    Files.writeString(toml, Files.readString(toml).replace("5/3", "7/5"));
    report(
            first,
            first,
            Run.of(line).out(),
            Run.of("gemm -m 80 -n 40 -k 20").out(),
            Run.of("gemm -m 40 -n 40 -k 40").out())
        .succeeded();
    assertEquals(List.of(2.0, 1.0, 1.0, 1.0), column(folder, "Runs"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-dim 2 -epm 24",
        "-m data/cube01_hex.mesh -rs 0 -rp 1 -ok 3 -ot 2",
        "-dim 1 -p 2"
      })
  void laghossLogNeedsNoTableAndNoFom0(String flags) throws IOException {
    String whole =
        Run.onRanks(2, flags + " -ms 1 -f --format laghos" + Solution.QUICK).succeeded().out();
    Path file = folder.resolve("run.log");
    Measurement expected = SavedRuns.read(Files.writeString(file, whole)).getFirst();
    for (String cut :
        List.of(
            whole.replaceAll("(?m)^\\|.*\n", ""),
            whole.replaceAll("(?m)^((\\|[^|]*){6})\\|[^|]*", "$1"))) {
      Measurement run =
          SavedRuns.read(Files.writeString(file, cut.replace("\n", "\r\n"))).getFirst();
      assertEquals(
          new Measurement("Laghos", expected.setting(), 2, 1, expected.size(), run.figures()), run);
      assertEquals(expected.figures().keySet(), run.figures().keySet());
      assertEquals(expected.figures().get("FOM"), run.figures().get("FOM"), 1e-3);
    }
  }

  @Test
  void theTimeLoopIsSharedOutByTheMeanTimers() throws IOException {
    report(
            log("", 2, 64, 10)
                + "CG (L2) total time: 2.0\nSet-up took 1.00 s and the time loop 20.00 s.\n"
                + "Seconds over the ranks, min/mean/max: T1 1.5/2.0/2.5, T2 3.5/4.0/4.5, T3 3.5/5.0/6.5, TT 1/1/1, L2 0/1.0/2\n")
        .succeeded();
    assertArrayEquals(
        new double[] {2, 64, 10, 20, 25, 5, 40, 30},
        Arrays.stream(Files.readAllLines(folder.resolve("time.csv")).get(1).split(",", -1))
            .skip(1)
            .mapToDouble(Double::parseDouble)
            .toArray(),
        1e-12);
    assertTrue(Files.readString(folder.resolve("time.svg")).contains("Velocity solve"));
    assertTrue(Files.readString(folder.resolve("efficiency.svg")).contains("p1 Q2Q1 qp64"));
  }

  @Test
  void aBadFileIsNamedAndKeepsTheOthers() throws IOException {
    for (String bad :
        List.of(
            "",
            "{\"program\": \"rank",
            "{\"program\": [], \"runs\": [3]}",
            "Options used:\n",
            log("", 0, 1, 1),
            log("", 1, 1, Double.NaN))) {
      report(bad).failed(2, "run 0", "no finished run");
    }
    report("", log("", 1, 64, 10)).failed(1, "1 file");
    assertEquals(List.of(10.0), column(folder, "FOM"));
    Run.of("report").failed(2, "needs files");
    Run.of("report no-such.log").failed(2, "cannot read");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-dim 2 -rs 2 -ms 2 -f --simd-lanes 1",
        "-m data/square01_tri.mesh -rs 1 -ms 2 -cgt 1e-9 -c '2 1' -iv --simd-lanes 1",
        "--case meshes/noh.toml -rs 0 -ms 2 --simd-lanes 1",
        "gemm -m 200 -n 100 -k 300 -r 1 --block-cyclic 32 --transpose NT --beta 1",
        "spmv --size 20000 --stencil 7pt --repetitions 3",
        "dslash --xdim 4 --ydim 4 --zdim 4 --tdim 4 --niter 2 --warmup 0",
        "gemm -m 200 -n 100 -k 300 -r 1"
      })
  void aLogAndARecordOfOneRunAgree(String line) throws IOException {
    Path record = folder.resolve("run.json");
    Run run = Run.onRanks(2, line + " --threads 1 --json '" + record + "'").succeeded();
    Measurement exact = SavedRuns.read(record).getFirst();
    Measurement printed =
        SavedRuns.read(Files.writeString(folder.resolve("run.log"), run.out())).getFirst();
    assertEquals(
        new Measurement(exact.program(), exact.setting(), 2, 1, exact.size(), printed.figures()),
        printed);
    printed
        .figures()
        .forEach(
            (name, value) ->
                assertEquals(exact.figures().get(name), value, 0.006 + 0.05 * value, name));
    assertTrue(exact.figures().get("Comm %") > 0, exact.toString());
  }
}
