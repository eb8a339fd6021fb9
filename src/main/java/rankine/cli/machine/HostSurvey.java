package rankine.cli.machine;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import rankine.cli.flags.Installation;
import rankine.comm.Communicator;
import rankine.comm.Placement;
import rankine.device.cpu.Simd;
import rankine.io.SharedFiles;
import rankine.mesh.partition.Metis;
import rankine.support.BadInputException;
import rankine.support.Notices;
import rankine.support.Text;
import rankine.support.host.Host;

/** The doctor's comparison of a job's hosts: what each has, its binding, folder and latency. */
record HostSurvey(Communicator comm, Placement placement, Notices notices) {
  private static final int MOST_LISTED = 8;
  private static final int EXCHANGES = 101;

  /** Collective. */
  void run() {
    notices.say(
        "%nThe job has %s on %s.",
        Text.count(comm.size(), "rank"), Text.count(placement.hostCount(), "host"));
    binding();
    RankVariables.mismatch(comm, System.getenv()).ifPresent(notices::warn);
    if (placement.hostCount() > 1) {
      compare("Rankine", () -> Installation.version() + ", commit " + Installation.commit());
      compare("JDK", () -> Runtime.version().toString());
      compare(
          "MPI library", () -> comm.library().map(Communicator.Library::describe).orElse("none"));
      compare("METIS", () -> Metis.find().isPresent() ? "version 5" : "none");
      compare("Processor", () -> Host.processorModel() + ", vectors of " + Simd.widest().lanes());
      folder();
      latency();
    }
  }

  private void line(String name, String verdict, String facts, Object... values) {
    notices.say("%-13s %-8s %s", name, verdict, Text.message(facts, values));
  }

  private void binding() {
    for (int host = 0; host < Math.min(MOST_LISTED, placement.hostCount()); host++) {
      int[] ranks = placement.ranksOn(host);
      List<String> sets =
          Arrays.stream(ranks)
              .mapToObj(rank -> RankMap.ranges(placement.affinity(rank).stream().toArray()))
              .toList();
      line(
          "Binding",
          "found",
          "%s: %s, on processors %s",
          placement.hostName(ranks[0]),
          Text.count(ranks.length, "rank"),
          ranks.length > 1 && Set.copyOf(sets).size() == 1
              ? sets.getFirst() + " in common"
              : Text.few(sets, MOST_LISTED, " | "));
    }
    RankMap.crowding(comm, placement, 1).ifPresent(notices::warn);
  }

  private void compare(String name, Supplier<String> fact) {
    String own;
    try {
      own = placement.localRank(comm.rank()) == 0 ? fact.get() : "";
    } catch (BadInputException e) {
      own = String.valueOf(e.getMessage());
    }
    List<String> told = comm.allGather(own);
    Map<String, List<String>> hosts = new LinkedHashMap<>();
    for (int host = 0; host < placement.hostCount(); host++) {
      int rank = placement.ranksOn(host)[0];
      hosts.computeIfAbsent(told.get(rank), _ -> new ArrayList<>()).add(placement.hostName(rank));
    }
    hosts.forEach(
        (text, names) ->
            line(
                name,
                hosts.size() == 1 ? "same" : "DIFFERS",
                hosts.size() == 1 ? text : Text.few(names, MOST_LISTED, ", ") + ": " + text));
  }

  private void folder() {
    Path folder = Path.of("").toAbsolutePath();
    try {
      Optional<String> stranger = SharedFiles.strangerTo(comm, folder);
      if (stranger.isEmpty()) {
        line("Folder", "same", "all hosts share " + folder);
      } else {
        String gap = "%s does not share %s, so checkpoints and field files need another";
        line("Folder", "DIFFERS", gap, stranger.get(), folder);
      }
    } catch (BadInputException e) {
      line("Folder", "unknown", String.valueOf(e.getMessage()));
    }
  }

  /** Rank 0 trades one double with the first rank of each other host in turn. */
  private void latency() {
    DoubleSummaryStatistics times = new DoubleSummaryStatistics();
    int slowest = 0;
    for (int host = 1; host < placement.hostCount(); host++) {
      int peer = placement.ranksOn(host)[0];
      if (comm.rank() == 0 || comm.rank() == peer) {
        double time = exchangeMicros(comm.rank() == 0 ? peer : 0);
        slowest = time > times.getMax() ? peer : slowest;
        times.accept(time);
      }
    }
    line(
        "Latency",
        "found",
        Text.format(
            "an exchange with %s takes %.1f to %.1f us; the slowest host is %s",
            placement.hostName(0), times.getMin(), times.getMax(), placement.hostName(slowest)));
  }

  /** The median over some exchanges. */
  private double exchangeMicros(int peer) {
    MemorySegment[] out = {Arena.ofAuto().allocate(ValueLayout.JAVA_DOUBLE)};
    MemorySegment[] in = {Arena.ofAuto().allocate(ValueLayout.JAVA_DOUBLE)};
    long[] nanos = new long[EXCHANGES];
    try (Communicator.Messages messages = comm.messages(new int[] {peer}, out, in)) {
      for (int trip = 0; trip < nanos.length; trip++) {
        long start = System.nanoTime();
        messages.start();
        messages.finish();
        nanos[trip] = System.nanoTime() - start;
      }
    }
    Arrays.sort(nanos);
    return 1e-3 * (double) nanos[nanos.length / 2];
  }
}
