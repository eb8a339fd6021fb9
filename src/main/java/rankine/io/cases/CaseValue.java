package rankine.io.cases;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;
import rankine.linalg.SmallMatrices;
import rankine.mesh.Bounds;
import rankine.physics.formula.Formula;
import rankine.physics.formula.Profile;
import rankine.support.BadInputException;
import rankine.support.Text;

/**
 * A value in a case file, which knows its line and refuses to be read as what it is not.
 *
 * @param key how messages call it
 * @param parameters the text for which each name stands in its formulas
 */
record CaseValue(String file, int line, String key, Object value, Map<String, String> parameters) {
  static CaseValue parse(String file, String text) {
    List<String> lines = text.lines().toList();
    TomlParseResult result = Toml.parse(String.join("\n", lines));
    if (result.hasErrors()) {
      TomlParseError first = result.errors().getFirst();
      throw new BadInputException(
          "%s, line %d: this is not valid TOML: %s. %s",
          file,
          first.position().line(),
          String.valueOf(first.getMessage()).replaceAll("\\s+", " "),
          remedy(lines, first.position()));
    }
    return new CaseValue(file, 1, "the case", result, Map.of());
  }

  /** What comes with text that was copied from a page is hard to see, and so is named. */
  private static String remedy(List<String> lines, TomlPosition at) {
    int found =
        lines.stream()
            .skip(at.line() - 1L)
            .limit(1)
            .flatMapToInt(String::codePoints)
            .skip(at.column() - 1L)
            .findFirst()
            .orElse(' ');
    if (found > '~') {
      return Text.format(
          "Column %d has the character %s; type a plain one there.",
          at.column(), Character.getName(found));
    }
    return found == '`'
        ? "Delete the lines of Markdown's fence, ```."
        : "Give each key once, numbers like 0.5, and texts, paths and formulas in 'quotes'.";
  }

  String place() {
    return file + ", line " + line;
  }

  String where() {
    return place() + ": " + key;
  }

  /** The complaint follows the key, as in "must be a number". */
  BadInputException error(String complaint, Object... values) {
    return new BadInputException(
        (where() + " " + Text.message(complaint, values)).replaceAll("\\R", " "));
  }

  private TomlTable table() {
    if (value instanceof TomlTable table) {
      return table;
    }
    throw error(
        value instanceof TomlArray
            ? "must be one table of keys, not a list or [[" + key + "]]."
            : "must be a table of keys.");
  }

  List<String> keys() {
    return List.copyOf(table().keySet());
  }

  /** This table, if it has no other keys than these. */
  CaseValue allowing(List<String> known) {
    if (!(value instanceof TomlTable || value instanceof TomlArray)) {
      throw error("must be a table of keys. They are: " + String.join(", ", known) + ".");
    }
    for (String name : keys()) {
      if (!known.contains(name)) {
        throw get(name).error("is not a key of " + key + ". " + CaseKeys.advice(name, known));
      }
    }
    return this;
  }

  CaseValue allowing(String known) {
    return allowing(Text.words(known));
  }

  Optional<CaseValue> find(String name) {
    List<String> path = List.of(name);
    TomlPosition position = table().inputPositionOf(path);
    int at = position == null ? line : position.line();
    return Optional.ofNullable(table().get(path)).map(found -> part(at, name, found));
  }

  private CaseValue part(int at, String name, Object own) {
    return new CaseValue(file, at, name, own, parameters);
  }

  CaseValue get(String name) {
    return find(name).orElseThrow(() -> error("lacks the key " + name + ". Add it."));
  }

  /** The key of two that this table has. */
  CaseValue either(String one, String other) {
    if (find(one).isPresent() == find(other).isPresent()) {
      throw error("needs either " + one + " or " + other + ", and not both.");
    }
    return find(one).orElseGet(() -> get(other));
  }

  /** The entries of a list; a lone value counts as a list of one. */
  List<CaseValue> items() {
    if (value instanceof TomlArray array) {
      return IntStream.range(0, array.size())
          .mapToObj(i -> part(array.inputPositionOf(i).line(), key, array.get(i)))
          .toList();
    }
    return List.of(this);
  }

  /** The tables of [[name]]. */
  List<CaseValue> tables(String name) {
    Optional<CaseValue> list = find(name);
    if (list.isPresent() && !(list.get().value instanceof TomlArray)) {
      throw list.get().error("must be written [[" + name + "]], as there may be several.");
    }
    return list.map(CaseValue::items).orElse(List.of());
  }

