package rankine.cli;

import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rankine.bench.Repetitions;
import rankine.comm.Communicator;
import rankine.device.cuda.CudaDevice;
import rankine.linalg.Machine;
import rankine.support.Host;
import rankine.support.RunFailedException;
import rankine.support.Text;

/**
 * What the SpMV and dslash studies print, and the same figures for --json. Calls are collective.
 */
final class StudyReport {
  static final List<Flag<?>> HARDWARE_FLAGS =
      List.of(Flags.DEVICE, Flags.GPU, Flags.TRANSPORT, Flags.THREADS, Flags.JSON);

  private static final int MAX_RANK_LINES = 16;

  private final Hardware hardware;
  private final Communicator comm;
  private final Console console;
  private final Optional<Path> file;
  private final Map<String, @Nullable Object> record;
  private final List<String> failures = new ArrayList<>();

  StudyReport(
      String study, Options options, List<Flag<?>> flags, Hardware hardware, Console console) {
    this.hardware = hardware;
    this.console = console;
    comm = hardware.machine().comm();
    file = options.path(Flags.JSON).filter(_ -> comm.rank() == 0);
    file.ifPresent(JsonReport::checkWritable);
    Map<String, Object> values = new LinkedHashMap<>();
    flags.forEach(
        flag -> values.put(flag.names().getLast().replaceAll("^-+", ""), options.get(flag)));
    record =
        JsonReport.object(
            "program",
            "rankine " + study,
            "version",
            Installation.version(),
            "options",
            values,
            "hardware",
            hardware.facts());
  }

  /** Prints a line, and records its figures as keys and values in turn. */
  void section(String name, String line, Object... figures) {
    console.say(line);
    record.put(name, JsonReport.object(figures));
  }

  void time(String name, String label, Repetitions time) {
    section(
        name,
        Text.format(
            "%s: min %.4f, median %.4f, max %.4f ms over %s",
            label,
            1e3 * time.min(),
            1e3 * time.median(),
            1e3 * time.max(),
            Text.count(time.slowest().length, "run")),
        "min",
        time.min(),
        "median",
        time.median(),
        "max",
        time.max());
  }

  /** The messages overlap with work in a real product, so they are timed by themselves. */
  void communication(Repetitions time) {
    time("communication_seconds", "Communication alone", time);
  }

  /** The rates at the median time, from this rank's flops and bytes, and a line for each rank. */
  void rates(Repetitions time, long flops, long bytes, List<String> countNames, long... counts) {
    long[] allFlops = comm.allGather(flops);
    long[] allBytes = comm.allGather(bytes);
    long[][] allCounts = comm.allGather(counts);
    double gigaflops = Arrays.stream(allFlops).asDoubleStream().sum() / time.median() * 1e-9;
    double gigabytes = Arrays.stream(allBytes).asDoubleStream().sum() / time.median() * 1e-9;
    int ranks = comm.size();
    int gpus =
        (int)
            comm.allGather(hardware.gpu().map(CudaDevice::uuid).orElse("")).stream()
                .filter(uuid -> !uuid.isEmpty())
                .distinct()
                .count();
    int devices = gpus > 0 ? gpus : ranks;
    section(
        "rates",
        Text.format(
            "Rate: %.2f GFLOP/s and %.2f GB/s in total; %.2f GFLOP/s and %.2f GB/s per %s",
            gigaflops,
            gigabytes,
            gigaflops / devices,
            gigabytes / devices,
            gpus > 0 ? "GPU" : "rank"),
        "gflops",
        gigaflops,
        "gbytes_per_second",
        gigabytes,
        "devices",
        devices,
        "gflops_per_device",
        gigaflops / devices,
        "gbytes_per_second_per_device",
        gigabytes / devices);
    console.say(
        "  rank"
            + countNames.stream()
                .map(name -> Text.format("%13s", name))
                .collect(Collectors.joining())
            + "    median ms      GFLOP/s         GB/s");
    List<Object> perRank = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      double seconds = time.byRank()[rank];
      double flopRate = (double) allFlops[rank] / seconds * 1e-9;
      double byteRate = (double) allBytes[rank] / seconds * 1e-9;
      Map<String, @Nullable Object> entry =
          JsonReport.object(
              "rank", rank, "seconds", seconds, "gflops", flopRate, "gbytes_per_second", byteRate);
      StringBuilder line = new StringBuilder(Text.format("%6d", rank));
      for (int i = 0; i < counts.length; i++) {
        entry.put(countNames.get(i), allCounts[rank][i]);
        line.append(Text.format("%13d", allCounts[rank][i]));
      }
      perRank.add(entry);
      if (rank < MAX_RANK_LINES) {
        console.say(line + Text.format("%13.4f%13.2f%13.2f", 1e3 * seconds, flopRate, byteRate));
      }
    }
    if (ranks > MAX_RANK_LINES) {
      console.say("  and " + (ranks - MAX_RANK_LINES) + " more; --json records every rank");
    }
    record.put("per_rank", perRank);
  }

  /**
   * Measures now; {@code haloBytes} are this rank's message buffers, pinned if they go by the host.
   */
  void memory(long haloBytes) {
    Machine machine = hardware.machine();
    MemoryUse use = MemoryUse.gather(machine, Host.peakResidentBytes());
    long[] pinned =
        comm.allGather(
            hardware.gpu().isPresent() && machine.transport().name().equals("host")
                ? haloBytes
                : 0);
    long pinnedMax = Arrays.stream(pinned).max().orElseThrow();
    long pinnedSum = Arrays.stream(pinned).sum();
    section(
        "memory_bytes",
        "Memory, largest rank / all ranks: host "
            + pair(use.hostMax(), use.hostSum())
            + ", device "
            + pair(use.deviceMax(), use.deviceSum())
            + ", pinned halo buffers "
            + pair(pinnedMax, pinnedSum),
        "host_max",
        use.hostMax(),
        "host_sum",
        use.hostSum(),
        "device_max",
        use.deviceMax(),
        "device_sum",
        use.deviceSum(),
        "pinned_max",
        pinnedMax,
        "pinned_sum",
        pinnedSum);
  }

  private static String pair(long largest, long sum) {
    return Text.bytes((double) largest) + " / " + Text.bytes((double) sum);
  }

  void check(double error, double tolerance) {
    boolean passed = error <= tolerance;
    section(
        "check",
        Text.format(
            "Check %s: largest relative error %.1e, allowed %.0e",
            passed ? "passed" : "FAILED", error, tolerance),
        "passed",
        passed,
        "error",
        error,
        "tolerance",
        tolerance);
    if (!passed) {
      fail(
          "--check failed: the result differs from the reference. Check the input for overflow; otherwise please report it.");
    }
  }

  /** Ends the run as failed, once all is reported. */
  void fail(String message) {
    failures.add(message);
  }

  void finish() {
    file.ifPresent(this::write);
    if (!failures.isEmpty()) {
      throw new RunFailedException(failures.getFirst());
    }
  }

  private void write(Path path) {
    try {
      Files.writeString(
          path,
          new GsonBuilder()
                  .setPrettyPrinting()
                  .disableHtmlEscaping()
                  .serializeNulls()
                  .create()
                  .toJson(record)
              + "\n");
    } catch (IOException e) {
      throw new RunFailedException(
          "could not write " + path + " (" + e + "). The printed results stand; free some space.",
          e);
    }
  }
}
