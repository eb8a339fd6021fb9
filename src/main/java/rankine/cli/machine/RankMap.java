package rankine.cli.machine;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import rankine.comm.Communicator;
import rankine.comm.CrystalRouter;
import rankine.comm.Placement;
import rankine.support.Text;

/** Where the ranks run, in a few lines however many there are, and what is wrong with that. */
public final class RankMap {
  private static final int MAX_LINES = 8;

  /** One rank; without a GPU its number is -1 and its UUID empty. */
  public record Entry(int rank, String host, int threads, int gpu, String gpuUuid) {}

  private RankMap() {}

  /** Every rank's entry on rank 0, from this one's threads and GPU. Collective. */
  static List<Entry> gather(
      Communicator comm, Placement placement, int threads, int gpu, String uuid) {
    List<String> told = CrystalRouter.gatherOnFirst(comm, threads + " " + gpu + " " + uuid);
    List<Entry> map = new ArrayList<>();
    for (int rank = 0; rank < told.size(); rank++) {
      String[] words = told.get(rank).split(" ", 3);
      map.add(
          new Entry(
              rank,
              placement.hostName(rank),
              Integer.parseInt(words[0]),
              Integer.parseInt(words[1]),
              words[2]));
    }
    return map;
  }

  /**
   * The warning of the lowest rank with more threads than cores; each judges itself. Collective.
   */
  public static Optional<String> crowding(Communicator comm, Placement placement, int threads) {
    double share = placement.processorShare(comm.rank());
    return comm.firstMessage(
        threads <= share + 1e-9
            ? ""
            : Text.format(
                "cores are oversubscribed on %s: rank %d runs %s on a share of %.2f cores, so timings will be poor. Use fewer ranks or threads, or bind each rank to more cores.",
                placement.hostName(comm.rank()),
                comm.rank(),
                Text.count(threads, "thread"),
                share));
  }

  public static List<String> describe(List<Entry> map) {
    Map<String, List<Entry>> byHost = group(map, Entry::host);
    long gpus = map.stream().map(Entry::gpuUuid).filter(uuid -> !uuid.isEmpty()).distinct().count();
    List<String> lines = new ArrayList<>();
    lines.add(
        Text.format(
            "In use: %s on %s, %s in all, %s",
            Text.count(map.size(), "rank"),
            Text.count(byHost.size(), "host"),
            Text.count(map.stream().mapToInt(Entry::threads).sum(), "thread"),
            Text.count(gpus, "GPU")));
    Collection<List<Entry>> groups =
        map.size() <= MAX_LINES && gpus > 0 ? map.stream().map(List::of).toList() : byHost.values();
    groups.stream().limit(MAX_LINES).map(RankMap::line).forEach(lines::add);
    if (groups.size() > MAX_LINES) {
      String more = Text.count(groups.size() - (long) MAX_LINES, "more host");
      lines.add("   and " + more + "; --json records every rank");
    }
    return lines;
  }

  private static String line(List<Entry> group) {
    Entry first = group.getFirst();
    boolean alone = group.size() == 1;
    String line = (alone ? "   rank " : "   ranks ") + ranges(group) + " -> " + first.host();
    if (first.gpu() < 0) {
      return line + ", " + Text.count(first.threads(), "thread") + (alone ? "" : " each");
    }
    String numbers =
        group.stream().limit(16).map(entry -> " " + entry.gpu()).collect(Collectors.joining());
    String which = alone ? first.gpuUuid() : group(group, Entry::gpuUuid).size() + " distinct";
    return line + " -> GPU" + numbers + (group.size() > 16 ? " ... (" : " (") + which + ")";
  }

  private static String ranges(List<Entry> entries) {
    return ranges(entries.stream().mapToInt(Entry::rank).toArray());
  }

  /** Ascending numbers as in "0-3, 8". */
  static String ranges(int[] numbers) {
    List<String> ranges = new ArrayList<>();
    for (int from = 0, to = 0; from < numbers.length; from = ++to) {
      while (to + 1 < numbers.length && numbers[to + 1] == numbers[to] + 1) {
        to++;
      }
      ranges.add(numbers[from] + (to > from ? "-" + numbers[to] : ""));
    }
    return ranges.size() > MAX_LINES
        ? String.join(", ", ranges.subList(0, MAX_LINES)) + ", ..."
        : String.join(", ", ranges);
  }

  private static Map<String, List<Entry>> group(List<Entry> map, Function<Entry, String> key) {
    return map.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
  }

  /** The warning for ranks that share a GPU, if any do. */
  public static Optional<String> sharing(List<Entry> map) {
    // UUIDs decide: where a scheduler shows each rank one GPU, all are number 0.
    List<List<Entry>> shared =
        group(map, Entry::gpuUuid).values().stream()
            .filter(group -> group.size() > 1 && group.getFirst().gpu() >= 0)
            .toList();
    return shared.stream()
        .findFirst()
        .map(
            first ->
                Text.format(
                    "ranks %s share one GPU on %s (%s shared in all), and take turns on it: two ranks can be 16 times slower than one. Start one rank per GPU, and leave -dev out. To share a GPU, first start NVIDIA's MPS (nvidia-cuda-mps-control -d).",
                    ranges(first), first.getFirst().host(), Text.count(shared.size(), "GPU")));
  }
}
