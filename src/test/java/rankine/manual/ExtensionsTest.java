package rankine.manual;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.bench.scaling.Point;
import rankine.cli.Run;
import rankine.device.expr.Expr;
import rankine.hydro.Solution;
import rankine.linalg.Machines;
import rankine.physics.PointVariable;
import rankine.support.Text;

/** The field and the boundary of docs/develop/extending.md, run through their case. */
class ExtensionsTest {
  private static final Path EXAMPLES = Path.of("examples/extensions");
  private static final String CASE = "--case examples/extensions/pulse.toml ";
  private static final String PEAK = "peak_pressure";

  private static final String PYTHON = "/usr/bin/python3";

  /** Prints the range of a point array in a VTU file, as VTK reads it. */
  private static final String RANGE =
      """
      import sys
      from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader
      reader = vtkXMLUnstructuredGridReader()
      reader.SetFileName(sys.argv[1])
      reader.Update()
      print(*reader.GetOutput().GetPointData().GetArray(sys.argv[2]).GetRange())
      """;

  /** The pulse's greatest pressure above the ambient one, which is 1. */
  private static final double AMPLITUDE = Math.pow(1.001, 1.4) - 1;

  @TempDir static Path classes;
  private static URLClassLoader loader;

  @TempDir Path folder;

