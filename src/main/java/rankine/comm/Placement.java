package rankine.comm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import rankine.support.host.Host;

/**
 * Which host and processors each rank has. Hosts are numbered in the order of their first ranks.
 */
public final class Placement {
  private final List<BitSet> affinities;
  private final List<String> names;

  /** By rank: its host. */
  private final int[] hosts;

  /** The ranks, host after host. */
  private final int[] ranks;

  /** Where each host's ranks begin in {@link #ranks}, and where the last one's end. */
  private final int[] starts;

  /** From each rank's host name and allowed processors. */
  public Placement(List<String> hostNames, List<BitSet> affinities) {
    this.affinities = affinities;
    Map<String, Integer> numbers = new LinkedHashMap<>();
    hosts = new int[hostNames.size()];
    for (int rank = 0; rank < hosts.length; rank++) {
      numbers.putIfAbsent(hostNames.get(rank), numbers.size());
      hosts[rank] = numbers.getOrDefault(hostNames.get(rank), 0);
    }
    names = List.copyOf(numbers.keySet());
    starts = new int[names.size() + 1];
    for (int host : hosts) {
      starts[host + 1]++;
    }
    for (int host = 0; host < names.size(); host++) {
      starts[host + 1] += starts[host];
    }
    ranks = new int[hosts.length];
    int[] next = starts.clone();
    for (int rank = 0; rank < hosts.length; rank++) {
      ranks[next[hosts[rank]]++] = rank;
    }
  }

  /** Asks every rank, through that all-gather. Collective. */
  static Placement gather(Function<long[], long[][]> allGather) {
    // The mask's words, the name's bytes, and the count of those words.
    long[] mask = Host.affinity().toLongArray();
    long[] name = Words.of(Host.name());
    long[] own = Arrays.copyOf(mask, mask.length + name.length + 1);
    System.arraycopy(name, 0, own, mask.length, name.length);
    own[own.length - 1] = mask.length;
    List<String> names = new ArrayList<>();
    List<BitSet> masks = new ArrayList<>();
    for (long[] told : allGather.apply(own)) {
      int words = (int) told[told.length - 1];
      masks.add(BitSet.valueOf(Arrays.copyOf(told, words)));
      names.add(Words.text(Arrays.copyOfRange(told, words, told.length - 1)));
    }
    return new Placement(names, masks);
  }

  public int hostCount() {
    return names.size();
  }

  public int hostOf(int rank) {
    return hosts[rank];
  }

  public String hostName(int rank) {
    return names.get(hosts[rank]);
  }

  /** A host's ranks, in order. */
  public int[] ranksOn(int host) {
    return Arrays.copyOfRange(ranks, starts[host], starts[host + 1]);
  }

  /** How many ranks the hosts before that one have; it may be {@link #hostCount}. */
  public int ranksBefore(int host) {
    return starts[host];
  }

  /** The ranks on the same host as {@code rank}, itself included, in order. */
  public int[] hostMates(int rank) {
    return ranksOn(hosts[rank]);
  }

  public int localRank(int rank) {
    int host = hosts[rank];
    return Arrays.binarySearch(ranks, starts[host], starts[host + 1], rank) - starts[host];
  }

  /** A rank's place among all when they are listed host after host. */
  public int place(int rank) {
    return starts[hosts[rank]] + localRank(rank);
  }

  /** The inverse of {@link #place}. */
  public int rankAt(int place) {
    return ranks[place];
  }

  /** The processors that a rank may run on. */
  public BitSet affinity(int rank) {
    return (BitSet) affinities.get(rank).clone();
  }

  /** A rank's fair number of processors: each is divided among the ranks that may use it. */
  public double processorShare(int rank) {
    int[] mates = hostMates(rank);
    BitSet own = affinities.get(rank);
    double share = 0;
    for (int cpu = own.nextSetBit(0); cpu >= 0; cpu = own.nextSetBit(cpu + 1)) {
      int users = 0;
      for (int mate : mates) {
        users += affinities.get(mate).get(cpu) ? 1 : 0;
      }
      share += 1.0 / users;
    }
    return share;
  }

  /** The threads that fill a rank's share without oversubscribing it. */
  public int defaultThreads(int rank) {
    return Math.max(1, (int) (processorShare(rank) + 1e-9));
  }
}
