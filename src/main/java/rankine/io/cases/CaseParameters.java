package rankine.io.cases;

import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import rankine.physics.formula.Operation;
import rankine.support.BadInputException;
import rankine.support.Text;

/**
 * Reads a case's {@code [parameters]}: names for numbers and formulas, which any later formula may
 * use.
 */
final class CaseParameters {
  private static final int MOST = 200;

  /** Those of all kinds of formula. */
  private static final List<String> VARIABLES =
      Text.words("x y z t rho e plastic_strain strain_rate");

  private CaseParameters() {}

  /** The text of each, in the file's order and with these overrides. */
  static Map<String, String> read(CaseValue root, Map<String, String> overrides) {
    List<CaseValue> entries =
        root.find("parameters").stream()
            .flatMap(table -> table.keys().stream().map(table::get))
            .sorted(Comparator.comparingInt(CaseValue::line))
            .toList();
    List<String> names = entries.stream().map(CaseValue::key).toList();
    for (String name : overrides.keySet()) {
      if (!names.contains(name)) {
        throw new BadInputException(
            "--set names %s, which is not among the [parameters] of %s. %s",
            name, root.file(), CaseKeys.suggestion(name, names));
      }
    }
    if (entries.size() > MOST) {
      throw entries
          .get(MOST)
          .error("is one more than the " + MOST + " parameters that a case may have.");
    }
    Map<String, String> texts = new LinkedHashMap<>();
    for (CaseValue entry : entries) {
      checkName(entry);
      var _ = entry.with(texts).formula(VARIABLES);
      String text =
          overrides.getOrDefault(
              entry.key(),
              entry.value() instanceof String own ? own : Double.toString(entry.number()));
      try {
        var _ = FormulaParser.parse(text, VARIABLES, texts);
      } catch (IllegalArgumentException e) {
        throw new BadInputException(
            Text.format(
                "--set %s=%s is not a valid formula: %s.", entry.key(), text, e.getMessage()),
            e);
      }
      texts.put(entry.key(), text);
    }
    return texts;
  }

  private static void checkName(CaseValue entry) {
    String name = entry.key();
    if (!name.matches("[A-Za-z][A-Za-z0-9_]*")) {
      throw entry.error(
          "is no name for a formula. Begin with a letter, and go on with letters, digits and _.");
    }
    if (VARIABLES.contains(name)
        || name.equals("pi")
        || Arrays.stream(Operation.values())
            .anyMatch(operation -> operation.symbol().equals(name))) {
      throw entry.error("has a meaning in formulas already. Give the parameter another name.");
    }
  }
}
