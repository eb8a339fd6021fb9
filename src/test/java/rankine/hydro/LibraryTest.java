package rankine.hydro;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.comm.SingleProcess;
import rankine.comm.shared.ThreadWorld;
import rankine.device.DoubleArray;
import rankine.linalg.DocExamples;
import rankine.linalg.Machines;
import rankine.physics.Problems;
import rankine.physics.Sedov;
import rankine.support.BadInputException;
import rankine.support.RunFailedException;

/** The solver as a program drives it. */
class LibraryTest {
  @TempDir Path folder;

  // example begins
  /** Runs a blast, and takes a tenth of the internal energy away after each of 20 steps. */
  static double cooledBlast() {
    try (Simulation blast = Simulation.builder(new Sedov(1)).box(2, 2).refine(1).build()) {
      while (blast.clock().step() < 20 && blast.step()) {
        double[][] energy = blast.fields().energy();
        for (double[] zone : energy) {
          Arrays.setAll(zone, k -> 0.9 * zone[k]);
        }
        blast.fields().setEnergy(energy);
      }
      return blast.internalEnergy();
    }
  }

  // example ends

  private static SimulationBuilder sedov() {
    return Simulation.builder(new Sedov(1)).box(2, 2).refine(1).finalTime(0.1);
  }

  private static void assertRefused(String cause, Executable call) {
    String message = assertThrows(BadInputException.class, call).getMessage();
    assertTrue(message.contains(cause), message);
  }

  @Test
  void theExampleCoolsAndIsTheOneInTheDocs() throws IOException {
    double left = cooledBlast() / (0.25 * Math.pow(0.9, 20));
    assertTrue(left > 0.5 && left < 1, "the rest has become motion: " + left);
    DocExamples.assertQuoted("docs/guide/library.md", LibraryTest.class);
  }

  @Test
  void stepsAndLooksGiveTheBitsOfARun() {
    Function<Simulation, double[]> stepped =
        simulation -> {
          while (simulation.step()) {
            simulation.fields().setVelocity(simulation.fields().velocity());
            simulation.fields().setEnergy(simulation.fields().energy());
          }
          assertTrue(
              simulation.clock().attempts() > simulation.clock().step(), "no step was repeated");
          assertFalse(simulation.step());
          return Cases.finish(simulation);
        };
    SimulationBuilder hasty = sedov().cfl(1).finalTime(0.4);
    assertArrayEquals(Cases.with(hasty, Cases::finish), Cases.with(hasty, stepped));
  }

  /** A run that is resumed from the changed state has no stress from before. */
  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({"cpu1, false", "cpu1, true", "cuda, false"})
  void anObserverMayChangeTheState(String device, boolean full) {
    Consumer<Simulation> cool =
        self -> self.state().energy().combine(self.state().energy(), -0.5, self.state().energy());
    Function<Consumer<Simulation>, double[]> afterStep3 =
        change ->
            Cases.with(
                device,
                new SingleProcess(),
                sedov().fullAssembly(full),
                simulation -> {
                  simulation.run(
                      (self, accepted, _) -> {
                        if (accepted && self.clock().step() == 3) {
                          change.accept(self);
                        }
                      });
                  return Cases.finish(simulation);
                });
    assertArrayEquals(
        afterStep3.apply(cool.andThen(self -> self.resume(self.clock()))),
        afterStep3.apply(cool),
        1e-9);
  }

  @Test
  void aHotterStateShortensTheNextStepAtOnce() {
    Cases.with(
        sedov(),
        simulation -> {
          simulation.step();
          Clock before = simulation.clock();
          simulation.fields().setEnergy(Cases.times(1e8, simulation.fields().energy()));
          simulation.step();
          assertTrue(simulation.clock().dt() < 1e-3 * before.dt());
          assertTrue(simulation.clock().attempts() < before.attempts() + 25);
          return simulation;
        });
  }

  @Test
  void fieldsAreTheProblemsOnAnyRanks() {
    var vortex = Problems.numbered(0, 0);
    ThreadWorld.run(
        2,
        comm ->
            Cases.with(
                "cpu4",
                comm,
                Simulation.builder(vortex).box(5, 3).refine(0),
                simulation -> {
                  Fields fields = simulation.fields();
                  double[][][] at = fields.energyPositions();
                  double[][] pressure = fields.pressure();
                  for (int zone = 0; zone < pressure.length; zone++) {
                    for (int k = 0; k < pressure[zone].length; k++) {
                      assertEquals(
                          vortex.pressure(new double[] {at[0][zone][k], at[1][zone][k]}),
                          pressure[zone][k],
                          1e-12);
                    }
                  }
                  double[][] x = fields.position();
                  double[][] wanted = new double[2][x[0].length];
                  Arrays.fill(wanted[0], 1 + comm.rank());
                  fields.setVelocity(wanted);
                  double[] speeds = fields.velocity()[0];
                  for (int node = 0; node < speeds.length; node++) {
                    assertEquals(x[0][node] == 0 || x[0][node] == 1, speeds[node] == 0);
                  }
                  // The nodes that rank 1 shares have rank 0's value.
                  assertTrue(Arrays.stream(speeds).anyMatch(speed -> speed == 1));
                  wanted[1][0] = comm.rank() == 0 ? 0 : Double.NaN;
                  assertRefused("must be finite", () -> fields.setVelocity(wanted));
                  return simulation;
                }));
  }

