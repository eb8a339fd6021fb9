package rankine.io.output;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import rankine.comm.Communicator;
import rankine.hydro.Clock;
import rankine.hydro.Simulation;
import rankine.io.OutputFiles;
import rankine.io.checkpoint.Lineage;
import rankine.support.Text;

/** A CSV file with a row for each accepted step. The methods are collective. */
public final class History {
  private static final String HEADER =
      "step,t,dt,kinetic_energy,internal_energy,total_energy,cg_iterations";

  private record Row(
      String text, long step, double time, double dt, double internal, double total) {
    static Optional<Row> parse(String text) {
      if (!text.matches("\\d{1,18}(,(-?\\d+(\\.\\d*)?([eE][-+]?\\d+)?|NaN|-?Infinity)){6}")) {
        return Optional.empty();
      }
      double[] cells =
          Arrays.stream(text.split(",", -1)).mapToDouble(Double::parseDouble).toArray();
      return Optional.of(new Row(text, (long) cells[0], cells[1], cells[2], cells[4], cells[5]));
    }

    boolean hasEnergiesOf(Row other) {
      double size = Math.abs(internal) + Math.abs(total);
      return Lineage.agree(internal, other.internal, size)
          && Lineage.agree(total, other.total, size);
    }
  }

  private final Communicator comm;
  private final Path file;
  private long iterationsBefore;

  public History(Communicator comm, Path file) {
    this.comm = comm;
    this.file = file;
  }

  /**
   * Refuses a file that {@link #begin} would extend, unless it is the restarted simulation's own.
   * The file is not changed.
   */
  public void refuseForeign(Simulation simulation, Lineage lineage) {
    Row now = Row.parse(line(simulation, 0)).orElseThrow();
    Ownership.require(comm, file, "--history another file", text -> checkRows(text, now, lineage));
  }

  private static void checkRows(String text, Row now, Lineage lineage) throws IOException {
    List<Row> rows = rows(text);
    if (!text.lines().findFirst().orElse("").endsWith(HEADER)) {
      throw new IOException("it is no history");
    }
    for (Row row : rows) {
      if (!lineage.admits(row.step(), row.time(), row.equals(rows.getLast()))) {
        throw Ownership.otherTime(row.step(), row.time());
      }
    }
    Optional<Row> same = rows.stream().filter(row -> row.step() == now.step()).findFirst();
    if (same.isPresent() && !same.get().hasEnergiesOf(now)) {
      throw new IOException("another run wrote it, with other energies at step " + now.step());
    }
    if (same.isEmpty() && !rows.isEmpty() && !leadsTo(rows, now, lineage)) {
      throw new IOException("it lacks step " + now.step() + ", so it may be another run's");
    }
  }

  /** Whether a history that stops early has a time that shows it to be of this run. */
  private static boolean leadsTo(List<Row> rows, Row now, Lineage lineage) {
    Row last = rows.getLast();
    return rows.stream()
            .anyMatch(
                row ->
                    row.step() > 0
                        && lineage.knows(row.step())
                        && lineage.admits(row.step(), row.time(), false))
        || (last.step() + 1 == now.step()
            && Lineage.agree(last.time() + last.dt(), now.time(), now.time()));
  }

  /** Starts the file. A restarted run keeps the rows that lead up to its checkpoint. */
  public void begin(Simulation simulation) {
    String first = row(simulation);
    long step = simulation.clock().step();
    OutputFiles.writeOnFirst(
        comm,
        file,
        () -> {
          List<String> rows = new ArrayList<>(step > 0 ? rowsUpTo(step) : List.of());
          if (rows.isEmpty() || !rows.getLast().startsWith(step + ",")) {
            rows.add(first);
          }
          rows.addFirst(HEADER);
          OutputFiles.replace(file, String.join("\n", rows) + "\n");
        });
  }

  private List<String> rowsUpTo(long step) throws IOException {
    String text = Files.exists(file) ? Files.readString(file, StandardCharsets.ISO_8859_1) : "";
    return rows(text).stream().filter(row -> row.step() <= step).map(Row::text).toList();
  }

  /** A kill can leave half a line at the end. */
  private static List<Row> rows(String text) {
    return text.substring(0, text.lastIndexOf('\n') + 1)
        .lines()
        .flatMap(line -> Row.parse(line).stream())
        .toList();
  }

  public void append(Simulation simulation) {
    String row = row(simulation);
    OutputFiles.writeOnFirst(
        comm, file, () -> Files.writeString(file, row + "\n", StandardOpenOption.APPEND));
  }

  private String row(Simulation simulation) {
    long iterations = simulation.velocityIterations() - iterationsBefore;
    iterationsBefore += iterations;
    return line(simulation, iterations);
  }

  private static String line(Simulation simulation, long iterations) {
    Clock clock = simulation.clock();
    double total = simulation.totalEnergy();
    double internal = simulation.internalEnergy();
    return Text.format(
        "%d,%s,%s,%s,%s,%s,%d",
        clock.step(), clock.time(), clock.dt(), total - internal, internal, total, iterations);
  }
}
