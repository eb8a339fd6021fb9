package rankine.io.cases;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tomlj.TomlTable;
import rankine.hydro.Scenario;
import rankine.hydro.Scenario.Extent;
import rankine.linalg.SmallMatrices;
import rankine.mesh.BaseMesh;
import rankine.mesh.Bounds;
import rankine.physics.EquationOfState;
import rankine.physics.Material;
import rankine.physics.eos.FormulaLaw;
import rankine.physics.eos.Jwl;
import rankine.physics.eos.PressureFloor;
import rankine.physics.formula.Formula;
import rankine.physics.formula.Profile;

/** Reads a case's materials and regions. */
record CaseRegions(CaseValue root, CaseTags tags, BaseMesh mesh) {
  /** A centre this near to a shape's surface, in sizes of the mesh's coordinates, lies on it. */
  private static final double NEAR = 1e-13;

  /** By name. */
  static Map<String, Material> materials(CaseValue root) {
    Map<String, Material> materials = new TreeMap<>();
    Map<String, EquationOfState> laws = EquationOfState.available();
    CaseValue table = root.get("material");
    table.keys().forEach(name -> materials.put(name, material(table.get(name), laws)));
    return materials;
  }

  List<Scenario.Region> regions(Map<String, Material> materials) {
    if (root.tables("region").isEmpty()) {
      throw root.get("region").error("is empty. Add a [[region]].");
    }
    return root.tables("region").stream().map(region -> region(region, materials)).toList();
  }

  private static Material material(CaseValue table, Map<String, EquationOfState> laws) {
    if (!(table.value() instanceof TomlTable)) {
      throw table.error(
          "needs a material to belong to. Give each a table with its name, such as [material.air].");
    }
    List<String> names = Stream.concat(laws.keySet().stream(), Stream.of(FormulaLaw.NAME)).toList();
    boolean isFormula = !laws.containsKey(table.get("eos").choice(names));
    EquationOfState plain = isFormula ? formula(table) : table.get("eos").choice(laws);
    List<String> keys = new ArrayList<>(List.of("eos", CaseSources.HEATING));
    new PressureFloor(plain).constants().forEach(constant -> keys.add(constant.key()));
    keys.addAll(isFormula ? List.of("pressure") : List.of());
    keys.addAll(plain instanceof Jwl ? CaseExplosives.KEYS : CaseStrength.KEYS);
    table.allowing(keys);
    EquationOfState law =
        table.find(PressureFloor.KEY).isPresent() ? new PressureFloor(plain) : plain;
    double[] constants =
        law.constants().stream()
            .mapToDouble(each -> table.get(each.key()).above(each.bound(), each.mayEqualBound()))
            .toArray();
    Material fluid = new Material(table.key(), law, constants);
    return CaseExplosives.explosive(table, fluid).with(CaseStrength.read(table));
  }

  private static EquationOfState formula(CaseValue table) {
    Formula pressure = table.get("pressure").formula(List.of("rho", "e"));
    return new FormulaLaw((density, energy) -> pressure.expr(density, energy));
  }

  private Scenario.Region region(CaseValue table, Map<String, Material> materials) {
    table.allowing(CaseKeys.REGION);
    CaseValue density = table.get("density");
    if (density.value() instanceof Number) {
      density.above(0, false);
    }

    Optional<Extent> extent = extent(table);
    Material material = table.get("material").choice(materials);
    Scenario.Region region =
        new Scenario.Region(
            table.place(),
            extent,
            _ -> material,
            field(density),
            material
                .explosive()
                .map(unlit -> CaseExplosives.energy(table, unlit))
                .orElseGet(() -> field(table.either("pressure", "specific_energy"))),
            table.find("pressure").isPresent(),
            table
                .find("velocity")
                .map(key -> key.perAxis(dimension()).stream().map(this::field).toList())
                .orElse(Collections.nCopies(dimension(), Profile.of(table.where(), 0))));
    if ((region.density().formula().uses() | region.heat().formula().uses()) == 0) {
      CaseStrength.check(
          root.get("material").get(material.name()), region, new double[dimension()]);
    }
    return region;
  }

  private Profile field(CaseValue key) {
    return key.profile(FormulaParser.coordinates(dimension()));
  }

  /** The zones that meet all the conditions given, if there are any. */
  private Optional<Extent> extent(CaseValue table) {
    return Stream.of(
            table.find("attribute").map(this::attribute),
            table.find("box").map(this::box),
            table.find("sphere").map(this::sphere),
            table.find("half_space").map(this::halfSpace),
            table
                .find("where")
                .map(this::field)
                .<Extent>map(formula -> (_, x) -> formula.at(x) > 0))
        .flatMap(Optional::stream)
        .reduce((one, other) -> (zone, x) -> one.holds(zone, x) && other.holds(zone, x));
  }

  private Extent attribute(CaseValue key) {
    Set<Integer> chosen = CaseTags.resolve(key, tags.zones(), "zone attribute", "");
    return (zone, _) -> chosen.contains(tags.attribute().applyAsInt(zone));
  }

  private Extent box(CaseValue key) {
    Bounds box = key.allowing("low high").box(dimension());
    double[] slack = IntStream.range(0, dimension()).mapToDouble(this::slack).toArray();
    return (_, x) -> {
      boolean inside = true;
      for (int c = 0; c < x.length; c++) {
        inside &= Math.max(box.low()[c] - x[c], x[c] - box.high()[c]) <= slack[c];
      }
      return inside;
    };
  }

  private Extent sphere(CaseValue key) {
    double[] centre = key.allowing("center radius").get("center").vector(dimension());
    double radius = key.get("radius").above(0, false) + sum(this::slack);
    return (_, x) -> SmallMatrices.norm(SmallMatrices.plus(x, -1, centre)) <= radius;
  }

  private Extent halfSpace(CaseValue key) {
    double[] point = key.allowing("point toward").get("point").vector(dimension());
    double[] toward = key.get("toward").direction(dimension());
    double slack = sum(c -> slack(c) * Math.abs(toward[c]));
    return (_, x) -> SmallMatrices.dot(SmallMatrices.plus(x, -1, point), toward) + slack >= 0;
  }

  /** So that round-off, which changes with the unit of length, decides for no zone. */
  private double slack(int axis) {
    Bounds bounds = mesh.bounds();
    return NEAR * Math.max(Math.abs(bounds.low()[axis]), Math.abs(bounds.high()[axis]));
  }

  private int dimension() {
    return mesh.dimension();
  }

  private double sum(IntToDoubleFunction term) {
    return IntStream.range(0, dimension()).mapToDouble(term).sum();
  }
}
