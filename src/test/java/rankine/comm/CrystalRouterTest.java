package rankine.comm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.comm.shared.ThreadWorld;
import rankine.linalg.exchange.Directory;

class CrystalRouterTest {
  /** By sender: records of a destination, the sender, and up to three more words. */
  private static List<long[]> records(int sender, int size) {
    SplittableRandom random = new SplittableRandom(31L * size + sender);
    return Stream.generate(
            () ->
                LongStream.concat(
                        LongStream.of(random.nextInt(size), sender),
                        random.longs(random.nextInt(4)))
                    .toArray())
        .limit(random.nextInt(40))
        .toList();
  }

  private static List<String> sorted(Stream<long[]> records) {
    return records.map(Arrays::toString).sorted().toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5, 6, 7, 8, 13, 27})
  void everyRecordArrivesOnceAndWhole(int size) {
    List<List<long[]>> delivered =
        ThreadWorld.run(
            size,
            comm -> {
              CrystalRouter router = new CrystalRouter(comm);
              records(comm.rank(), size).forEach(record -> router.add((int) record[0], record));
              List<long[]> mine = router.deliver();
              assertEquals(List.of(), router.deliver());
              return mine;
            });
    for (int rank = 0; rank < size; rank++) {
      int here = rank;
      assertEquals(
          sorted(
              IntStream.range(0, size)
                  .boxed()
                  .flatMap(sender -> records(sender, size).stream())
                  .filter(record -> record[0] == here)),
          sorted(delivered.get(rank).stream()));
    }
  }

  /** Each even rank writes to the next but one, and to itself. */
  @ParameterizedTest
  @ValueSource(ints = {1, 3, 6, 7})
  void longMessagesReachOnlyTheirPeersAndTextsOnlyTheFirst(int size) {
    var _ =
        ThreadWorld.run(
            size,
            comm -> {
              int rank = comm.rank();
              Map<Integer, long[]> outgoing = new HashMap<>();
              Map<Integer, String> expected = new TreeMap<>();
              if (rank % 2 == 0) {
                outgoing.put(rank, new long[] {-1});
                expected.put(rank, "[-1]");
                if (rank + 2 < size) {
                  outgoing.put(rank + 2, new long[] {rank, 7});
                  expected.put(rank + 2, "[]");
                }
                if (rank >= 2) {
                  expected.put(rank - 2, "[" + (rank - 2) + ", 7]");
                }
              }
              Map<Integer, String> arrived = new LinkedHashMap<>();
              CrystalRouter.send(comm, outgoing)
                  .forEach((from, words) -> arrived.put(from, Arrays.toString(words)));
              assertEquals(expected.toString(), arrived.toString());
              assertEquals(
                  IntStream.range(0, rank == 0 ? size : 0)
                      .mapToObj(from -> " é".repeat(from))
                      .toList(),
                  CrystalRouter.gatherOnFirst(comm, " é".repeat(rank)));
              return rank;
            });
  }

  @Test
  void theDirectoryOfAMillionRanksTakesTwentyPartners() {
    Counting comm = new Counting(LoneRank.of(1_000_000, 4), new HashSet<>());
    assertTrue(Directory.sharers(comm, LongStream.range(0, 10_000).toArray()).isEmpty());
    assertEquals(20, comm.partners.size());
  }

  private record Counting(Communicator inner, Set<Integer> partners)
      implements ForwardingCommunicator {
    @Override
    public long[][] exchange(int[] neighbours, long[][] outgoing) {
      Arrays.stream(neighbours).forEach(partners::add);
      return new long[neighbours.length][0];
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
}
