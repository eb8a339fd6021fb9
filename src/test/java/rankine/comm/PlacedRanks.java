package rankine.comm;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import rankine.support.host.Host;

/** Another communicator, whose ranks seem to lie on several hosts. */
public record PlacedRanks(Communicator inner, Placement placement)
    implements ForwardingCommunicator {
  /** A letter for each rank's host; every rank has a processor of its own. */
  public static PlacedRanks of(Communicator inner, String hosts) {
    List<BitSet> affinities =
        IntStream.range(0, hosts.length())
            .mapToObj(rank -> Host.parseList(Integer.toString(rank)))
            .toList();
    return new PlacedRanks(inner, new Placement(List.of(hosts.split("")), affinities));
  }

  @Override
  public void allReduce(double[] values, int count, Reduction reduction) {
    inner.allReduce(values, count, reduction);
  }

  @Override
  public Messages messages(int[] neighbours, MemorySegment[] outgoing, MemorySegment[] incoming) {
    return inner.messages(neighbours, outgoing, incoming);
  }
}
