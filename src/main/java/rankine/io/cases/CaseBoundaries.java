package rankine.io.cases;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import rankine.hydro.Scenario;
import rankine.support.Text;

/** Reads a case's boundary conditions. */
record CaseBoundaries(CaseValue root, CaseTags tags, int dimension) {
  private static final double CORNER_DEGREES = 25;

  /** By tag. The last entry that covers a tag holds, and every tag needs one. */
  Map<Integer, Scenario.Condition> conditions() {
    Map<Integer, Scenario.Condition> conditions = new TreeMap<>();
    for (CaseValue table : root.tables("boundary")) {
      Scenario.Condition condition = condition(table.allowing(CaseKeys.BOUNDARY));
      if (table.find("attribute").isEmpty() && !conditions.isEmpty()) {
        throw table.error(
            "has no attribute, so it would undo all before it. Put it first, or give it one.");
      }
      table
          .find("attribute")
          .map(key -> CaseTags.resolve(key, tags.boundaries(), "boundary"))
          .orElse(tags.boundaries().keySet())
          .forEach(tag -> conditions.put(tag, condition));
    }
    List<String> open =
        tags.boundaries().entrySet().stream()
            .filter(part -> !conditions.containsKey(part.getKey()))
            .map(CaseTags::label)
            .toList();
    if (!open.isEmpty()) {
      throw root.find("boundary")
          .orElse(root)
          .error(
              "gives no condition for "
                  + String.join(", ", open)
                  + ". Name each in a [[boundary]], or begin with one that has no attribute, which covers all.");
    }
    return conditions;
  }

  private Scenario.Condition condition(CaseValue table) {
    String type = table.get("type").choice(List.of("slip", "fixed", "free", "piston", "pressure"));
    List<String> own =
        Text.words(
            switch (type) {
              case "slip" -> "corner_angle";
              case "piston" -> "corner_angle velocity";
              case "pressure" -> "pressure";
              default -> "";
            });
    for (String key : List.of("velocity", "pressure", "corner_angle")) {
      if (!own.contains(key) && table.find(key).isPresent()) {
        throw table
            .get(key)
            .error("has no meaning on a " + type + " boundary. Drop it, or change the type.");
      }
    }
    return switch (type) {
      case "slip" -> new Scenario.Wall(new double[dimension], cornerAngle(table));
      case "piston" ->
          new Scenario.Wall(table.get("velocity").vector(dimension), cornerAngle(table));
      case "pressure" -> new Scenario.Surface(table.get("pressure").number());
      case "free" -> new Scenario.Surface(0);
      default -> new Scenario.Fixed();
    };
  }

  private static double cornerAngle(CaseValue table) {
    double degrees =
        table.find("corner_angle").map(key -> key.above(1, true)).orElse(CORNER_DEGREES);
    if (degrees > 60) {
      throw table.get("corner_angle").error("must be from 1 to 60 degrees.");
    }
    return Math.toRadians(degrees);
  }
}
