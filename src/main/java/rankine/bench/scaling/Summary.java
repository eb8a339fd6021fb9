package rankine.bench.scaling;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rankine.io.format.JsonRecord;
import rankine.support.RunFailedException;
import rankine.support.Text;

/**
 * The table of a study, and its files.
 *
 * @param failures one line for each run that gave no result
 */
public record Summary(Scaling scaling, List<Measurement> runs, List<String> failures) {
  private static final String CASE = "Case";
  private static final List<String> COLUMNS =
      Stream.of(
              List.of(CASE, "Ranks", "Size", "Runs"),
              Measurement.MERITS,
              List.of(
                  Measurement.GFLOPS,
                  Measurement.SETUP,
                  Measurement.TIME,
                  "Spread %",
                  "Speed-up",
                  "Efficiency %",
                  Measurement.COMMUNICATION,
                  "x Laghos",
                  Measurement.NODES,
                  Measurement.HALOS,
                  Measurement.SUMS))
          .flatMap(List::stream)
          .toList();

  private static final List<String> TIME_COLUMNS =
      Stream.concat(Stream.of(CASE, "Ranks", "Size"), TimeShares.COLUMNS.stream()).toList();

  private List<List<Point>> series() {
    return scaling.series(StudySetting.distinguish(runs)).stream().map(Point::of).toList();
  }

  private List<Point> points() {
    return series().stream().flatMap(List::stream).toList();
  }

  /** A row whose cells keep the order of these columns. */
  private static Map<String, Object> row(Measurement run, List<String> columns) {
    Map<String, Object> row = new TreeMap<>(Comparator.comparingInt(columns::indexOf));
    row.putAll(Map.of(CASE, run.label(), "Ranks", run.ranks(), "Size", run.size()));
    return row;
  }

  private Table results() {
    List<Point> points = points();
    List<Map<String, Object>> rows = new ArrayList<>();
    for (Point point : points) {
      Measurement run = point.median();
      Map<String, Object> row = row(run, COLUMNS);
      for (String column : COLUMNS) {
        Double value = run.figures().get(column);
        if (value != null && Double.isFinite(value)) {
          row.put(column, column.equals(Measurement.NODES) ? (Object) value.intValue() : value);
        }
      }
      row.put("Runs", point.repeats());
      row.put("Spread %", 100 * point.spread());
      row.put("Speed-up", point.speedUp());
      row.put("Efficiency %", 100 * point.efficiency());
      points.stream()
          .map(Point::median)
          .filter(other -> isPeer(run, other))
          .findFirst()
          .ifPresent(peer -> row.put("x Laghos", run.rate() / peer.rate()));
      rows.add(row);
    }
    return new Table(COLUMNS, rows);
  }

  /** Whether Laghos solved the same problem on as many cores, or on as many GPUs. */
  private static boolean isPeer(Measurement run, Measurement other) {
    int width = run.setting().startsWith("cpu") ? run.ranks() * run.threads() : run.ranks();
    return run.program().equals(Measurement.RANKINE)
        && other.program().equals(Measurement.LAGHOS)
        && StudySetting.sameWork(run, other)
        && run.size() == other.size()
        && width == other.ranks();
  }

  /** Where the time goes, for the runs of the solver. */
  private Table times() {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (Point point : points()) {
      Map<String, Double> shares = TimeShares.of(point.median());
      if (!shares.isEmpty()) {
        rows.add(row(point.median(), TIME_COLUMNS));
        rows.getLast().putAll(shares);
      }
    }
    return new Table(TIME_COLUMNS, rows);
  }

  /** In Markdown, with the failures below it. */
  public String table() {
    return (scaling == Scaling.STRONG ? "Strong" : "Weak")
        + " scaling\n\n"
        + results().markdown()
        + failures.stream()
            .map(failure -> "\nFAILED " + Table.literal(failure) + "\n")
            .collect(Collectors.joining());
  }

  private String json() {
    return new JsonRecord()
        .with("scaling", scaling.word())
        .with("rows", results().rows())
        .with("time_shares", times().rows())
        .with("failures", failures)
        .with("runs", runs)
        .text();
  }

  /** Writes the tables and the plots into a folder that exists. */
  public void write(Path folder) {
    try {
      Files.writeString(folder.resolve("results.md"), table());
      Files.writeString(folder.resolve("results.csv"), results().csv());
      Files.writeString(folder.resolve("time.md"), times().markdown());
      Files.writeString(folder.resolve("time.csv"), times().csv());
      Files.writeString(folder.resolve("results.json"), json());
      Files.writeString(folder.resolve("results.svg"), Plot.of(scaling, series()));
      Files.writeString(folder.resolve("efficiency.svg"), Plot.efficiency(scaling, series()));
      Files.writeString(folder.resolve("time.svg"), Plot.time(series()));
    } catch (IOException e) {
      throw new RunFailedException(
          Text.format(
              "could not write into %s (%s). Free some space, or give another --out.", folder, e),
          e);
    }
  }
}
