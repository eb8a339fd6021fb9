package rankine.hydro.mass;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.cli.Run;
import rankine.cli.flags.CaseOptions;
import rankine.cli.solve.Job;
import rankine.cli.solve.SolveCommand;
import rankine.hydro.CaseRun;
import rankine.hydro.Observer;
import rankine.hydro.Simulation;
import rankine.hydro.Solution;
import rankine.linalg.Machines;

/** The fast solver beside Jacobi's: the same answer in fewer iterations. */
class FastSolverTest {
  private static final String FAST = " --solver fast";

  /** A GPU's round-off moves the same solver's count of iterations a little. */
  private static final double SAME = 0.98;

  @TempDir private Path folder;

  private record Tally(long iterations, long attempts, double norm, String notes) {}

  private static Job job(String flags, int ranks) {
    return Job.of(
        CaseOptions.expand(SolveCommand.parser().parse(Run.split(flags))), ranks, Machines.SILENT);
  }

  private static Tally run(String device, int ranks, String flags, Function<Job, Observer> watch) {
    if (device.equals("cuda")) {
      Machines.assumeGpu();
    }
    Job job = job(flags, ranks);
    return Machines.onRanks(
            ranks,
            device,
            1,
            machine -> {
              StringBuilder notes = new StringBuilder();
              try (Simulation run = job.builder().notices(notes::append).build(machine)) {
                run.run(watch.apply(job));
                return new Tally(
                    run.velocityIterations(),
                    run.clock().attempts(),
                    run.energyNorm(),
                    notes.toString());
              }
            })
        .getFirst();
  }

  /** Asserts the same answer in that many times fewer iterations. */
  private static Tally compare(String device, int ranks, String flags, double factor) {
    Tally fast = run(device, ranks, flags + FAST, _ -> Observer.NONE);
    Tally usual = run(device, 1, flags + " --solver jacobi", _ -> Observer.NONE);
    assertEquals(usual.norm, fast.norm, 1e-6 * usual.norm);
    assertTrue(fast.iterations > 0);
    assertTrue(factor * (double) fast.iterations <= (double) usual.iterations, fast + " " + usual);
    return fast;
  }

  /** Gas that starts to move in a unit box with that density. */
  private String box(String zones, String density, String transform) {
    boolean flat = zones.split(",").length == 2;
    return CaseRun.flag(
        folder,
        "run.final_time = 1\nmesh.box = { low = "
            + (flat ? "[0, 0], high = [1, 1]" : "[0, 0, 0], high = [1, 1, 1]")
            + ", zones = ["
            + zones
            + "] }\n"
            + transform
            + CaseRun.GAS
            + "[[region]]\nmaterial = 'gas'\nspecific_energy = '10 - 4 * x - 5 * x * y'\n"
            + "density = '"
            + density
            + "'"
            + CaseRun.SLIP);
  }

  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({
    "cpu, 1, -dim 3 -p 2 -rs 1, 12",
    "cpu, 1, -dim 3 -p 2 -rs 2 -ok 1 -ot 0, 12",
    "cpu, 1, -m meshes/skewed_hex.mesh -p 1 -rs 1, 5",
    "cpu, 2, -m meshes/skewed_hex.mesh -p 1 -rs 2, 4",
    "cpu, 1, -m meshes/skewed_quad.mesh -p 1 -rs 2 -ok 3 -ot 2, 5",
    "cpu, 2, -m meshes/skewed_quad.mesh -p 1 -rs 3 -ok 1 -ot 0, 4",
    "cuda, 1, -dim 3 -p 2 -rs 2, 12",
    "cuda, 1, -m meshes/skewed_hex.mesh -p 1 -rs 3, 5",
    "cuda, 3, -m meshes/skewed_hex.mesh -p 1 -rs 2, 4"
  })
  void meetsItsTargetsOverThirtySteps(String device, int ranks, String flags, double factor) {
    compare(device, ranks, flags + " -ms 30", factor);
  }

