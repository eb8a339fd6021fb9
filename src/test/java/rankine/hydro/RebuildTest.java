package rankine.hydro;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rankine.comm.shared.ThreadWorld;
import rankine.linalg.Machines;
import rankine.support.BadInputException;

/** A discretisation that is built again on moved nodes is that of a run that starts on them. */
class RebuildTest {
  /** The viscosity is off, as its lengths belong to the first mesh. Two walls are slanted. */
  private static final String CASE =
      """
      gravity = [0.3, -1]
      [mesh]
      box = { low = [0, 0], high = [1, 1], zones = [4, 3] }
      transform = ['X', 'y + 0.25 * (X)']
      [run]
      final_time = 0.08
      viscosity = 'none'
      cg_tolerance = 1e-14
      [material.gas]
      eos = 'ideal_gas'
      gamma = 1.4
      [[region]]
      material = 'gas'
      density = 'DENSITY'
      specific_energy = 5
      [[boundary]]
      type = 'slip'
      [[boundary]]
      attribute = 'x_low'
      type = 'piston'
      velocity = [0.2, 0.05]
      [[boundary]]
      attribute = 'x_high'
      type = 'pressure'
      pressure = 2
      """;

  @TempDir Path folder;

  private SimulationBuilder builder(String x, String density) {
    return Cases.load(folder, CASE.replace("X", x).replace("DENSITY", density));
  }

  private static double[] result(Simulation simulation) {
    double[] end = Cases.finish(simulation);
    return new double[] {
      end[0], end[2], end[3], simulation.work().boundaries(), simulation.work().gravity()
    };
  }

  @Tag("gpu")
  @ParameterizedTest(name = "{0}, {1} ranks, full assembly {2}, solver {3}")
  @CsvSource({
    "cpu1, 1, false, DEFAULT",
    "cpu1, 1, false, FAST",
    "cpu1, 3, false, DEFAULT",
    "cpu1, 2, true, DEFAULT",
    "cuda, 1, false, DEFAULT",
    "cuda, 1, true, DEFAULT"
  })
  void aRebuiltRunIsAFreshOne(String device, int ranks, boolean full, HydroSettings.Solver solver) {
    if (device.equals("cuda")) {
      Machines.assumeGpu();
    }
    Function<Simulation, double[]> moved =
        simulation -> {
          simulation.warmUp(1);
          double[][] x = simulation.fields().position();
          for (int node = 0; node < x[0].length; node++) {
            double shift = 0.1 * Math.sin(Math.PI * x[0][node]);
            x[0][node] += shift;
            x[1][node] += 0.25 * shift;
          }
          simulation.fields().setPosition(x);
          simulation.rebuild(at -> 1 + at[0] * at[1]);
          return result(simulation);
        };
    SimulationBuilder fresh =
        builder("x + 0.1 * sin(pi * x)", "1 + x * y").fullAssembly(full).solver(solver);
    SimulationBuilder even = builder("x", "3").fullAssembly(full).solver(solver);
    assertArrayEquals(
        Cases.with(fresh, RebuildTest::result),
        ThreadWorld.run(ranks, comm -> Cases.with(device, comm, even, moved)).getFirst(),
        1e-10);
  }

  @Test
  void aRunGoesOnAcrossARebuildAndARefusal() {
    Cases.with(
        builder("x", "1").scheme(Scheme.RK2_AVERAGE),
        simulation -> {
          simulation.step();
          Work before = simulation.work();
          double energy = simulation.totalEnergy();
          assertThrows(BadInputException.class, () -> simulation.rebuild(x -> x[0] - 0.5));
          assertEquals(energy, simulation.totalEnergy());
          simulation.rebuild(_ -> 2);
          assertEquals(before, simulation.work());
          Arrays.stream(simulation.fields().density())
              .flatMapToDouble(Arrays::stream)
              .forEach(density -> assertEquals(2, density, 1e-12));
          // The energy closes only if the stress, the masses and the solvers agree with each other.
          double start = simulation.totalEnergy();
          simulation.run();
          assertEquals(
              simulation.work().total() - before.total(), simulation.totalEnergy() - start, 1e-12);
          return simulation;
        });
  }
}
