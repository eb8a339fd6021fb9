package rankine.io.cases;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import rankine.hydro.OutputTimes;
import rankine.io.output.picture.Slice;
import rankine.linalg.SmallMatrices;
import rankine.physics.PointVariable;
import rankine.support.Services;

/** What a case asks to have written; docs/reference/probes.md gives the keys. */
public record CaseOutput(
    OutputTimes times, Optional<Slice> slice, List<Lineout> lineouts, List<Gauge> gauges) {
  /** That of a run without a case. */
  public static final CaseOutput NONE =
      new CaseOutput(OutputTimes.NONE, Optional.empty(), List.of(), List.of());

  private static final int MOST_POINTS = 100_000;

  /** Each holds a lock, and so an open file. */
  private static final int MOST_PROBES = 1000;

  private static final int MOST_INTERVALS = 1_000_000;

  /** The columns, arrays and file endings that the writers use themselves. */
  private static final String BUILT_IN_NAMES =
      "[txyzvep]|rho|mesh|density|pressure|(specific_)?energy|velocity(_[xyz])?|position|material|rank|zone|burn_fraction|stress_[xyz]{2}|von_mises|plastic_strain|damage|fraction_\\d+";

  private static final List<String> AXES = List.of("x", "y", "z");

  /** Equally spaced points on a line, both ends included. */
  public record Lineout(String name, double[] from, double[] to, int points) {
    /** A coordinate that both ends share is kept exactly, and so is each end. */
    public double[] point(int number) {
      double share = (double) number / (points - 1);
      return share < 1
          ? SmallMatrices.plus(from, share, SmallMatrices.plus(to, -1, from))
          : to.clone();
    }
  }

  /**
   * A point that is read after each step.
   *
   * @param where its place in the case file, for messages
   * @param moving whether it follows the material that is there at t = 0
   */
  public record Gauge(String where, String name, double[] position, boolean moving) {}

  /** Those of the lineouts, and then those of the gauges. */
  public List<String> names() {
    return Stream.concat(lineouts.stream().map(Lineout::name), gauges.stream().map(Gauge::name))
        .toList();
  }

  static CaseOutput read(CaseValue root, int dimension) {
    Optional<CaseValue> output = root.find("output").map(table -> table.allowing(CaseKeys.OUTPUT));
    Set<String> taken = new HashSet<>();
    return new CaseOutput(
        output
            .map(table -> times(table, root.get("run").get("final_time").number()))
            .orElse(OutputTimes.NONE),
        output.flatMap(table -> table.find("slice")).map(table -> slice(table, dimension)),
        root.tables("lineout").stream().map(table -> lineout(table, dimension, taken)).toList(),
        root.tables("gauge").stream().map(table -> gauge(table, dimension, taken)).toList());
  }

  /** Those that {@code [output] fields} names, each once. */
  static List<PointVariable> variables(CaseValue root) {
    Map<String, PointVariable> named = new LinkedHashMap<>();
    root.find("output")
        .flatMap(table -> table.allowing(CaseKeys.OUTPUT).find("fields"))
        .ifPresent(list -> list.items().forEach(name -> named.put(name.text(), variable(name))));
    return List.copyOf(named.values());
  }

  private static PointVariable variable(CaseValue name) {
    PointVariable variable =
        name.choice(Services.byName(PointVariable.class, PointVariable::name, "a field"));
    if (!variable.name().matches("[a-z][a-z0-9_]*") || variable.name().matches(BUILT_IN_NAMES)) {
      throw name.error(
          "cannot name a column or a file of its own. Have %s take a name of a-z, 0-9 and _ that no built-in output has.",
          variable.getClass().getName());
    }
    return variable;
  }

  private static OutputTimes times(CaseValue table, double finalTime) {
    if (table.find("times").isEmpty() && table.find("interval").isEmpty()) {
      return OutputTimes.NONE;
    }
    CaseValue key = table.either("times", "interval");
    if (key.key().equals("interval")) {
      if (key.above(0, false) * MOST_INTERVALS < finalTime) {
        throw key.error("gives over a million output times before final_time. Make it longer.");
      }
      return OutputTimes.every(key.number());
    }
    if (key.items().isEmpty()) {
      throw key.error("is empty. List some times, or drop the key.");
    }
    return OutputTimes.of(key.items().stream().mapToDouble(time -> time.above(0, true)).toArray());
  }

  private static Slice slice(CaseValue table, int dimension) {
    if (dimension < 3) {
      throw table.error("is for 3D meshes, and this one is " + dimension + "D. Drop it.");
    }
    table.allowing("axis at");
    return new Slice(AXES.indexOf(table.get("axis").choice(AXES)), table.get("at").number());
  }

  private static Lineout lineout(CaseValue table, int dimension, Set<String> taken) {
    String name = name(table.allowing(CaseKeys.LINEOUT), taken);
    double[] from = table.get("from").vector(dimension);
    double[] to = table.get("to").vector(dimension);
    double length = SmallMatrices.norm(SmallMatrices.plus(to, -1, from));
    if (length == 0 || !Double.isFinite(length)) {
      throw table
          .get("to")
          .error("must differ from 'from' by a finite length. For one point, use a [[gauge]].");
    }
    long points = table.get("points").whole();
    if (points < 2 || points > MOST_POINTS) {
      throw table.get("points").error("is %d, but must be from 2 to %d.", points, MOST_POINTS);
    }
    return new Lineout(name, from, to, (int) points);
  }

  private static Gauge gauge(CaseValue table, int dimension, Set<String> taken) {
    String name = name(table.allowing(CaseKeys.GAUGE), taken);

    CaseValue position = table.get("position");
    return new Gauge(position.place(), name, position.vector(dimension), table.isTrue("moving"));
  }

  /**
   * A name ends a file's name, where a step's number may stand too, and where case may not count.
   */
  private static String name(CaseValue table, Set<String> taken) {
    CaseValue key = table.get("name");
    if (!key.text().matches("[A-Za-z0-9_.+-]{1,64}") || key.text().matches("\\d{6,}")) {
      throw key.error(
          "becomes part of a file's name. Give 1 to 64 of a-z, A-Z, 0-9 and _ . + -, and no plain number of six digits or more.");
    }
    if (!taken.add(key.text().toLowerCase(Locale.ROOT))) {
      throw key.error(
          "'" + key.text() + "' is that of another lineout or gauge. Give each its own.");
    }
    if (taken.size() > MOST_PROBES) {
      throw table.error(
          "is one more than the " + MOST_PROBES + " lineouts and gauges that a case may have.");
    }
    return key.text();
  }
}