  @BeforeAll
  static void compile() throws IOException {
    assertEquals(
        0,
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                null,
                null,
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                classes.toString(),
                EXAMPLES + "/PeakPressure.java",
                EXAMPLES + "/Absorbing.java"));
    Files.write(
        Files.createDirectories(classes.resolve("META-INF/services"))
            .resolve(PointVariable.class.getName()),
        Arrays.stream(Others.class.getClasses()).map(Class::getName).toList());
    loader = new URLClassLoader(new URL[] {classes.toUri().toURL(), EXAMPLES.toUri().toURL()});
  }

  @AfterAll
  static void close() throws IOException {
    loader.close();
  }

  /** Runs with the examples on the class path, and gives the output files that name. */
  private Run run(int ranks, String name, String flags) {
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      Path prefix = folder.resolve(name);
      return Run.onRanks(
          ranks,
          Text.format("%s --threads 1 -vs 100000 -k %s --history %s.csv", flags, prefix, prefix));
    } finally {
      thread.setContextClassLoader(usual);
    }
  }

  private double[] column(String file, String name) throws IOException {
    List<String> lines = Files.readAllLines(folder.resolve(file));
    int place = List.of(lines.getFirst().split(",", -1)).indexOf(name);
    return lines.stream()
        .skip(1)
        .mapToDouble(line -> Double.parseDouble(line.split(",", -1)[place]))
        .toArray();
  }

  private double keptKineticEnergy(String name) throws IOException {
    double[] energy = column(name + ".csv", "kinetic_energy");
    return energy[energy.length - 1] / energy[0];
  }

  private double[] printedPeak(String name, Run run) throws IOException {
    return Solution.values(folder.resolve(name + "_" + Solution.step(run) + "_" + PEAK));
  }

  private void assertPulseLeavesItsPeak(int ranks, String flags) throws IOException {
    Run run = run(ranks, "pulse", CASE + flags).succeeded();
    assertEquals(0, keptKineticEnergy("pulse"), 1e-5);
    // The boundary's work explains all the energy that has left.
    assertEquals(
        0, Double.parseDouble(run.out().replaceFirst("(?s).*Energy +diff: (\\S+).*", "$1")), 1e-11);

    double[] pressure = column("pulse_middle.csv", "pressure");
    double[] peak = column("pulse_middle.csv", PEAK);
    double greatest = 0;
    for (int step = 0; step < peak.length; step++) {
      greatest = Math.max(greatest, pressure[step]);
      assertEquals(greatest, peak[step], 0.02 * AMPLITUDE, "step " + step);
    }
    assertEquals(1 + AMPLITUDE, peak[peak.length - 1], 0.01 * AMPLITUDE);
    assertEquals(1, pressure[peak.length - 1], 0.01 * AMPLITUDE);
  }

  @ParameterizedTest
  @CsvSource({"1, ''", "3, -fa -s 7"})
  void thePulseLeavesAndTheGaugeKeepsItsPeak(int ranks, String flags) throws IOException {
    assertPulseLeavesItsPeak(ranks, flags);
  }

  @Tag("gpu")
  @Test
  void bothRunOnAGpu() throws IOException {
    Machines.assumeGpu();
    assertPulseLeavesItsPeak(1, "-d cuda");
  }

  /** A boundary of the impedance Z returns ((Z - Z0) / (Z + Z0))² of a sound wave's energy. */
  @Test
  void anotherImpedanceReflectsWhatAcousticsSays() throws IOException {
    run(1, "soft", CASE + "--set impedance=0.7").succeeded();
    assertEquals(1.0 / 9, keptKineticEnergy("soft"), 0.003);
  }

  /** At the checkpoint the pulse has passed half the tube, where only the field remembers it. */
  @Test
  void aRestartKeepsTheFieldAndTheWritersShowIt() throws IOException, InterruptedException {
    Run whole = run(1, "whole", CASE + "-tf 0.5 -print --paraview").succeeded();
    Path checkpoint = folder.resolve("run.ckpt");
    run(1, "first", CASE + "-tf 0.35 --checkpoint " + checkpoint).succeeded();
    String restart = "--restart " + checkpoint + " -tf 0.5 -print";
    double[] peak = printedPeak("whole", whole);
    assertArrayEquals(peak, printedPeak("same", run(1, "same", restart).succeeded()));
    assertArrayEquals(peak, printedPeak("two", run(2, "two", restart).succeeded()), 1e-9);
    // The crest has run from x = 0.3 to 0.8.
    assertEquals(
        0.5,
        Arrays.stream(peak).filter(value -> value > 1 + 0.98 * AMPLITUDE).count()
            / (double) peak.length,
        0.05);

    Path piece =
        folder.resolve(Text.format("whole_paraview/%06d/000000.vtu", Solution.step(whole)));
    assumeTrue(
        Files.exists(Path.of(PYTHON))
            && Run.process(Map.of(), List.of(PYTHON, "-c", "import vtkmodules")).status() == 0,
        "python3-vtk9 is not installed");
    List<String> range =
        Text.words(
            Run.process(Map.of(), List.of(PYTHON, "-c", RANGE, piece.toString(), PEAK))
                .succeeded()
                .out());
    assertEquals(1, Double.parseDouble(range.getFirst()), 0.02 * AMPLITUDE);
    assertEquals(1 + AMPLITUDE, Double.parseDouble(range.getLast()), 0.03 * AMPLITUDE);
  }

  @Test
  void aRemapIsRefusedByName() throws IOException {
    run(1, "remap", "--remap smooth --case " + walled(PEAK)).failed(2, PEAK);
  }

  @Test
  void theGuideQuotesTheExamples() throws IOException {
    String guide = Files.readString(Path.of("docs/develop/extending.md"));
    for (String name : List.of("PeakPressure.java", "Absorbing.java")) {
      String source = Files.readString(EXAMPLES.resolve(name));
      assertTrue(guide.contains(source.substring(source.indexOf("/**"))), name);
    }
  }

  /** More fields than a kernel could have arrays for, each with a value that is known exactly. */
  @ParameterizedTest
  @ValueSource(strings = {"", "-fa", "-m data/square01_tri.mesh"})
  void manyFieldsKeepTheirOwnValuesAcrossARestart(String flags) throws IOException {
    Path file = walled("peak_pressure\", \"age\", \"steps\", \"now\", \"one");
    Path checkpoint = folder.resolve("many.ckpt");
    run(1, "many", "--case " + file + " -tf 0.01 -cfl 0.1 --checkpoint " + checkpoint + " " + flags)
        .succeeded();
    Run run = run(2, "many", "--restart " + checkpoint + " -tf 0.1").succeeded();
    double[] time = column("many_middle.csv", "t");
    assertEquals(Solution.step(run) + 1, time.length);
    assertArrayEquals(time, column("many_middle.csv", "age"), 1e-13);
    assertArrayEquals(time, column("many_middle.csv", "now"), 1e-13);
    assertArrayEquals(
        IntStream.range(0, time.length).asDoubleStream().toArray(),
        column("many_middle.csv", "steps"),
        1e-10);
    assertEquals(1, column("many_middle.csv", "one")[time.length - 1], 1e-13);
  }

  @Test
  void aFieldCannotTakeTheNameOfABuiltInOne() throws IOException {
    run(1, "clash", "--case " + walled("rho")).failed(2, "Rho", "no built-in output");
  }

  /** The example's case with walls all round, and with these fields. */
  private Path walled(String fields) throws IOException {
    String text =
        Files.readString(EXAMPLES.resolve("pulse.toml"))
            .replaceFirst("(?s)\\[\\[boundary]]\\nattribute.*?\\n\\n", "")
            .replace(PEAK, fields);
    return Files.writeString(folder.resolve("walled.toml"), text);
  }

  /** Further fields, which only this test lists as services. */
  public static final class Others {
    private Others() {}

    private abstract static class Named implements PointVariable {
      @Override
      public String name() {
        return getClass().getSimpleName().toLowerCase(Locale.ROOT);
      }
    }

    public static final class Age extends Named {
      @Override
      public Expr update(Expr before, Point point) {
        return before.plus(point.elapsed());
      }
    }

    public static final class Steps extends Named {
      @Override
      public Expr update(Expr before, Point point) {
        return before.plus(Expr.ifLess(Expr.ZERO, point.elapsed(), Expr.ONE, Expr.ZERO));
      }
    }

    public static final class Now extends Named {
      @Override
      public Expr update(Expr before, Point point) {
        return point.time();
      }
    }

    public static class One extends Named {
      @Override
      public Expr update(Expr before, Point point) {
        return Expr.ONE;
      }
    }

    public static final class Rho extends One {}
  }
}
