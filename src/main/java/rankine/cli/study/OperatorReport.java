package rankine.cli.study;

import java.util.ArrayList;
import java.util.List;
import rankine.bench.Repetitions;
import rankine.cli.machine.MemoryUse;
import rankine.io.format.JsonRecord;
import rankine.linalg.Machine;
import rankine.support.Text;
import rankine.support.host.Host;

/** The figures that spmv and dslash have in common. Calls are collective. */
record OperatorReport(StudyReport report, Machine machine, int warmup, int runs) {
  private static final int MAX_RANK_LINES = 16;

  /** How many of something this rank has, for the table of ranks. */
  record Count(String name, long value) {}

  /** Times a job, and reports that under this name and label. */
  Repetitions time(String name, String label, Runnable job) {
    Repetitions time = Repetitions.measure(machine, warmup, runs, job);
    report.time(name, label, time);
    return time;
  }

  /** The messages overlap with work in a real product, so they are timed by themselves. */
  void communication(Runnable exchange) {
    var _ = time("communication_seconds", "Communication alone", exchange);
  }

  /** The rates at the median time, from this rank's flops and bytes, and a line for each rank. */
  void rates(Repetitions time, long flops, long bytes, List<Count> counts) {
    double gigaflops = machine.comm().sum((double) flops) / time.median() * 1e-9;
    double gigabytes = machine.comm().sum((double) bytes) / time.median() * 1e-9;
    boolean gpus = machine.device().accelerator().isPresent();
    int devices = gpus ? machine.accelerators() : machine.comm().size();
    report
        .section(
            "rates",
            "Rate: %.2f GFLOP/s and %.2f GB/s in total; %.2f GFLOP/s and %.2f GB/s per %s",
            gigaflops,
            gigabytes,
            gigaflops / devices,
            gigabytes / devices,
            gpus ? "GPU" : "rank")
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
    report.say(
        "  rank" + "%13s".repeat(counts.size()) + "    median ms      GFLOP/s         GB/s",
        counts.stream().map(Count::name).toArray());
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
    MemoryUse buffers = MemoryUse.gather(machine, pinned ? haloBytes : 0);
    report.say(
        "Memory, largest rank / all ranks: host %s, device %s, pinned halo buffers %s",
        pair(use.hostMax(), use.hostSum()),
        pair(use.deviceMax(), use.deviceSum()),
        pair(buffers.hostMax(), buffers.hostSum()));
    report.put(
        "memory_bytes",
        use.json().with("pinned_max", buffers.hostMax()).with("pinned_sum", buffers.hostSum()));
  }

  private static String pair(long largest, long sum) {
    return Text.bytes((double) largest) + " / " + Text.bytes((double) sum);
  }

  void check(double error, double tolerance) {
    boolean passed = error <= tolerance;
    report
        .section(
            "check",
            "Check %s: largest relative error %.1e, allowed %.0e",
            passed ? "passed" : "FAILED",
            error,
            tolerance)
        .with("passed", passed)
        .with("error", error)
        .with("tolerance", tolerance);
    if (!passed) {
      report
          .failures()
          .add(
              "--check failed: the result differs from the reference. Check the input for overflow; otherwise please report it.");
    }
  }
}
