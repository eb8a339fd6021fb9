package rankine.hydro;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import rankine.cli.Run;
import rankine.cli.flags.CaseOptions;
import rankine.cli.solve.Job;
import rankine.cli.solve.SolveCommand;
import rankine.comm.Communicator;
import rankine.comm.SingleProcess;
import rankine.comm.shared.ThreadWorld;
import rankine.linalg.Machines;
import rankine.support.Ints;

/** A case run to its end on one rank, with its energies and fields. */
public record CaseRun(
    long steps, double norm, double gain, double energy, Work work, Solution fields) {
  public static final String GAS = "\n[material.gas]\neos = 'ideal_gas'\ngamma = 1.4\n";
  public static final String SLIP = "\n[[boundary]]\ntype = 'slip'\n";

  /** Writes a case; the text follows the version. */
  public static String flag(Path folder, String text) {
    try {
      return "--case "
          + Files.writeString(Files.createTempFile(folder, "case", ".toml"), "version = 1\n" + text)
          + " ";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static CaseRun of(String flags) {
    return on("cpu1", new SingleProcess(), flags);
  }

  static CaseRun onRanks(int ranks, String flags) {
    return ThreadWorld.run(ranks, comm -> on("cpu1", comm, flags)).getFirst();
  }

  /** A warning of the solver's fails the test. */
  static CaseRun on(String device, Communicator comm, String flags) {
    return built(device, comm, flags, CaseRun::finish);
  }

  /** Hands a case's simulation, before its first step, to a body. */
  public static <T> T built(
      String device, Communicator comm, String flags, Function<Simulation, T> body) {
    Job job =
        Job.of(
            CaseOptions.expand(SolveCommand.parser().parse(Run.split(flags))),
            comm.size(),
            Machines.SILENT);
    return Machines.on(
        device,
        1,
        comm,
        machine -> {
          try (Simulation simulation =
              job.builder()
                  .notices(line -> assertFalse(line.contains("-cgm"), line))
                  .build(machine)) {
            return body.apply(simulation);
          }
        });
  }

  private static CaseRun finish(Simulation simulation) {
    double initial = simulation.totalEnergy();
    simulation.run(Observer.NONE);
    State state = simulation.state();
    return new CaseRun(
        simulation.clock().step(),
        simulation.energyNorm(),
        simulation.totalEnergy() - initial,
        simulation.totalEnergy(),
        simulation.work(),
        new Solution(
            simulation.spaces(),
            state.position().read(),
            state.velocity().read(),
            simulation.density(),
            state.energy().read()[0],
            simulation.materials()));
  }

  void assertMatches(CaseRun other, double tolerance) {
    assertEquals(other.steps, steps);
    assertEquals(other.norm, norm, tolerance * other.norm);
    assertEquals(other.energy, energy, tolerance * other.energy);
  }

  /** The share of the energy that the work does not explain. */
  double imbalance() {
    return Math.abs(gain - work.total()) / energy;
  }

  /** Of any node, from the z axis. */
  double greatestRadius() {
    double[][] x = fields.position();
    return IntStream.range(0, x[0].length)
        .mapToDouble(row -> Math.hypot(x[0][row], x[1][row]))
        .max()
        .orElseThrow();
  }

  double topSpeed() {
    return Arrays.stream(fields.velocity())
        .flatMapToDouble(Arrays::stream)
        .map(Math::abs)
        .max()
        .orElseThrow();
  }

  /**
   * The relative error of the density, as a mean over three points along each axis of each zone.
   */
  double densityError(ToDoubleFunction<double[]> exact) {
    int points = Ints.power(3, fields.spaces().dimension());
    return IntStream.range(0, fields.spaces().zoneCount() * points)
        .mapToDouble(
            k -> {
              double[] point = {(k % 3 + 0.5) / 3, (k / 3 % 3 + 0.5) / 3, (k / 9 % 3 + 0.5) / 3};
              return Math.abs(
                  fields.at(fields.density(), k / points, point)
                          / exact.applyAsDouble(fields.at(fields.position(), k / points, point))
                      - 1);
            })
        .average()
        .orElseThrow();
  }
}
