package rankine.cli.flags;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import rankine.support.BadInputException;

/** The flags of one command line, as typed. Every value has passed its flag's parser. */
public record Options(Map<Flag<?>, String> given) {
  public <T> T get(Flag<T> flag) {
    return flag.parse(text(flag));
  }

  public String text(Flag<?> flag) {
    return given.getOrDefault(flag, flag.fallback());
  }

  public boolean has(Flag<?> flag) {
    return given.containsKey(flag);
  }

  public Options with(Flag<?> flag, Object value) {
    return overriddenBy(new Options(Map.of(flag, value.toString())));
  }

  public Options overriddenBy(Options later) {
    Map<Flag<?>, String> merged = new HashMap<>(given);
    merged.putAll(later.given);
    return new Options(merged);
  }

  public boolean usesGpu() {
    return get(Flags.DEVICE).matches(".*(cuda|gpu)");
  }

  /** The path that a flag names, unless it is empty. */
  public Optional<Path> path(Flag<String> flag) {
    try {
      return Optional.of(get(flag)).filter(name -> !name.isEmpty()).map(Path::of);
    } catch (InvalidPathException e) {
      throw new BadInputException(
          flag.name() + " is not a usable path (" + e.getReason() + "). Check it and the locale.",
          e);
    }
  }
}
