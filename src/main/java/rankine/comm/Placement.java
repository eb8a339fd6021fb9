package rankine.comm;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import rankine.support.host.Host;

/**
 * Which host and processors each rank has.
 *
 * @param hosts each rank's host name
 * @param affinities each rank's allowed processors
 */
public record Placement(List<String> hosts, List<BitSet> affinities) {
  public static Placement gather(Communicator comm) {
    long[][] masks = comm.allGather(Host.affinity().toLongArray());
    return new Placement(
        comm.allGather(Host.name()), Arrays.stream(masks).map(BitSet::valueOf).toList());
  }

  /** The ranks on the same host as {@code rank}, itself included, in order. */
  public List<Integer> hostMates(int rank) {
    return IntStream.range(0, hosts.size())
        .filter(other -> hosts.get(other).equals(hosts.get(rank)))
        .boxed()
        .toList();
  }

  public int localRank(int rank) {
    return hostMates(rank).indexOf(rank);
  }

  /** A rank's fair number of processors: each is divided among the ranks that may use it. */
  public double processorShare(int rank) {
    List<Integer> mates = hostMates(rank);
    return affinities.get(rank).stream()
        .mapToDouble(
            cpu -> 1.0 / mates.stream().filter(mate -> affinities.get(mate).get(cpu)).count())
        .sum();
  }

  /** The threads that fill a rank's share without oversubscribing it. */
  public int defaultThreads(int rank) {
    return Math.max(1, (int) (processorShare(rank) + 1e-9));
  }
}
