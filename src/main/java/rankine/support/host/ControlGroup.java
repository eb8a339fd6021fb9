package rankine.support.host;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A Linux control group with a memory limit, as batch systems and containers impose.
 *
 * @param path the group's folder, the same for all processes that share the limit
 * @param freeBytes the limit less what is in use and cannot be reclaimed
 */
public record ControlGroup(String path, long freeBytes) {
  /** The limited groups that hold this process. */
  public static List<ControlGroup> ofThisProcess() {
    return read(Host.lines(Path.of("/proc/self/cgroup")), Path.of("/sys/fs/cgroup"));
  }

  /** Follows each of a process's memberships up to the root, in version 1 or 2 of the format. */
  public static List<ControlGroup> read(List<String> memberships, Path mount) {
    List<ControlGroup> groups = new ArrayList<>();
    for (String line : memberships) {
      String[] parts = line.split(":", 3);
      boolean unified = parts[1].isEmpty();
      if (!unified && !List.of(parts[1].split(",", -1)).contains("memory")) {
        continue;
      }
      Path root = unified ? mount : mount.resolve("memory");
      Path folder = root.resolve(parts[2].substring(1)).normalize();
      for (; folder != null && folder.startsWith(root); folder = folder.getParent()) {
        long limit = number(folder.resolve(unified ? "memory.max" : "memory.limit_in_bytes"), "");
        if (limit > 0 && limit < 1L << 60) {
          long used = number(folder.resolve("memory.stat"), unified ? "anon " : "total_rss ");
          groups.add(new ControlGroup(folder.toString(), Math.max(0, limit - used)));
        }
      }
    }
    return groups;
  }

  private static long number(Path file, String key) {
    for (String line : Host.lines(file)) {
      if (line.startsWith(key) && line.substring(key.length()).matches("\\d{1,18}")) {
        return Long.parseLong(line.substring(key.length()));
      }
    }
    return 0;
  }
}
