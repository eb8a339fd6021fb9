package rankine.cli.flags;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import rankine.hydro.Remapping;
import rankine.support.Notices;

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

  public Remapping remapping() {
    return new Remapping(Remapping.Target.named(get(Flags.REMAP)), get(Flags.REMAP_EVERY));
  }

  public boolean imitatesLaghos() {
    return get(Flags.FORMAT).equals("laghos");
  }

  /** Says so if -d names a device of Laghos's that another stands in for. */
  public void noteDevice(Notices notices) {
    if (get(Flags.DEVICE).equals("debug")) {
      notices.note(
          "-d debug checks MFEM's memory, which is not used here, so this runs as -d cpu.");
    }
  }

  /** The path that a flag names, unless it is empty. */
  public Optional<Path> path(Flag<String> flag) {
    return Optional.of(get(flag))
        .filter(name -> !name.isEmpty())
        .map(name -> TypedPath.of(flag.name(), name));
  }
}
