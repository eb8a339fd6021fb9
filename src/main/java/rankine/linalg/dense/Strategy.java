package rankine.linalg.dense;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parts of a {@link Split} that the user forces; the planner chooses the rest. */
public record Strategy(Optional<Triple> grid, Optional<Triple> steps) {
  public static final Strategy FREE = new Strategy(Optional.empty(), Optional.empty());

  private static final Pattern STEP = Pattern.compile("([ps])([mnk])([1-9]\\d{0,8})");

  /** Reads a list such as pm2,sm2,pk2: parallel or sequential, an axis, and the number of parts. */
  public static Strategy parse(String text) {
    Map<String, Triple> parts = new HashMap<>();
    for (String word : text.isBlank() ? new String[0] : text.split(",", -1)) {
      Matcher step = STEP.matcher(word.strip());
      if (!step.matches()) {
        throw new IllegalArgumentException(
            "a list such as pm2,sm2,pk2: p (parallel) or s (sequential), then m, n or k, then a count from 1");
      }
      Axis axis = Axis.valueOf(step.group(2).toUpperCase(Locale.ROOT));
      Triple before = parts.getOrDefault(step.group(1), Triple.ONES);
      Triple after = before.with(axis, before.get(axis) * Long.parseLong(step.group(3)));
      if (after.volume() > Integer.MAX_VALUE) {
        throw new IllegalArgumentException("a list that makes fewer than 2^31 parts");
      }
      parts.put(step.group(1), after);
    }
    return new Strategy(Optional.ofNullable(parts.get("p")), Optional.ofNullable(parts.get("s")));
  }
}
