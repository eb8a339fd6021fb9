package rankine.io.cases;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;
import rankine.hydro.settings.Setting;
import rankine.hydro.settings.Settings;
import rankine.support.Text;

/** The keys of a case's tables, and advice on a name that is not among the known ones. */
final class CaseKeys {
  static final List<String> TOP =
      Text.words(
          "version title gravity parameters mesh run remap material region blast detonator boundary wall exact output lineout gauge");
  static final List<String> MESH = Text.words("file box split refine periodic transform symmetry");
  static final List<String> RUN = Stream.concat(ofSettings("run"), Stream.of("viscosity")).toList();
  static final List<String> REMAP = ofSettings("remap").toList();
  static final List<String> REGION =
      Text.words(
          "attribute box sphere half_space where material density pressure specific_energy velocity");
  static final List<String> BLAST = Text.words("position energy");
  static final List<String> DETONATOR = Text.words("position time normal through");
  static final List<String> WALL = Text.words("point toward");
  static final List<String> EXACT = Text.words("density pressure velocity");
  static final List<String> OUTPUT = Text.words("times interval slice fields");
  static final List<String> LINEOUT = Text.words("name from to points");
  static final List<String> GAUGE = Text.words("name position moving");

  private CaseKeys() {}

  /** For a key that a table does not have: a near one of its own, or else the table that has it. */
  static String advice(String key, List<String> known) {
    return homes().stream()
        .filter(home -> home.getValue().contains(key) && nearest(key, known).isEmpty())
        .findFirst()
        .map(home -> "It belongs " + home.getKey() + ".")
        .orElseGet(() -> suggestion(key, known));
  }

  static String suggestion(String typed, Collection<String> known) {
    return known.isEmpty()
        ? "There are none."
        : nearest(typed, known).map(name -> "Did you mean " + name + "? ").orElse("")
            + "The choices are: "
            + String.join(", ", known)
            + ".";
  }

  /** A name counts as near if at least half of it is as typed. */
  private static Optional<String> nearest(String typed, Collection<String> known) {
    return known.stream()
        .filter(name -> 2 * distance(typed, name) <= name.length())
        .min(Comparator.comparingInt(name -> distance(typed, name)));
  }

  private static int distance(String typed, String name) {
    String one = typed.toLowerCase(Locale.ROOT);
    String other = name.toLowerCase(Locale.ROOT);
    return one.length() > 3 && other.contains(one)
        ? 1
        : LevenshteinDistance.getDefaultInstance().apply(one, other);
  }

  /** Each place in a case, in words, with its keys. */
  static List<Map.Entry<String, List<String>>> homes() {
    return List.of(
        Map.entry("in [mesh]", MESH),
        Map.entry("in [run]", RUN),
        Map.entry("in [remap]", REMAP),
        Map.entry("in a [[region]]", REGION),
        Map.entry("in a [[blast]]", BLAST),
        Map.entry("in a [[detonator]]", DETONATOR),
        Map.entry("in a [[boundary]]", CaseBoundaries.keys()),
        Map.entry("in a [[wall]]", WALL),
        Map.entry("in [exact]", EXACT),
        Map.entry("in [output]", OUTPUT),
        Map.entry("in a [[lineout]]", LINEOUT),
        Map.entry("in a [[gauge]]", GAUGE),
        Map.entry("in a table of its own", Text.words("parameters mesh run remap exact output")),
        Map.entry("at the top, before the first table", TOP));
  }

  private static Stream<String> ofSettings(String table) {
    return Settings.all().stream()
        .map(Setting::key)
        .filter(key -> key.startsWith(table + "."))
        .map(key -> key.substring(table.length() + 1));
  }
}
