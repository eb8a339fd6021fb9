package rankine.io.mesh;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** The keywords of an Abaqus input file, and the lines of fields that follow each. */
record AbaqusSyntax(Lines lines) {
  static final String COMMENT = "**";

  /**
   * A line that begins with a star: its word and its parameters' names, in upper case with no
   * blanks.
   */
  record Keyword(String word, Map<String, String> parameters) {
    String get(String name) {
      return parameters.getOrDefault(name, "");
    }

    boolean has(String name) {
      return parameters.containsKey(name);
    }
  }

  /** Reads a keyword; {@code end} is the one that must come before the file ends, or empty. */
  Keyword keyword(String end) {
    if (!lines.line().startsWith("*")) {
      throw lines.unexpected(
          end.isEmpty() ? "a keyword" : "*END " + end.substring("END".length()), lines.line());
    }
    StringBuilder text = new StringBuilder(lines.line().substring(1));
    lines.advance();
    while (text.toString().endsWith(",") && hasData() && lines.line().contains("=")) {
      text.append(lines.line());
      lines.advance();
    }
    List<String> fields = fields(text.toString());
    Map<String, String> parameters = new HashMap<>();
    for (String field : fields.subList(1, fields.size())) {
      String[] halves = field.split("=", 2);
      parameters.put(bare(halves[0]), halves.length > 1 ? halves[1].strip() : "");
    }
    return new Keyword(bare(fields.getFirst()), parameters);
  }

  static String bare(String word) {
    return word.replaceAll("\\s", "").toUpperCase(Locale.ROOT);
  }

  /** The fields of a line, without quotes and without the empty one after a last comma. */
  static List<String> fields(String line) {
    List<String> fields = new ArrayList<>();
    boolean quoted = false;
    for (int start = 0, at = 0; at <= line.length(); at++) {
      if (at == line.length()
          ? start < at || fields.isEmpty()
          : line.charAt(at) == ',' && !quoted) {
        fields.add(line.substring(start, at).replace("\"", "").strip());
        start = at + 1;
      }
      quoted ^= at < line.length() && line.charAt(at) == '"';
    }
    return fields;
  }

  boolean hasData() {
    return !lines.line().isEmpty() && !lines.line().startsWith("*");
  }

  /** Visits the fields of each line up to the next keyword. */
  void data(Consumer<List<String>> visitor) {
    for (; hasData(); lines.advance()) {
      visitor.accept(fields(lines.line()));
    }
  }

  void skipData() {
    while (hasData()) {
      lines.advance();
    }
  }
}
