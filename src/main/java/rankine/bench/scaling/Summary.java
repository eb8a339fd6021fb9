package rankine.bench.scaling;

import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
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
                  "x Laghos"))
          .flatMap(List::stream)
          .toList();

  private List<List<Point>> series() {
    return scaling.series(runs).stream().map(Point::of).toList();
  }

  private List<Map<String, Object>> rows() {
    List<Point> points = series().stream().flatMap(List::stream).toList();
    List<Map<String, Object>> rows = new ArrayList<>();
    for (Point point : points) {
      Measurement run = point.median();
      Map<String, Object> row = new TreeMap<>(Comparator.comparingInt(COLUMNS::indexOf));
      run.figures()
          .forEach(
              (column, value) -> {
                if (COLUMNS.contains(column) && Double.isFinite(value)) {
                  row.put(column, value);
                }
              });
      row.putAll(
          Map.of(
              CASE,
              run.label(),
              "Ranks",
              run.ranks(),
              "Size",
              run.size(),
              "Runs",
              point.repeats(),
              "Spread %",
              100 * point.spread(),
              "Speed-up",
              point.speedUp(),
              "Efficiency %",
              100 * point.efficiency()));
      points.stream()
          .map(Point::median)
          .filter(other -> isPeer(run, other))
          .findFirst()
          .ifPresent(peer -> row.put("x Laghos", run.rate() / peer.rate()));
      rows.add(row);
    }
    return rows;
  }

  /** Whether Laghos solved the same problem on as many cores, or on as many GPUs. */
  private static boolean isPeer(Measurement run, Measurement other) {
    int width = run.setting().startsWith("cpu") ? run.ranks() * run.threads() : run.ranks();
    return run.program().equals(Measurement.RANKINE)
        && other.program().equals(Measurement.LAGHOS)
        && run.setting().equals(other.setting())
        && run.size() == other.size()
        && width == other.ranks();
  }

  /** The heading and the rows, without the columns that no run has. */
  private List<List<String>> cells(BiFunction<String, Object, String> format, String absent) {
    List<Map<String, Object>> rows = rows();
    List<String> columns =
        COLUMNS.stream()
            .filter(column -> rows.stream().anyMatch(row -> row.containsKey(column)))
            .toList();
    return Stream.concat(
            Stream.of(columns),
            rows.stream()
                .map(
                    row ->
                        columns.stream()
                            .map(
                                column ->
                                    row.containsKey(column)
                                        ? format.apply(column, row.get(column))
                                        : absent)
                            .toList()))
        .toList();
  }

  private static String rounded(String column, Object value) {
    if (!(value instanceof Double number)) {
      return value.toString();
    }
    return Text.format(column.endsWith("%") || number >= 1000 ? "%.0f" : "%.3g", number)
        .replace("1.00e+03", "1000");
  }

  /** In Markdown, with the failures below it. */
  public String table() {
    StringBuilder table =
        new StringBuilder(scaling == Scaling.STRONG ? "Strong" : "Weak").append(" scaling\n\n");
    if (!runs.isEmpty()) {
      List<List<String>> cells = new ArrayList<>(cells(Summary::rounded, "-"));
      int[] widths =
          IntStream.range(0, cells.getFirst().size())
              .map(i -> cells.stream().mapToInt(row -> row.get(i).length()).max().orElseThrow())
              .toArray();
      cells.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
      for (List<String> row : cells) {
        for (int i = 0; i < widths.length; i++) {
          table.append(Text.format("| %" + (i == 0 ? "-" : "") + widths[i] + "s ", row.get(i)));
        }
        table.append("|\n");
      }
    }
    failures.forEach(failure -> table.append("\nFAILED ").append(failure).append('\n'));
    return table.toString();
  }

  private String csv() {
    return cells((_, value) -> StringEscapeUtils.escapeCsv(value.toString()), "").stream()
        .map(row -> String.join(",", row) + "\n")
        .collect(Collectors.joining());
  }

  private String json() {
    Map<String, Object> record = new LinkedHashMap<>();
    record.put("scaling", scaling.word());
    record.put("rows", rows());
    record.put("failures", failures);
    record.put("runs", runs);
    return new GsonBuilder()
            .setPrettyPrinting()
            .disableHtmlEscaping()
            .serializeSpecialFloatingPointValues()
            .create()
            .toJson(record)
        + "\n";
  }

  /** Writes results.md, .csv, .json and .svg into a folder that exists. */
  public void write(Path folder) {
    try {
      Files.writeString(folder.resolve("results.md"), table());
      Files.writeString(folder.resolve("results.csv"), csv());
      Files.writeString(folder.resolve("results.json"), json());
      Files.writeString(folder.resolve("results.svg"), Plot.of(scaling, series()));
    } catch (IOException e) {
      throw new RunFailedException(
          "could not write into "
              + folder
              + " ("
              + e
              + "). Free some space, or give another --out.",
          e);
    }
  }
}
