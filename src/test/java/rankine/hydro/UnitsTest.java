package rankine.hydro;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.comm.SingleProcess;
import rankine.support.RunFailedException;

/** A case gives the same answer in any units. In its text, 2{L} is a length of 2, and so on. */
class UnitsTest {
  private static final String GAS = "[material.gas]\neos = 'ideal_gas'\ngamma = 1.4\n";
  private static final String SQUARE =
      "[mesh]\nbox = { low = [0, 0], high = [1{L}, 1{L}], zones = [3, 3] }\n";
  private static final String RUN = "[run]\ncg_tolerance = 1e-14\nfinal_time = ";
  private static final String FILL = GAS + "[[region]]\nmaterial = 'gas'\ndensity = 1{D}\n";
  private static final String SLIP = "[[boundary]]\ntype = 'slip'\n";

  private static final Map<String, String> CASES =
      Map.of(
          "blast",
          SQUARE
              + RUN
              + "0.2{T}\n"
              + FILL
              + "pressure = 0.01{P}\n"
              + SLIP
              + "[[blast]]\nposition = [0.5{L}, 0]\nenergy = 0.25{E}\n",
          "centres on the surfaces of regions",
          SQUARE
              + RUN
              + "0.1{T}\n"
              + FILL
              + "pressure = 1{P}\n"
              + """
              [[region]]
              half_space = { point = [0.5{L}, 0], toward = [1, 0] }
              material = 'gas'
              density = 0.5{D}
              pressure = 0.3{P}
              velocity = [0.2{V}, 0]
              [[region]]
              box = { low = [0.5{L}, 0.5{L}], high = [1{L}, 1{L}] }
              material = 'water'
              density = 2{D}
              specific_energy = 1{e}
              [material.water]
              eos = 'stiffened_gas'
              gamma = 3
              p_inf = 1{P}
              """
              + SLIP,
          "cold gas under a pressure",
          SQUARE
              + RUN
              + "0.1{T}\n"
              + FILL
              + "pressure = 0\n"
              + SLIP
              + "[[boundary]]\nattribute = 'x_high'\ntype = 'pressure'\npressure = 1{P}\n",
          "cold gas that falls",
          "gravity = [0, -1{A}]\n"
              + SQUARE
              + RUN
              + "0.3{T}\n"
              + FILL
              + "pressure = 0\n"
              + SLIP
              + "[[boundary]]\nattribute = 'y_high'\ntype = 'free'\n",
          "a piston between curved walls",
          SQUARE
              + "transform = ['x', 'y + 0.2 * x * x / 1[L]']\n"
              + RUN
              + "0.1{T}\nscheme = 'rk2avg'\ncfl = 0.25\n"
              + FILL
              + "pressure = 1{P}\n"
              + SLIP
              + "[[boundary]]\nattribute = 'x_low'\ntype = 'piston'\nvelocity = [0.5{V}, 0]\n",
          "a tube",
          "[mesh]\nbox = { low = [-1{L}], high = [1{L}], zones = [8] }\n"
              + RUN
              + "0.2{T}\n"
              + FILL
              + "pressure = '1[P] * (2 + sin(3 * x / 1[L]))'\n"
              + SLIP,
          "a cube",
          "[mesh]\nbox = { low = [0, 0, 0], high = [1{L}, 1.1{L}, 1.3{L}], zones = [2, 2, 1] }\n"
              + RUN
              + "0.1{T}\nviscosity = 'vorticity_limited'\n"
              + FILL
              + "pressure = 0.1{P}\n"
              + SLIP
              + "[[blast]]\nposition = [0, 0, 0]\nenergy = 0.25{E}\n",
          "crush",
          "[mesh]\nbox = { low = [0], high = [1{L}], zones = [1] }\n[run]\nkinematic_order = 1\nthermo_order = 0\nviscosity = 'none'\nfinal_time = 2{T}\n"
              + FILL
              + "pressure = 0.001{P}\n"
              + SLIP
              + "[[boundary]]\nattribute = 'x_low'\ntype = 'piston'\nvelocity = [1{V}]\n");

