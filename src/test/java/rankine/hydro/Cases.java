package rankine.hydro;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Function;
import rankine.comm.Communicator;
import rankine.comm.SingleProcess;
import rankine.io.cases.CaseFile;
import rankine.linalg.Machines;

/** Small runs through the library, for tests. */
public final class Cases {
  private Cases() {}

  /** Writes a case, whose text follows the version, and loads it. */
  public static SimulationBuilder load(Path folder, String text) {
    return loadWhole(folder, "version = 1\n" + text);
  }

  /** A case file with each of some texts, which it must have, replaced by the one after it. */
  static SimulationBuilder edited(Path folder, String file, String... edits) {
    String text = CaseFile.content(Path.of(file));
    for (int k = 0; k < edits.length; k += 2) {
      assertTrue(text.contains(edits[k]), edits[k]);
      text = text.replace(edits[k], edits[k + 1]);
    }
    return loadWhole(folder, text);
  }

  static SimulationBuilder loadWhole(Path folder, String text) {
    try {
      Path file = Files.createTempFile(folder, "case", ".toml");
      return CaseFile.load(Files.writeString(file, text), Machines.SILENT);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static <T> T with(SimulationBuilder builder, Function<Simulation, T> body) {
    return with("cpu1", new SingleProcess(), builder, body);
  }

  static <T> T with(
      String device, Communicator comm, SimulationBuilder builder, Function<Simulation, T> body) {
    return Machines.on(
        device,
        1,
        comm,
        machine -> {
          try (Simulation simulation = builder.notices(Machines.SILENT).build(machine)) {
            return body.apply(simulation);
          }
        });
  }

  /** Runs to the end; gives the steps, the time, |e| and the total energy. */
  static double[] finish(Simulation simulation) {
    simulation.run();
    Clock clock = simulation.clock();
    return new double[] {
      (double) clock.step(), clock.time(), simulation.energyNorm(), simulation.totalEnergy()
    };
  }

  static double[][] times(double factor, double[][] field) {
    return Arrays.stream(field)
        .map(row -> Arrays.stream(row).map(value -> factor * value).toArray())
        .toArray(double[][]::new);
  }
}
