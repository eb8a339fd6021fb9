package rankine.hydro;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.comm.SingleProcess;
import rankine.linalg.Machines;
import rankine.physics.Sedov;

/** What can be read after {@link Simulation#close}. */
class ClosedSimulationTest {
  private static SimulationBuilder blast() {
    return Simulation.builder(new Sedov(1))
        .box(2, 2)
        .refine(1)
        .maxSteps(3)
        .notices(Machines.SILENT);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onACpuAllResultsStay(boolean fullAssembly) {
    Simulation open = blast().fullAssembly(fullAssembly).build();
    double[] results = Cases.finish(open);
    double[] density = open.density();
    open.close();
    assertEquals(results[2], open.energyNorm());
    assertEquals(results[3], open.totalEnergy());
    assertArrayEquals(density, open.density());
    assertEquals(open.spaces().rows(), open.state().position().read()[0].length);
    assertThrows(IllegalStateException.class, open::step);
  }

  @Tag("gpu")
  @Test
  void onAGpuWhatIsOnTheHostStays() {
    Simulation closed =
        Cases.with(
            "cuda",
            new SingleProcess(),
            blast(),
            simulation -> {
              simulation.run();
              return simulation;
            });
    assertEquals(Cases.with(blast(), Cases::finish)[2], closed.energyNorm(), 1e-6);
    assertEquals(closed.spaces().zoneCount(), closed.materials().size());
    assertEquals(Work.NONE, closed.work());
    assertThrows(IllegalStateException.class, closed::density);
  }
}