  @TempDir Path folder;

  private record Units(double length, double time, double mass, int dimension) {
    double of(String symbol) {
      double speed = length / time;
      double density = mass / Math.pow(length, dimension);
      return switch (symbol) {
        case "L" -> length;
        case "T" -> time;
        case "V" -> speed;
        case "A" -> speed / time;
        case "D" -> density;
        case "e" -> speed * speed;
        case "P" -> density * speed * speed;
        default -> mass * speed * speed;
      };
    }

    /** Within a formula, the symbol stands in square brackets. */
    String applied(String text) {
      return Pattern.compile("([\\d.]+)[{\\[](\\w)[}\\]]")
          .matcher(text)
          .replaceAll(
              found -> Double.toString(Double.parseDouble(found.group(1)) * of(found.group(2))));
    }
  }

  /** The steps; then |e|, the total energy, the work and the top speed, in the units. */
  private double[] run(String device, String name, Units units, boolean full) {
    SimulationBuilder builder = Cases.load(folder, units.applied(CASES.get(name)));
    return Cases.with(
        device,
        new SingleProcess(),
        builder.fullAssembly(full),
        simulation -> {
          double[] end = Cases.finish(simulation);
          double speed =
              Arrays.stream(simulation.fields().velocity()[0]).map(Math::abs).max().orElseThrow();
          return new double[] {
            end[0],
            end[2] / units.of("e"),
            end[3] / units.of("E"),
            simulation.work().total() / units.of("E"),
            speed / units.of("V")
          };
        });
  }

  @Tag("gpu")
  @ParameterizedTest(name = "{1} on {0}")
  @CsvSource({
    "cpu1, blast, 2, false",
    "cpu1, blast, 2, true",
    "cpu1, centres on the surfaces of regions, 2, false",
    "cpu1, cold gas under a pressure, 2, false",
    "cpu1, cold gas that falls, 2, false",
    "cpu1, a piston between curved walls, 2, false",
    "cpu1, a tube, 1, true",
    "cpu1, a cube, 3, false",
    "cuda, blast, 2, false",
    "cuda, blast, 2, true",
    "cuda, a cube, 3, false"
  })
  void theAnswerDoesNotDependOnTheUnits(String device, String name, int dimension, boolean full) {
    SplittableRandom random = new SplittableRandom(name.hashCode());
    double[] expected = run(device, name, new Units(1, 1, 1, dimension), full);
    assertTrue(expected[0] > 2, "the run is too short to tell");
    for (int trial = 0; trial < 12; trial++) {
      // The eight extremes come first.
      double[] scales = new double[3];
      for (int k = 0; k < 3; k++) {
        scales[k] =
            Math.pow(10, trial < 8 ? 20 - 40 * (trial >> k & 1) : random.nextDouble(-20, 20));
      }
      Units units = new Units(scales[0], scales[1], scales[2], dimension);
      double[] found = run(device, name, units, full);
      // In cold gas that moves as one, round-off is all that the viscosity's indicator sees.
      double share = name.equals("cold gas that falls") ? 1e-4 : 1e-6;
      for (int k = 0; k < expected.length; k++) {
        assertEquals(
            expected[k], found[k], share * Math.abs(expected[k]) + 1e-12, units + ", result " + k);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-20, 1, 1e13})
  void aCollapseComesAtTheSameTime(double time) {
    SimulationBuilder builder =
        Cases.load(folder, new Units(1, time, 1, 1).applied(CASES.get("crush")));
    Clock end =
        Cases.with(
            builder.maxSteps(5000),
            simulation -> {
              String message = assertThrows(RunFailedException.class, simulation::run).getMessage();
              assertTrue(message.contains("collapsed") && simulation.hasCollapsed(), message);
              return simulation.clock();
            });
    assertEquals(1, end.time() / time, 1e-6);
  }
}
