package rankine.bench.scaling;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Where the time of a run of the solver goes. */
final class TimeShares {
  /** The parts of the time loop, in the order in which they stack. */
  static final List<String> PARTS =
      List.of("Velocity solve %", "Forces %", "Update %", "Energy solve %", "Other %");

  private static final List<String> TIMERS = List.of("T1", "T2", "T3", Measurement.ENERGY);
  private static final String IMBALANCE = "Imbalance %";

  static final List<String> COLUMNS = Stream.concat(PARTS.stream(), Stream.of(IMBALANCE)).toList();

  private TimeShares() {}

  /**
   * Parts that add up to 100; none for a run without the solver's timers. A timer counts with its
   * mean over the ranks where that is known. Laghos does not print its time loop, so it has no
   * rest.
   */
  static Map<String, Double> of(Measurement run) {
    Map<String, Double> figures = run.figures();
    Map<String, Double> shares = new LinkedHashMap<>();
    for (int i = 0; i < TIMERS.size(); i++) {
      String part = PARTS.get(i);
      Optional.ofNullable(
              figures.getOrDefault(Measurement.mean(TIMERS.get(i)), figures.get(TIMERS.get(i))))
          .ifPresent(seconds -> shares.put(part, seconds));
    }
    double timed = shares.values().stream().mapToDouble(seconds -> seconds).sum();
    if (!(timed > 0 && Double.isFinite(timed))) {
      return Map.of();
    }
    double whole = Math.max(timed, figures.getOrDefault(Measurement.TIME, 0.0));
    if (figures.containsKey(Measurement.TIME)) {
      shares.put(PARTS.getLast(), whole - timed);
    }
    shares.replaceAll((_, seconds) -> 100 * seconds / whole);
    double mean = figures.getOrDefault(Measurement.mean("T3"), 0.0);
    if (mean > 0 && figures.containsKey("T3")) {
      shares.put(IMBALANCE, 100 * Math.max(0, figures.get("T3") / mean - 1));
    }
    return shares;
  }
}
