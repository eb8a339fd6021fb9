package rankine.io.cases;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rankine.hydro.boundary.BoundaryCondition;
import rankine.hydro.boundary.BoundaryType;
import rankine.hydro.boundary.Wall;
import rankine.hydro.boundary.conditions.OnAxis;
import rankine.hydro.boundary.conditions.Open;
import rankine.hydro.settings.Settings;
import rankine.physics.Material;
import rankine.physics.Symmetry;
import rankine.physics.formula.Profile;
import rankine.support.BadInputException;
import rankine.support.Services;

/** Reads a case's boundary conditions. */
record CaseBoundaries(
    CaseValue root,
    CaseTags tags,
    int dimension,
    Symmetry symmetry,
    Map<String, Material> materials) {
  private static final int MOST_WALLS = 64;

  static SortedMap<String, BoundaryType> types() {
    return Services.byName(BoundaryType.class, BoundaryType::name, "a type of boundary");
  }

  /** Those of all types. */
  static List<String> keys() {
    return Stream.concat(
            Stream.of("attribute", "type"),
            types().values().stream().flatMap(type -> type.keys().stream()))
        .distinct()
        .toList();
  }

  /** The names and numbers to which a case gives conditions. */
  static Set<String> named(CaseValue root) {
    return root.tables("boundary").stream()
        .flatMap(table -> table.find("attribute").stream())
        .flatMap(key -> key.items().stream())
        .map(CaseTags::word)
        .collect(Collectors.toSet());
  }

  /**
   * The target of a case that has an open boundary and names none: the first mesh, unless another
   * boundary moves.
   */
  static Optional<CaseFile.Entry> remap(CaseValue root) {
    List<CaseValue> types =
        root.tables("boundary").stream().flatMap(table -> table.find("type").stream()).toList();
    boolean stays =
        types.stream().allMatch(type -> Set.of(Open.NAME, "slip", "fixed").contains(type.value()));
    return types.stream()
        .filter(type -> type.value().equals(Open.NAME))
        .filter(_ -> root.find("remap").flatMap(table -> table.find("target")).isEmpty())
        .findFirst()
        .map(
            type -> new CaseFile.Entry(type.where(), Settings.REMAP, stays ? "initial" : "smooth"));
  }

  /** By tag. The last entry that covers a tag holds, and every tag but the axis needs one. */
  Map<Integer, BoundaryCondition> conditions() {
    Map<Integer, BoundaryCondition> conditions = new TreeMap<>();
    for (CaseValue table : root.tables("boundary")) {
      BoundaryCondition condition = condition(table.allowing(keys()));
      if (table.find("attribute").isEmpty() && !conditions.isEmpty()) {
        throw table.error(
            "has no attribute, so it would undo all before it. Put it first, or give it one.");
      }
      table
          .find("attribute")
          .map(tags::resolveBoundaries)
          .orElse(tags.boundaries().tags())
          .forEach(tag -> conditions.put(tag, condition));
    }
    List<Integer> open =
        tags.boundaries().tags().stream().filter(tag -> !conditions.containsKey(tag)).toList();
    if (!open.isEmpty() && symmetry == Symmetry.PLANAR) {
      throw lacking(String.join(", ", open.stream().map(tags.boundaries()::label).toList()));
    }
    // Only set-up sees every face, so it tells whether these lie on the axis.
    for (int tag : open) {
      String complaint = String.valueOf(lacking(tags.boundaries().label(tag)).getMessage());
      conditions.put(tag, new OnAxis(complaint));
    }
    return conditions;
  }

  /** The one-sided walls. Each is spelled out in a kernel. */
  static List<Wall> walls(CaseValue root, int dimension) {
    return root.tables("wall", CaseKeys.WALL, MOST_WALLS).stream()
        .map(
            table ->
                new Wall(
                    table.get("point").place(),
                    table.get("point").vector(dimension),
                    table.get("toward").direction(dimension)))
        .toList();
  }

  private BadInputException lacking(String parts) {
    return root.find("boundary")
        .orElse(root)
        .error(
            "gives no condition for %s. Name each in a [[boundary]], or begin with one that has no attribute, which covers all.",
            parts);
  }

  private BoundaryCondition condition(CaseValue table) {
    CaseValue name = table.get("type");
    if (name.text().toLowerCase(Locale.ROOT).matches("(in|out)(flow|let)")
        && !types().containsKey(name.text())) {
      throw name.error(
          "is %s, but one type serves both ways: type = 'open', with the material, density, pressure and velocity outside. A key that is left out takes the first state just inside.",
          name.text());
    }
    BoundaryType type = name.choice(types());
    for (String key : table.keys()) {
      if (!key.equals("type") && !key.equals("attribute") && !type.keys().contains(key)) {
        throw table
            .get(key)
            .error(
                "has no meaning on a " + type.name() + " boundary. Drop it, or change the type.");
      }
    }
    return type.read(new Keys(table, dimension, materials));
  }

  private record Keys(CaseValue table, int dimension, Map<String, Material> materials)
      implements BoundaryType.Keys {
    @Override
    public boolean has(String key) {
      return table.find(key).isPresent();
    }

    @Override
    public Material material(String key) {
      return table.get(key).choice(materials);
    }

    private Profile profile(CaseValue key) {
      Profile profile = key.profile(FormulaParser.events(dimension));
      return profile.formula().uses() == 0 ? Profile.of(key.where(), key.number()) : profile;
    }

    @Override
    public Profile profile(String key) {
      return profile(table.get(key));
    }

    @Override
    public List<Profile> vector(String key) {
      return table.get(key).perAxis(dimension).stream().map(this::profile).toList();
    }

    @Override
    public double number(String key, double fallback, double least, double most) {
      double number = table.find(key).map(CaseValue::number).orElse(fallback);
      if (number < least || number > most) {
        throw table
            .get(key)
            .error(
                "is %s, but must be from %s to %s.",
                number,
                BigDecimal.valueOf(least).stripTrailingZeros().toPlainString(),
                BigDecimal.valueOf(most).stripTrailingZeros().toPlainString());
      }
      return number;
    }
  }
}