  @Tag("gpu")
  @ParameterizedTest
  @ValueSource(strings = {"cpu", "cuda"})
  void solvesInOneIterationWhereTheMassIsAProductOverTheAxes(String device) {
    for (String flags :
        List.of(
            box("5, 3, 4", "exp(3 * x) * (2 + sin(4 * y)) * (1 + z)", "") + "-ok 3 -ot 2",
            "-m meshes/turned_hex.mesh -p 1 -rs 1")) {
      Tally fast = compare(device, 1, flags + " -ms 1", 12);
      assertEquals(fast.attempts * 4 * 3, fast.iterations);
      assertTrue(fast.notes.contains("uses line solves on 1 lattice of zones."), fast.notes);
    }
  }

  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({"cpu, 1, 2.5", "cpu, 2, 2", "cuda, 1, 0.98"})
  void takesWallsOfAnyOrientation(String device, int ranks, double factor) {
    String turn = "mesh.transform = ['0.8 * x - 0.6 * y', '0.6 * x + 0.8 * y']";
    compare(device, ranks, box("12, 12", "1 + x * x", turn) + "-ms 30", factor);
    compare(device, ranks, "--case meshes/obstacles.toml -rs 0 -ms 30", factor);
  }

  @Tag("gpu")
  @ParameterizedTest
  @CsvSource({"cpu, 1", "cuda, 2"})
  void worksZoneByZoneWhereLatticesAreSmall(String device, int ranks) {
    String rough =
        box("8, 8", "exp(2 * sin(7 * floor(8 * x) * floor(8 * y)))", "") + "-ok 1 -ot 0 -ms 10";
    String notes = compare(device, ranks, rough, 2).notes;
    assertTrue(notes.contains("zone-wise preconditioner, as line solves would not pay"), notes);
  }

  @Tag("gpu")
  @ParameterizedTest
  @ValueSource(strings = {"cpu", "cuda"})
  void aJumpThatCutsThroughZonesCostsNoMoreIterations(String device) {
    String drop = box("12, 12", "1 + 1000 * exp(-(4 * (x * x + y * y))^200)", "") + "-ms 2";
    compare(device, 1, drop, SAME);
  }

  @Tag("gpu")
  @Test
  void keepsTheDiagonalWhereAGpusLaunchesWouldCostMore() {
    String notes = compare("cuda", 1, "-m meshes/skewed_hex.mesh -p 1 -rs 0 -ms 2", SAME).notes;
    assertTrue(notes.contains("Jacobi's diagonal"), notes);
  }

  @Test
  void aRestartEqualsTheUnbrokenRunToTheTolerance() throws IOException {
    String flags = "-m meshes/skewed_quad.mesh -p 1 -rs 1 -cgt 1e-11 --threads 1" + FAST;
    String print = " -tf 0.05 -print -k ";
    Path half = folder.resolve("half");
    long step = Solution.step(Run.of(flags + print + folder.resolve("whole")));
    Run.of(flags + " -tf 0.05 -ms 9 --checkpoint " + half).succeeded();
    Run rest =
        Run.onRanks(2, "--restart " + half + " --threads 1" + print + folder.resolve("rest"));
    assertEquals(step, Solution.step(rest));
    assertTrue(rest.out().contains("first guess"), rest.out());
    Solution.assertSameFields(folder.resolve("whole"), folder.resolve("rest"), step, 1e-9);
  }

  @ParameterizedTest
  @CsvSource({"4, 4 lattices", "6, 6 lattices"})
  void eachRankOfATransformedBoxIsOneLattice(int ranks, String lattices) {
    String turn = "mesh.transform = ['0.8 * x - 0.6 * y', '0.6 * x + 0.8 * y']";
    String notes = compare("cpu", ranks, box("3, 3", "1", turn) + "-rs 3 -ms 2", SAME).notes;
    assertTrue(notes.contains(lattices), notes);
  }

  @Tag("gpu")
  @Test
  void jacobisSolveGoesOnWhereACooperativeLaunchIsRefused() {
    String flags = "-dim 3 -p 1 -rs 2 -ms 3 -cgt 1e-13";
    Tally usual = run("cuda", 1, flags, _ -> Observer.NONE);
    System.setProperty("rankine.cuda.overbooking", "10000");
    try {
      Run refused = Run.of(flags + " -d cuda").succeeded();
      assertTrue(refused.out().contains("refuses a cooperative launch"), refused.out());
      assertEquals(usual.norm, run("cuda", 1, flags, _ -> Observer.NONE).norm, 1e-11 * usual.norm);
    } finally {
      System.clearProperty("rankine.cuda.overbooking");
    }
  }
}