  /** Those tables, of which there may be so many, with no other keys than these. */
  List<CaseValue> tables(String name, List<String> known, int most) {
    List<CaseValue> tables = tables(name);
    if (tables.size() > most) {
      throw tables.get(most).error("is one more than the " + most + " that a case may have.");
    }
    return tables.stream().map(table -> table.allowing(known)).toList();
  }

  List<CaseValue> perAxis(int dimension) {
    if (!(value instanceof TomlArray array) || array.size() != dimension) {
      throw error(
          "must be a list of %s in brackets, one for each axis of this %sD mesh.",
          Text.count(dimension, "value"), dimension);
    }
    return items();
  }

  /** The entries of a key that has one for each axis; none if the table lacks it. */
  List<CaseValue> perAxis(String name, int dimension) {
    return find(name).map(list -> list.perAxis(dimension)).orElse(List.of());
  }

  String text() {
    if (value instanceof String text) {
      return text;
    }
    throw error("must be a text in quotes.");
  }

  String choice(Collection<String> known) {
    if (!known.contains(text())) {
      throw error("cannot be '" + text() + "'. " + CaseKeys.suggestion(text(), known));
    }
    return text();
  }

  /** What this text stands for. */
  <T> T choice(Map<String, T> known) {
    return Objects.requireNonNull(known.get(choice(known.keySet())));
  }

  /** The constant whose name this text is, in lower case. */
  <E extends Enum<E>> E choice(E[] constants) {
    Map<String, E> known = new TreeMap<>();
    Arrays.stream(constants).forEach(each -> known.put(each.name().toLowerCase(Locale.ROOT), each));
    return choice(known);
  }

  long whole() {
    if (value instanceof Long number) {
      return number;
    }
    if (value instanceof String text && parameters.keySet().stream().anyMatch(text::contains)) {
      double number = number();
      if (number != Math.rint(number) || Math.abs(number) > 0x1p53) {
        throw error("is " + number + ", but must be a whole number.");
      }
      return (long) number;
    }
    throw error("must be a whole number, with no point and no quotes.");
  }

  /** A number, or a formula in these variables. */
  Formula formula(List<String> variables) {
    if (value instanceof Number number) {
      return Formula.of(number.doubleValue());
    }
    if (!(value instanceof String text)) {
      throw error("must be a number, or a formula in quotes.");
    }
    try {
      return FormulaParser.parse(text, variables, parameters);
    } catch (IllegalArgumentException e) {
      throw error("is not a valid formula: " + e.getMessage() + ".");
    }
  }

  /** Such a formula with its place in the file. */
  Profile profile(List<String> variables) {
    return new Profile(where(), formula(variables));
  }

  /** This value, with these parameters in it and in all its parts. */
  CaseValue with(Map<String, String> named) {
    return new CaseValue(file, line, key, value, named);
  }

  /** A finite number, or a formula without coordinates. */
  double number() {
    double number = formula(List.of()).applyAsDouble(new double[0]);
    if (!Double.isFinite(number)) {
      throw error("must be finite.");
    }
    return number;
  }

  double above(double bound, boolean orEqual) {
    double number = number();
    if (number < bound || (number == bound && !orEqual)) {
      throw error(
          "is " + number + ", but must be " + (orEqual ? "at least " : "above ") + bound + ".");
    }
    return number;
  }

  double[] vector(int dimension) {
    return perAxis(dimension).stream().mapToDouble(CaseValue::number).toArray();
  }

  /** This vector, scaled to the length 1. */
  double[] direction(int dimension) {
    double[] vector = vector(dimension);
    double largest = Arrays.stream(vector).map(Math::abs).max().orElseThrow();
    if (largest == 0) {
      throw error("must not be zero.");
    }
    return SmallMatrices.unit(Arrays.stream(vector).map(entry -> entry / largest).toArray());
  }

  /** The corners low and high of this table. */
  Bounds box(int dimension) {
    Bounds box = new Bounds(get("low").vector(dimension), get("high").vector(dimension));
    if (IntStream.range(0, dimension).anyMatch(axis -> box.width(axis) <= 0)) {
      throw get("high").error("must be above low along every axis.");
    }
    return box;
  }

  /** Whether a key of this table is true; one that is absent is false. */
  boolean isTrue(String name) {
    return find(name).map(CaseValue::truth).orElse(false);
  }

  boolean truth() {
    if (!(value() instanceof Boolean truth)) {
      throw error("must be true or false, with no quotes.");
    }
    return truth;
  }
}
