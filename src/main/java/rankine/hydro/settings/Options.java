package rankine.hydro.settings;

import java.util.HashMap;
import java.util.Map;

/** The settings that were given, as typed. Every value has passed its setting's parser. */
public record Options(Map<Setting<?>, String> given) {
  public static final Options NONE = new Options(Map.of());

  public <T> T get(Setting<T> flag) {
    return flag.parse(text(flag));
  }

  public String text(Setting<?> flag) {
    return given.getOrDefault(flag, flag.fallback());
  }

  public boolean has(Setting<?> flag) {
    return given.containsKey(flag);
  }

  public Options with(Setting<?> flag, Object value) {
    return overriddenBy(new Options(Map.of(flag, value.toString())));
  }

  public Options overriddenBy(Options later) {
    Map<Setting<?>, String> merged = new HashMap<>(given);
    merged.putAll(later.given);
    return new Options(merged);
  }
}