  @Test
  void aVelocityThatIsSetFollowsSlantedWalls() {
    String text =
        """
        mesh = { box = { low = [0, 0], high = [1, 1], zones = [2, 2] }, transform = ['x', 'y + x'] }
        run = { final_time = 1 }
        material.gas = { eos = 'ideal_gas', gamma = 1.4 }
        region = [{ material = 'gas', density = 1, pressure = 1 }]
        boundary = [{ type = 'free' }, { type = 'slip', attribute = 'y_low' }]
        """;
    Cases.with(
        Cases.load(folder, text),
        simulation -> {
          double[][] x = simulation.fields().position();
          double[][] v = new double[2][x[0].length];
          Arrays.fill(v[0], 2);
          simulation.fields().setVelocity(v);
          double[] upward = simulation.fields().velocity()[1];
          for (int node = 0; node < upward.length; node++) {
            assertEquals(x[0][node] == x[1][node] ? 1 : 0, upward[node], 1e-14);
          }
          return simulation;
        });
  }

  @Test
  void aMachineKeepsNothingOfAClosedSimulation() {
    Machines.on(
        "cpu1",
        1,
        new SingleProcess(),
        machine -> {
          WeakReference<DoubleArray> array = velocityOfClosed(sedov().build(machine));
          System.gc();
          assertNull(array.get());
          return machine;
        });
  }

  private static WeakReference<DoubleArray> velocityOfClosed(Simulation simulation) {
    simulation.step();
    simulation.close();
    simulation.close();
    assertEquals(1, simulation.clock().step());
    return new WeakReference<>(simulation.state().velocity().local().data());
  }

  @Tag("gpu")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void closingAndRebuildingFreeTheGpu(boolean full) {
    Machines.on(
        "cuda",
        1,
        new SingleProcess(),
        machine -> {
          long[] used = new long[3];
          long[] share = {0};
          for (int round = 0; round < used.length; round++) {
            try (Simulation simulation = sedov().refine(7).fullAssembly(full).build(machine)) {
              simulation.step();
              simulation.density();
              simulation.rebuild(_ -> 1);
              simulation.step();
              share[0] = machine.device().usedBytes();
            }
            used[round] = machine.device().usedBytes();
          }
          assertTrue(share[0] - used[2] > 50 << 20, "the run held too little to tell");
          assertEquals((double) used[0], (double) used[2], 4 << 20);
          return used;
        });
  }

  @ParameterizedTest
  @CsvSource({
    "1, 2, -1, is above -ok 1",
    "3, 2, 5, at least -oq 6",
    "0, 0, -1, from 1 to 16",
    "17, 1, -1, from 1 to 16",
    "2, -1, -1, from 0 to 16",
    "2, 1, 64, to 63"
  })
  void impossibleOrdersAreRefused(int kinematic, int thermo, int quadrature, String cause) {
    assertRefused(
        cause,
        () ->
            sedov()
                .kinematicOrder(kinematic)
                .thermoOrder(thermo)
                .quadratureOrder(quadrature)
                .build());
  }

  @Test
  void theBuilderRefusesWhatTheCommandLineDoes() {
    assertRefused("-cfl", () -> sedov().cfl(Double.NaN));
    assertRefused("-tf", () -> sedov().finalTime(0));
    assertRefused("-cgt", () -> sedov().cgTolerance(1));
    assertRefused("-ny", () -> sedov().box(2, 0));
    assertRefused("-E0", () -> Simulation.builder(new Sedov(-1)).settings());
    assertRefused(
        "does not exist in 1D",
        () -> Simulation.builder(Problems.numbered(3, 0)).box(4).notices(Machines.SILENT).build());
    assertRefused(
        "matrix-free", () -> sedov().fullAssembly(true).solver(HydroSettings.Solver.FAST).build());
    assertRefused("assembled matrix", () -> sedov().solver(HydroSettings.Solver.HYPRE).build());
    String message =
        assertThrows(RunFailedException.class, () -> sedov().refine(20).build()).getMessage();
    assertTrue(message.contains("does not fit"), message);
    for (String line : List.of("cfl = -1", "kinematic_order = 4294967298")) {
      assertRefused(
          ", line 5: ",
          () ->
              Cases.load(
                  folder,
                  "mesh.box = { low = [0], high = [1], zones = [2] }\n[run]\nfinal_time = 1\n"
                      + line
                      + "\n[material.a]\neos = 'ideal_gas'\ngamma = 2\n[[region]]\nmaterial = 'a'\ndensity = 1\npressure = 1\n[[boundary]]\ntype = 'slip'"));
    }
  }
}
