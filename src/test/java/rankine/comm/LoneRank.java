package rankine.comm;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.support.host.Host;

/**
 * Rank 0 of a huge job, played alone. The others seem to say what it says, and to send it nothing.
 */
public record LoneRank(int size, Placement placement) implements Communicator {
  public static LoneRank of(int size, int perHost) {
    List<BitSet> cores =
        IntStream.range(0, perHost)
            .mapToObj(core -> Host.parseList(Integer.toString(core)))
            .toList();
    return new LoneRank(
        size,
        new Placement(
            IntStream.range(0, size).mapToObj(rank -> "node" + rank / perHost).toList(),
            IntStream.range(0, size).mapToObj(rank -> cores.get(rank % perHost)).toList()));
  }

  @Override
  public int rank() {
    return 0;
  }

  @Override
  public void allReduce(double[] values, int count, Reduction reduction) {
    for (int i = 0; i < count && reduction == Reduction.SUM; i++) {
      values[i] *= size;
    }
  }

  @Override
  public Reducer among(boolean member) {
    return this::allReduce;
  }

  @Override
  public long[][] allGather(long[] values) {
    return Stream.generate(values::clone).limit(size).toArray(long[][]::new);
  }

  @Override
  public long[][] gatherAmong(int[] ranks, long... values) {
    return Stream.generate(values::clone).limit(ranks.length).toArray(long[][]::new);
  }

  @Override
  public void broadcast(int[] values) {
    // This is rank 0.
  }

  @Override
  public Messages messages(int[] neighbours, MemorySegment[] outgoing, MemorySegment[] incoming) {
    return new SingleProcess().messages(neighbours, outgoing, incoming);
  }

  @Override
  public Transfer post(List<Parcel> outgoing, List<Parcel> incoming) {
    return new SingleProcess().post(outgoing, incoming);
  }
}
