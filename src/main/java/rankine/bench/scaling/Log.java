package rankine.bench.scaling;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** What one run printed. Each pattern has one group, and ^ and $ stand for a line's ends. */
record Log(String text) {
  private static final String OPTIONS = "Options used:";

  /** The runs in what Rankine or Laghos printed. A solver's log may hold several. */
  static List<Measurement> read(String text) {
    if (text.contains(OPTIONS)) {
      return Arrays.stream(text.split(OPTIONS, -1))
          .skip(1)
          .map(run -> new SolverLog(new Log(run)).measurement())
          .toList();
    }
    Log log = new Log(text);
    StudyRun study = new StudyRun(fact -> log.find(fact.pattern));
    Map<String, Double> figures = study.figures(1e-3);
    int ranks =
        log.ranks().orElseThrow(() -> new IllegalArgumentException("it has no count of ranks"));
    return List.of(study.measurement(ranks, log.threads(), figures));
  }

  Optional<String> find(String pattern) {
    return Pattern.compile(pattern, Pattern.MULTILINE)
        .matcher(text)
        .results()
        .findFirst()
        .map(match -> match.group(1));
  }

  /** Laghos does not print them. */
  Optional<Integer> ranks() {
    return find("^In use: (\\d+) rank").map(Integer::valueOf);
  }

  /** On each rank. */
  int threads() {
    return find("^In use: .*, (\\d+) threads? in all")
        .flatMap(all -> ranks().map(ranks -> Math.ceilDiv(Integer.parseInt(all), ranks)))
        .orElse(1);
  }
}
