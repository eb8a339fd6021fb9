package rankine.io.cases;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import rankine.hydro.Scenario;
import rankine.physics.Symmetry;
import rankine.support.BadInputException;
import rankine.support.Text;

/** Reads a case's boundary conditions. */
record CaseBoundaries(CaseValue root, CaseTags tags, int dimension, Symmetry symmetry) {
  private static final double CORNER_DEGREES = 25;

  /** By tag. The last entry that covers a tag holds, and every tag but the axis needs one. */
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
    List<Map.Entry<Integer, String>> open =
        tags.boundaries().entrySet().stream()
            .filter(part -> !conditions.containsKey(part.getKey()))
            .toList();
    if (!open.isEmpty() && symmetry == Symmetry.PLANAR) {
      throw lacking(String.join(", ", open.stream().map(CaseTags::label).toList()));
    }
    // Only set-up sees every face, so it tells whether these lie on the axis.
    for (Map.Entry<Integer, String> part : open) {
      String complaint = String.valueOf(lacking(CaseTags.label(part)).getMessage());
      conditions.put(part.getKey(), new Scenario.Axis(symmetry, complaint));
    }
    return conditions;
  }

  private BadInputException lacking(String parts) {
    return root.find("boundary")
        .orElse(root)
        .error(
            "gives no condition for "
                + parts
                + ". Name each in a [[boundary]], or begin with one that has no attribute, which covers all.");
  }

  private List<String> variables() {
    return Stream.concat(Formula.coordinates(dimension).stream(), Stream.of("t")).toList();
  }

  private boolean varies(CaseValue key) {
    return !(key.value() instanceof Number)
        && variables().stream()
            .anyMatch(key.parsed(text -> Formula.parse(text, variables()))::uses);
  }

  private Scenario.Field field(CaseValue key) {
    if (varies(key)) {
      return new Scenario.Field(key.where(), key.parsed(text -> Formula.parse(text, variables())));
    }
    double constant = key.number();
    return new Scenario.Field(key.where(), _ -> constant);
  }

  private Scenario.Condition piston(CaseValue velocity, double cornerAngle) {
    List<CaseValue> components = velocity.perAxis(dimension);
    return components.stream().anyMatch(this::varies)
        ? new Scenario.Piston(components.stream().map(this::field).toList(), cornerAngle)
        : new Scenario.Wall(velocity.vector(dimension), cornerAngle);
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
      case "piston" -> piston(table.get("velocity"), cornerAngle(table));
      case "pressure" ->
          varies(table.get("pressure"))
              ? new Scenario.Load(field(table.get("pressure")))
              : new Scenario.Surface(table.get("pressure").number());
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
