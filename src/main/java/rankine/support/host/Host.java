package rankine.support.host;

import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import rankine.support.Text;

/** Facts about this process and its machine, from Linux's /proc and /sys where they exist. */
public final class Host {
  private Host() {}

  public static String name() {
    return lines(Path.of("/proc/sys/kernel/hostname")).stream().findFirst().orElse("localhost");
  }

  public static String processorModel() {
    return field(Path.of("/proc/cpuinfo"), "model name").orElse(System.getProperty("os.arch"));
  }

  /** The instruction sets of an x86 processor, by Linux's names. */
  public static List<String> processorFeatures() {
    return List.of(field(Path.of("/proc/cpuinfo"), "flags").orElse("").split(" ", -1));
  }

  /** The processors that this process may run on. */
  public static BitSet affinity() {
    int all = Runtime.getRuntime().availableProcessors();
    return parseList(
        field(Path.of("/proc/self/status"), "Cpus_allowed_list").orElse("0-" + (all - 1)));
  }

  /**
   * The cores that this process may use, each counted once however many hardware threads it has.
   */
  public static int physicalCores() {
    long distinct =
        affinity().stream()
            .mapToObj(
                cpu ->
                    lines(
                            Path.of(
                                "/sys/devices/system/cpu/cpu" + cpu,
                                "topology/thread_siblings_list"))
                        .stream()
                        .findFirst()
                        .orElse(Integer.toString(cpu)))
            .distinct()
            .count();
    return (int) Math.min(distinct, Runtime.getRuntime().availableProcessors());
  }

  /** Parses the kernel's list form, such as "0-3,8". */
  public static BitSet parseList(String list) {
    BitSet members = new BitSet();
    for (String range : list.split(",", -1)) {
      String[] ends = range.strip().split("-", -1);
      members.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
    }
    return members;
  }

  /** The resident set now, or 0 where the system does not tell. */
  public static long residentBytes() {
    return kilobytes(Path.of("/proc/self/status"), "VmRSS").orElse(0L);
  }

  /** The largest resident set so far, or 0 where the system does not tell. */
  public static long peakResidentBytes() {
    return kilobytes(Path.of("/proc/self/status"), "VmHWM").orElse(0L);
  }

  /** What the machine can give without swapping; the Java heap's limit where it does not tell. */
  public static long availableBytes() {
    return kilobytes(Path.of("/proc/meminfo"), "MemAvailable")
        .orElse(Runtime.getRuntime().maxMemory());
  }

  /** The seconds that the JIT compiler has taken so far; 0 if there is none. */
  public static double compilerSeconds() {
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    return compiler == null ? 0 : 1e-3 * (double) compiler.getTotalCompilationTime();
  }

  public static boolean standardErrorIsTerminal() {
    try {
      String target = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
      return target.startsWith("/dev/pts/") || target.startsWith("/dev/tty");
    } catch (IOException | UnsupportedOperationException e) {
      return false;
    }
  }

  /** The user's cache folder for Rankine, which may not exist yet. */
  public static Path cacheFolder() {
    String home = variable("HOME").orElse(System.getProperty("user.home"));
    return variable("RANKINE_CACHE")
        .map(Path::of)
        .orElse(Path.of(variable("XDG_CACHE_HOME").orElse(home + "/.cache"), "rankine"));
  }

  /** An environment variable that is set and not empty. */
  public static Optional<String> variable(String name) {
    return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty());
  }

  private static Optional<Long> kilobytes(Path file, String key) {
    return field(file, key).map(value -> 1024 * Long.parseLong(Text.words(value).getFirst()));
  }

  private static Optional<String> field(Path file, String key) {
    for (String line : lines(file)) {
      int colon = line.indexOf(':');
      if (colon > 0 && line.substring(0, colon).strip().equals(key)) {
        return Optional.of(line.substring(colon + 1).strip());
      }
    }
    return Optional.empty();
  }

  /** The lines of a system file; none if this system lacks it. */
  public static List<String> lines(Path file) {
    try {
      return Files.readAllLines(file, StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      return List.of();
    }
  }
}
