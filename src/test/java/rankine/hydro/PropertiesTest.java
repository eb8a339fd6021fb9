package rankine.hydro;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.carrotsearch.hppc.LongArrayList;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.cli.Run;
import rankine.cli.solve.Job;
import rankine.cli.solve.SolveCommand;
import rankine.comm.SingleProcess;
import rankine.linalg.Machines;
import rankine.physics.Sedov;
import rankine.physics.exact.SedovSolution;
import rankine.support.Text;

/** What must hold whatever the reference numbers are. */
class PropertiesTest {
  @TempDir Path folder;

  private JsonObject record(String line) throws IOException {
    Path file = folder.resolve("run.json");
    Run.of(line + " --json '" + file + "'").succeeded();
    return JsonParser.parseString(Files.readString(file)).getAsJsonObject();
  }

  private JsonObject results(String line) throws IOException {
    return record(line).getAsJsonObject("results");
  }

  private static <T> T simulate(String line, Function<Simulation, T> body) {
    Job job = Job.of(SolveCommand.parser().parse(Run.split(line)), 1, Machines.SILENT);
    return Machines.on(
        "cpu",
        1,
        new SingleProcess(),
        machine -> {
          try (Simulation simulation = job.builder().notices(Machines.SILENT).build(machine)) {
            return body.apply(simulation);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-p 1 -dim 2 -rs 1 -tf 0.3",
        "-p 1 -m meshes/skewed_hex.mesh -rs 0 -tf 0.1",
        "-p 4 -m data/square_gresho.mesh -rs 1 -ok 3 -ot 2 -tf 0.1"
      })
  void rk2AverageConservesEnergy(String line) throws IOException {
    assertTrue(results(line + " -s 7 -cgt 1e-14").get("energy_diff").getAsDouble() < 1e-12);
    assertTrue(results(line + " -s 2 -cgt 1e-14").get("energy_diff").getAsDouble() > 1e-10);
  }

  @ParameterizedTest
  @CsvSource({"2, 1.8", "3, 2.7", "4, 3.7"})
  void taylorGreenConvergesAtTheOrderOfTheSpace(int degree, double leastOrder) throws IOException {
    double[] errors = new double[2];
    for (int level = 0; level < errors.length; level++) {
      String line =
          Text.format(
              "-p 0 -dim 2 -ok %d -ot %d -rs %d -tf 0.1 -cgt 1e-12", degree, degree - 1, 2 + level);
      errors[level] = results(line).getAsJsonObject("velocity_error").get("l1").getAsDouble();
    }
    double order = Math.log(errors[0] / errors[1]) / Math.log(2);
    assertTrue(order > leastOrder, "order " + order);
  }

  @Test
  void theDensityErrorFallsWithTheMeshIn1d() throws IOException {
    double coarse =
        results("-dim 1 -rs 3 -tf 0.3 -err")
            .getAsJsonObject("density_error")
            .get("l2")
            .getAsDouble();
    double fine =
        results("-dim 1 -rs 6 -tf 0.3 -err")
            .getAsJsonObject("density_error")
            .get("l2")
            .getAsDouble();
    assertTrue(fine < 0.55 * coarse, coarse + " then " + fine);
  }

  /** Laghos takes α = 0.8510579062 where the integral is 0.8510718550; all else is the same. */
  @Test
  void withLaghossShockRadiusTheDensityErrorIsLaghoss() {
    double energy = Math.pow(new SedovSolution(new Sedov(1), 3).arrivalTime(1), 2) / 0.8510579062;
    double error =
        simulate(
            "-p 1 -dim 3 -rs 1 -tf 0.6 -cgt 1e-14",
            simulation -> {
              simulation.run(Observer.NONE);
              return simulation.errors().density(new SedovSolution(new Sedov(energy), 3)).l2();
            });
    assertEquals(5.44453584e-01, error, 1e-8);
  }

  @Test
  void runsOnSeveralThreadsRepeatToTheBit() throws IOException {
    String line = "-p 1 -dim 3 -rs 2 -ms 6 --threads 3";
    assertEquals(results(line), results(line));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"-p 1 -dim 2 -rs 1 -ms 6", "--case meshes/saltzman.toml -nx 10 -ny 1 -ms 6 -s 7"})
  void aWarmUpChangesNoResultAndNoCount(String line) throws IOException {
    JsonObject cold = record(line);
    JsonObject warm = record(line + " --warmup 2");
    assertEquals(cold.get("results"), warm.get("results"));
    for (String count : List.of("cg_iterations", "stages", "updates")) {
      assertEquals(
          cold.getAsJsonObject("figures_of_merit").get(count),
          warm.getAsJsonObject("figures_of_merit").get(count),
          count);
    }
  }

  /** A vector that became an object would show as megabytes. */
  @Test
  void aTimeStepAllocatesNextToNothing() {
    com.sun.management.ThreadMXBean meter =
        (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    LongArrayList marks = new LongArrayList(8);
    simulate(
        "-p 1 -dim 3 -rs 2 -ms 5",
        simulation -> {
          simulation.run((_, _, _) -> marks.add(meter.getCurrentThreadAllocatedBytes()));
          return marks;
        });
    long bytes = marks.get(5) - marks.get(4);
    assertTrue(bytes < 64 << 10, bytes + " bytes in a step");
  }
}
