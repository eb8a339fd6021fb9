package rankine.cli.study;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import rankine.bench.Repetitions;
import rankine.cli.machine.MemoryUse;
import rankine.cli.print.JsonRecord;
import rankine.linalg.Machine;
import rankine.support.Text;
import rankine.support.host.Host;

/** The figures that spmv and dslash have in common. Calls are collective. */
record OperatorReport(StudyReport report, Machine machine) {
  private static final int MAX_RANK_LINES = 16;

  /** How many of something this rank has, for the table of ranks. */
  record Count(String name, long value) {}

  /** The messages overlap with work in a real product, so they are timed by themselves. */
  void communication(Repetitions time) {
    report.time("communication_seconds", "Communication alone", time);
  }

  /** The rates at the median time, from this rank's flops and bytes, and a line for each rank. */
  void rates(Repetitions time, long flops, long bytes, List<Count> counts) {
    double gigaflops = machine.comm().sum((double) flops) / time.median() * 1e-9;
    double gigabytes = machine.comm().sum((double) bytes) / time.median() * 1e-9;
    boolean gpus = machine.device().accelerator().isPresent();
    int devices = gpus ? machine.accelerators() : machine.comm().size();
    String line =
        Text.format(
            "Rate: %.2f GFLOP/s and %.2f GB/s in total; %.2f GFLOP/s and %.2f GB/s per %s",
            gigaflops, gigabytes, gigaflops / devices, gigabytes / devices, gpus ? "GPU" : "rank");
    report
        .section("rates", line)
        .with("gflops", gigaflops)
        .with("gbytes_per_second", gigabytes)
        .with("devices", devices)
        .with("gflops_per_device", gigaflops / devices)
        .with("gbytes_per_second_per_device", gigabytes / devices);
    rankTable(
        time.byRank(), machine.comm().allGather(flops), machine.comm().allGather(bytes), counts);
  }

  private void rankTable(double[] seconds, long[] flops, long[] bytes, List<Count> counts) {
    long[][] values = machine.comm().allGather(counts.stream().mapToLong(Count::value).toArray());
    String names =
        counts.stream()
            .map(count -> Text.format("%13s", count.name()))
            .collect(Collectors.joining());
    report.say("  rank" + names + "    median ms      GFLOP/s         GB/s");
    List<JsonRecord> entries = new ArrayList<>();
    for (int rank = 0; rank < machine.comm().size(); rank++) {
      double flopRate = (double) flops[rank] / seconds[rank] * 1e-9;
      double byteRate = (double) bytes[rank] / seconds[rank] * 1e-9;
      JsonRecord entry =
          new JsonRecord()
              .with("rank", rank)
              .with("seconds", seconds[rank])
              .with("gflops", flopRate)
              .with("gbytes_per_second", byteRate);
      StringBuilder line = new StringBuilder(Text.format("%6d", rank));
      for (int i = 0; i < counts.size(); i++) {
        entry.with(counts.get(i).name(), values[rank][i]);
        line.append(Text.format("%13d", values[rank][i]));
      }
      entries.add(entry);
      if (rank < MAX_RANK_LINES) {
        report.say(
            line + Text.format("%13.4f%13.2f%13.2f", 1e3 * seconds[rank], flopRate, byteRate));
      }
    }
    if (machine.comm().size() > MAX_RANK_LINES) {
      report.say(
          "  and " + (machine.comm().size() - MAX_RANK_LINES) + " more; --json records every rank");
    }
    report.put("per_rank", entries);
  }

  /** Measures now. This rank's message buffers are pinned if they pass from a GPU by the host. */
  void memory(long haloBytes) {
    MemoryUse use = MemoryUse.gather(machine, Host.peakResidentBytes());
    boolean pinned =
        machine.device().accelerator().isPresent() && machine.transport().name().equals("host");
    long pinnedMax = (long) machine.comm().max(pinned ? (double) haloBytes : 0);
    long pinnedSum = (long) machine.comm().sum(pinned ? (double) haloBytes : 0);
    report.say(
        "Memory, largest rank / all ranks: host %s, device %s, pinned halo buffers %s",
        pair(use.hostMax(), use.hostSum()),
        pair(use.deviceMax(), use.deviceSum()),
        pair(pinnedMax, pinnedSum));
    report.put(
        "memory_bytes", use.json().with("pinned_max", pinnedMax).with("pinned_sum", pinnedSum));
  }

  private static String pair(long largest, long sum) {
    return Text.bytes((double) largest) + " / " + Text.bytes((double) sum);
  }

  void check(double error, double tolerance) {
    boolean passed = error <= tolerance;
    String line =
        Text.format(
            "Check %s: largest relative error %.1e, allowed %.0e",
            passed ? "passed" : "FAILED", error, tolerance);
    report
        .section("check", line)
        .with("passed", passed)
        .with("error", error)
        .with("tolerance", tolerance);
    if (!passed) {
      report.fail(
          "--check failed: the result differs from the reference. Check the input for overflow; otherwise please report it.");
    }
  }
}
