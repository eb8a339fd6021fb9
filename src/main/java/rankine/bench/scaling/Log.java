package rankine.bench.scaling;

import java.util.Optional;
import java.util.regex.Pattern;

/** What one run printed. Each pattern has one group, and ^ and $ stand for a line's ends. */
record Log(String text) {
  Optional<String> find(String pattern) {
    return Pattern.compile(pattern, Pattern.MULTILINE)
        .matcher(text)
        .results()
        .findFirst()
        .map(match -> match.group(1));
  }

  String required(String pattern, String what) {
    return find(pattern).orElseThrow(() -> new IllegalArgumentException("it has no " + what));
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
