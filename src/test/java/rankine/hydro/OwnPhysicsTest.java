package rankine.hydro;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.comm.SingleProcess;
import rankine.linalg.DocExamples;
import rankine.physics.EquationOfState;
import rankine.physics.Material;
import rankine.physics.Problem;
import rankine.physics.TaitLiquid;
import rankine.physics.ZoneLaws;
import rankine.physics.eos.StiffenedGas;
import rankine.support.BadInputException;

/** Problems and equations of state that a user writes. */
class OwnPhysicsTest {
  private static final EquationOfState STIFFENED = new StiffenedGas();
  private static final String BOX =
      "[mesh]\nbox = { low = [0, 0], high = [1, 1], zones = [7, 1] }\n[[boundary]]\ntype = 'slip'\n";

  @TempDir Path folder;

  /** A wave of pressure, with the laws that it lists and perhaps a material. */
  private record Wave(EquationOfState law, Optional<Material> own) implements Problem {
    @Override
    public String name() {
      return "wave";
    }

    @Override
    public ZoneLaws laws() {
      return new ZoneLaws(List.of(law));
    }

    @Override
    public Material material(double[] x) {
      return own.orElseGet(() -> Problem.super.material(x));
    }

    @Override
    public double gamma(double[] x) {
      return 3;
    }

    @Override
    public double density(double[] x) {
      return 2;
    }

    @Override
    public double pressure(double[] x) {
      return 2 + Math.cos(Math.PI * x[0]);
    }
  }

  private static double[] run(Problem model) {
    return Cases.with(
        Simulation.builder(model).box(7, 1).refine(0).finalTime(0.1).cgTolerance(1e-14),
        Cases::finish);
  }

  private static void assertRefused(Problem model, String cause) {
    String message = assertThrows(BadInputException.class, () -> run(model)).getMessage();
    assertTrue(message.contains(cause), message);
  }

  @Test
  void aProblemRunsWithItsOwnLaw() {
    String text =
        BOX
            + """
        [run]
        final_time = 0.1
            viscosity = 'standard'
            cg_tolerance = 1e-14
            [material.water]
        eos = 'stiffened_gas'
        gamma = 3
        p_inf = 5
        [[region]]
        material = 'water'
        density = 2
        pressure = '2 + cos(pi * x)'
        """;
    double[] asCase = Cases.with(Cases.load(folder, text), Cases::finish);
    double[] found = run(new Wave(STIFFENED, Optional.of(new Material(STIFFENED, 3, 5))));
    assertEquals(asCase[0], found[0]);
    assertEquals(asCase[2], found[2], 1e-10);
  }

  @Test
  void aLawIsNeverSilentlyReplaced() {
    assertRefused(new Wave(STIFFENED, Optional.empty()), "needs the constants [gamma, p_inf]");
    assertRefused(
        new Wave(EquationOfState.IDEAL_GAS, Optional.of(new Material(STIFFENED, 3, 5))),
        "stiffened_gas, which laws() does not list");
  }

  /** Its speed of sound is √(n b / ρ0) = 2, so in half a unit of time the wave turns over. */
  @Tag("gpu")
  @ParameterizedTest
  @ValueSource(strings = {"cpu", "cuda"})
  void aLawOnTheClassPathRunsInTheKernels(String device) {
    String text =
        BOX
            + """
        [run]
        final_time = 0.5
        viscosity = 'none'
        [material.water]
        eos = 'tait'
        rho0 = 3.5
        b = 2
        n = 7
        [[region]]
        material = 'water'
        density = 3.5
        specific_energy = 0
        velocity = ['1e-6 * sin(pi * x)', 0]
        """;
    Cases.with(
        device,
        new SingleProcess(),
        Cases.load(folder, text),
        simulation -> {
          simulation.run();
          assertEquals(
              -1e-6, Arrays.stream(simulation.fields().velocity()[0]).min().orElseThrow(), 1e-9);
          // The step, cfl h / (k c) and repeated once, shows the speed of sound that was derived
          // from the pressure.
          assertEquals(28 / 0.85, (double) simulation.clock().step(), 1.5);
          return simulation;
        });
  }

  @Test
  void theLawIsTheOneInTheDocs() throws IOException {
    DocExamples.assertQuoted("docs/develop/extending.md", TaitLiquid.class);
  }
}
