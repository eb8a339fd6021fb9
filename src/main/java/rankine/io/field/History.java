package rankine.io.field;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import rankine.comm.Communicator;
import rankine.hydro.Clock;
import rankine.hydro.Simulation;
import rankine.io.OutputFiles;
import rankine.support.Text;

/** A CSV file with a row for each accepted step. The methods are collective. */
public final class History {
  private static final String HEADER =
      "step,t,dt,kinetic_energy,internal_energy,total_energy,cg_iterations";

  private final Communicator comm;
  private final Path file;
  private long iterationsBefore;

  public History(Communicator comm, Path file) {
    this.comm = comm;
    this.file = file;
  }

  /** Starts the file. A restarted run keeps the rows that lead up to its checkpoint. */
  public void begin(Simulation simulation) {
    String first = row(simulation);
    long step = simulation.clock().step();
    OutputFiles.writeOnFirst(
        comm,
        file,
        () -> {
          List<String> rows = step > 0 ? rowsUpTo(step) : new ArrayList<>();
          if (rows.isEmpty() || !rows.getLast().startsWith(step + ",")) {
            rows.add(first);
          }
          rows.addFirst(HEADER);
          OutputFiles.replace(file, String.join("\n", rows) + "\n");
        });
  }

  private List<String> rowsUpTo(long step) throws IOException {
    String text = Files.exists(file) ? Files.readString(file, StandardCharsets.ISO_8859_1) : "";
    // A kill can leave half a line at the end.
    return text.substring(0, text.lastIndexOf('\n') + 1)
        .lines()
        .filter(row -> row.matches("\\d{1,18}(,[^,]+){6}"))
        .filter(row -> Long.parseLong(row.substring(0, row.indexOf(','))) <= step)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  public void append(Simulation simulation) {
    String row = row(simulation);
    OutputFiles.writeOnFirst(
        comm, file, () -> Files.writeString(file, row + "\n", StandardOpenOption.APPEND));
  }

  private String row(Simulation simulation) {
    Clock clock = simulation.clock();
    double total = simulation.totalEnergy();
    double internal = simulation.internalEnergy();
    long iterations = simulation.velocityIterations() - iterationsBefore;
    iterationsBefore += iterations;
    return Text.format(
        "%d,%s,%s,%s,%s,%s,%d",
        clock.step(), clock.time(), clock.dt(), total - internal, internal, total, iterations);
  }
}
