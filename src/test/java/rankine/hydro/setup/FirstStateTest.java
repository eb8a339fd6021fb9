package rankine.hydro.setup;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.hydro.Cases;
import rankine.hydro.Simulation;
import rankine.hydro.SimulationBuilder;

/** A case's first state is the one that its formulas ask for, also inside zones. */
class FirstStateTest {
  @TempDir Path folder;

  private static final String WATER = "eos = 'stiffened_gas', gamma = 4.4, p_inf = 6000";
  private static final String AIR = "eos = 'ideal_gas', gamma = 1.4";

  private SimulationBuilder box(int dimension, String law, String state) {
    return Cases.load(
        folder,
        """
        mesh.box = { low = [%s], high = [%s], zones = [%s] }
        run.final_time = 1
        material.it = { %s }
        region = [{ material = 'it', %s }]
        boundary = [{ type = 'free' }]
        """
            .formatted(
                "0, ".repeat(dimension),
                "1, ".repeat(dimension),
                "3, ".repeat(dimension),
                law,
                state));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      1 | 1 + 999 * (x < 0.41)
      2 | 1 + 999 * (x^2 + y^2 < 0.3)
      3 | 1 + 9 * (x + y + z < 1.1)
      1 | 1 + 0.5 * sin(5 * x)
      2 | 1 + 50 * exp(-((x - 0.47) / 0.01)^2)
      """)
  void aUniformPressureStaysUniform(int dimension, String density) {
    for (String law : List.of(AIR, WATER)) {
      double[][] pressure =
          Cases.with(
              box(dimension, law, "pressure = 2, density = '" + density + "'"),
              run -> run.fields().pressure());
      Arrays.stream(pressure)
          .flatMapToDouble(Arrays::stream)
          .forEach(found -> assertEquals(2, found, 2e-6, law));
    }
  }

  /** A layer of a tenth of a zone holds nearly all the energy, wherever it lies. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aThinLayerHasItsEnergy(int dimension) {
    SplittableRandom random = new SplittableRandom(dimension);
    for (int trial = 0; trial < 4; trial++) {
      String layer = "(abs(x - " + random.nextDouble(0.1, 0.9) + ") < 1 / 60)";
      String moving = "velocity = ['30 * " + layer + "'" + ", 0".repeat(dimension - 1) + "]";
      assertEquals(
          1,
          energy(dimension, "density = 1, specific_energy = '1e-3 + 30 * " + layer + "'"),
          0.01,
          layer);
      assertEquals(
          1,
          energy(dimension, "density = '1e-3 + 30 * " + layer + "', specific_energy = 1"),
          0.01,
          layer);
      // A layer that covers a face sets nodes that two zones share.
      assertEquals(
          15, energy(dimension, "density = 1, specific_energy = 1e-3, " + moving), 0.75, layer);
    }
  }

  private double energy(int dimension, String state) {
    return Cases.with(box(dimension, AIR, state), Simulation::totalEnergy);
  }

  @Test
  void aLawHasASpeedOfSoundWhereItsRootBegins() {
    String law = "eos = 'formula', pressure = '0.4 * rho * e + sqrt(max(rho - 1, 0))^3'";
    assertEquals(firstStep(AIR), firstStep(law), 1e-6 * firstStep(AIR));
  }

  private double firstStep(String law) {
    return Cases.with(
        box(1, law, "density = 1, pressure = 1"),
        run -> {
          run.step();
          return run.clock().time();
        });
  }
}
