package rankine.bench.scaling;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import rankine.support.Text;
import rankine.support.host.Host;

/**
 * The hosts on which mpirun puts the largest run of a study.
 *
 * @param isRemote whether any is another than this one, which is then a login host
 * @param crowded a host that gets more threads than it has cores, and its cores, if there is one
 */
public record StudyHosts(boolean isRemote, Optional<String> crowded) {
  /** Prints a host's name, the processors that it may use, and its cores. OpenMP misleads nproc. */
  static final String PROBE =
      "echo rankine-host $(uname -n) $(OMP_NUM_THREADS= OMP_THREAD_LIMIT= nproc)"
          + " $(sort -u /sys/devices/system/cpu/cpu*/topology/thread_siblings_list | wc -l)";

  /** From what one probe for each thread printed. If none did, the study stays on this host. */
  static StudyHosts of(List<String> lines, long threads) {
    Map<String, Long> counts = new TreeMap<>();
    Map<String, Integer> cores = new HashMap<>(Map.of(Host.name(), Host.physicalCores()));
    for (String line : lines) {
      if (line.matches("rankine-host \\S+ \\d{1,9} \\d{1,9}")) {
        List<String> words = Text.words(line);
        int usable = Integer.parseInt(words.get(2));
        int physical = Integer.parseInt(words.get(3));
        counts.merge(words.get(1), 1L, Long::sum);
        cores.putIfAbsent(words.get(1), physical == 0 ? usable : Math.min(usable, physical));
      }
    }
    if (counts.isEmpty()) {
      counts.put(Host.name(), threads);
    }
    return new StudyHosts(
        !counts.keySet().equals(Set.of(Host.name())),
        counts.keySet().stream()
            .filter(host -> counts.getOrDefault(host, 0L) > cores.getOrDefault(host, 0))
            .findFirst()
            .map(host -> "the " + Text.count(cores.getOrDefault(host, 0), "core") + " of " + host));
  }
}
