package rankine.bench.scaling;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import rankine.support.Text;

/**
 * The text of {@link Measurement#setting}: a short name, then "; key=value" for each other thing
 * that shapes the work. A table shows only those that tell its runs apart.
 */
record StudySetting(String name, Map<String, String> details) {
  /**
   * The checksum of the input files. Laghos prints none, so a run without one differs from no other
   * by it.
   */
  static final String CHECKSUM = "checksum";

  /** These change with the size, so they may differ along a weak series. */
  private static final List<String> OF_SIZE =
      Text.words("m box widths matrix shape lattice " + CHECKSUM);

  /** These change with the ranks, so they may differ along any series. */
  private static final List<String> OF_RANKS = Text.words("c pt grid plan blocks halos");

  /** These are Rankine's ways to do the work, and leave it the same as Laghos's. */
  private static final List<String> OWN = Text.words("c pt simd-lanes transport " + CHECKSUM);

  static StudySetting named(String name) {
    return new StudySetting(name.replace("; ", ";"), new LinkedHashMap<>());
  }

  private static StudySetting of(Measurement run) {
    String[] parts = run.setting().split("; ", -1);
    StudySetting setting = named(parts[0]);
    Arrays.stream(parts, 1, parts.length)
        .map(part -> (part.contains("=") ? part : part + "=yes").split("=", 2))
        .forEach(pair -> setting.with(pair[0], pair[1]));
    return setting;
  }

  StudySetting with(String key, String value) {
    details.put(key, value.replace("; ", ";"));
    return this;
  }

  /** Adds a detail unless it has its usual value. */
  StudySetting with(String key, String value, String usual) {
    return value.equals(usual) ? this : with(key, value);
  }

  String text() {
    return name
        + details.entrySet().stream().map(detail -> "; " + detail).collect(Collectors.joining());
  }

  static String fileName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** Whether two runs solved the same problem, in whatever way. */
  static boolean sameWork(Measurement one, Measurement other) {
    return work(one).equals(work(other));
  }

  private static StudySetting work(Measurement run) {
    StudySetting setting = of(run);
    OWN.forEach(setting.details::remove);
    return setting;
  }

  /** The runs, each with only the details in which it differs from one that it would else join. */
  static List<Measurement> distinguish(List<Measurement> runs) {
    Set<String> keys = new HashSet<>();
    runs.forEach(run -> keys.addAll(of(run).details.keySet()));
    Map<List<Object>, Set<Optional<String>>> values = new HashMap<>();
    for (Measurement run : runs) {
      Map<String, String> details = of(run).details;
      for (String key : keys) {
        Optional<String> value = Optional.ofNullable(details.get(key));
        if (value.isPresent() || !key.equals(CHECKSUM)) {
          values.computeIfAbsent(peers(run, key), _ -> new HashSet<>()).add(value);
        }
      }
    }
    List<Measurement> result = new ArrayList<>();
    for (Measurement run : runs) {
      StudySetting shown = of(run);
      shown
          .details
          .keySet()
          .removeIf(key -> values.getOrDefault(peers(run, key), Set.of()).size() == 1);
      result.add(
          new Measurement(
              run.program(), shown.text(), run.ranks(), run.threads(), run.size(), run.figures()));
    }
    return result;
  }

  /** Equal for the runs among which a difference in that detail counts. */
  private static List<Object> peers(Measurement run, String key) {
    return List.of(
        key,
        of(run).name,
        OF_SIZE.contains(key) || OF_RANKS.contains(key) ? run.size() : 0,
        OF_RANKS.contains(key) ? run.ranks() : 0);
  }
}
