package rankine.bench.scaling;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import rankine.io.format.CsvTable;
import rankine.support.Text;

/** Rows of text and numbers as Markdown and as CSV, without the columns that no row has. */
public record Table(List<String> columns, List<Map<String, Object>> rows) {
  /** An underscore within a word means nothing in Markdown. */
  private static final Pattern MARKUP =
      Pattern.compile("[\\\\`*\\[\\]<>|&~$]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})");

  /** Text that Markdown shows as it is, on one line. */
  static String literal(String text) {
    return MARKUP.matcher(text).replaceAll("\\\\$0").replaceAll("\\R", " ");
  }

  /** The header and the rows, with each cell made from its column's name and its value. */
  private <T> List<List<T>> cells(BiFunction<String, Object, T> format, String absent) {
    List<String> used =
        columns.stream()
            .filter(column -> rows.stream().anyMatch(row -> row.containsKey(column)))
            .toList();
    List<List<T>> cells = new ArrayList<>();
    cells.add(used.stream().map(column -> format.apply(column, column)).toList());
    for (Map<String, Object> row : rows) {
      cells.add(
          used.stream().map(name -> format.apply(name, row.getOrDefault(name, absent))).toList());
    }
    return cells;
  }

  private static String rounded(String column, Object value) {
    if (!(value instanceof Double number)) {
      return literal(value.toString());
    }
    return Text.format(column.endsWith("%") || number >= 1000 ? "%.0f" : "%.3g", number)
        .replace("1.00e+03", "1000");
  }

  /** Empty if there are no rows. */
  String markdown() {
    if (rows.isEmpty()) {
      return "";
    }
    List<List<String>> cells = cells(Table::rounded, "-");
    int[] widths =
        IntStream.range(0, cells.getFirst().size())
            .map(i -> cells.stream().mapToInt(row -> row.get(i).length()).max().orElseThrow())
            .toArray();
    cells.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
    StringBuilder table = new StringBuilder();
    for (List<String> row : cells) {
      for (int i = 0; i < widths.length; i++) {
        table.append(Text.format("| %" + (i == 0 ? "-" : "") + widths[i] + "s ", row.get(i)));
      }
      table.append("|\n");
    }
    return table.toString();
  }

  String csv() throws IOException {
    return CsvTable.text(cells((_, value) -> value, ""));
  }
}
