package rankine.support.host;

import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import rankine.support.BadInputException;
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
    long distinct = affinity().stream().mapToObj(Host::coreOf).distinct().count();
    return (int) Math.min(distinct, Runtime.getRuntime().availableProcessors());
  }

  /** The hardware threads of a processor's core, as a list. */
  private static String coreOf(int cpu) {
    Path siblings = Path.of("/sys/devices/system/cpu/cpu" + cpu, "topology/thread_siblings_list");
    return lines(siblings).stream().findFirst().orElse(Integer.toString(cpu));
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

  /** A time limit that a variable may set, in whole seconds. */
  public static Duration seconds(String name, int usual) {
    return seconds(name, variable(name).orElse(Integer.toString(usual)));
  }

  /** The time that a text gives, as the value of the variable of that name. */
  public static Duration seconds(String name, String text) {
    if (!text.strip().matches("[1-9]\\d{0,5}")) {
      throw new BadInputException(
          name + " is '" + text + "'. Give a whole number of seconds, such as 300.");
    }
    return Duration.ofSeconds(Long.parseLong(text.strip()));
  }

  /**
   * Whether this process has a controlling terminal, and was not started by that program itself.
   */
  public static boolean hasTerminalBelow(String program) {
    // After the program's name, in brackets, come the state, parent, group, session and terminal.
    String status = String.join(" ", lines(Path.of("/proc/self/stat")));
    List<String> fields = Text.words(status.substring(status.lastIndexOf(')') + 1));
    return fields.size() > 4
        && !fields.get(4).equals("0")
        && !lines(Path.of("/proc", fields.get(1), "comm")).contains(program);
  }

  private static Optional<Long> kilobytes(Path file, String key) {
    return field(file, key).map(value -> 1024 * Long.parseLong(Text.words(value).getFirst()));
  }

  /** What follows "key:" in a system file. */
  public static Optional<String> field(Path file, String key) {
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
