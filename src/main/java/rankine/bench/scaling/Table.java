package rankine.bench.scaling;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
import rankine.support.Text;

/** Rows of text and numbers as Markdown and as CSV, without the columns that no row has. */
public record Table(List<String> columns, List<Map<String, Object>> rows) {
  /** An underscore within a word means nothing in Markdown. */
  private static final Pattern MARKUP =
      Pattern.compile("[\\\\`*\\[\\]<>|&~$]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})");

  /** What a spreadsheet would compute, quoted or not. */
  private static final Pattern FORMULA = Pattern.compile("\\s*[-=+@]");

  /** Text that Markdown shows as it is, on one line. */
  static String literal(String text) {
    return MARKUP.matcher(text).replaceAll("\\\\$0").replaceAll("\\R", " ");
  }

  private List<List<String>> cells(BiFunction<String, Object, String> format, String absent) {
    List<String> used =
        columns.stream()
            .filter(column -> rows.stream().anyMatch(row -> row.containsKey(column)))
            .toList();
    return Stream.concat(
            Stream.of(used),
            rows.stream()
                .map(
                    row ->
                        used.stream()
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
    List<List<String>> cells = new ArrayList<>(cells(Table::rounded, "-"));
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

  String csv() {
    return cells((_, value) -> StringEscapeUtils.escapeCsv(inert(value)), "").stream()
        .map(row -> String.join(",", row) + "\n")
        .collect(Collectors.joining());
  }

  /** An apostrophe marks a spreadsheet's cell as text. */
  private static String inert(Object value) {
    return (value instanceof String text && FORMULA.matcher(text).lookingAt() ? "'" : "") + value;
  }
}
