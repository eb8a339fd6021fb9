package rankine.comm.shared;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.comm.Communicator;
import rankine.comm.PlacedRanks;
import rankine.comm.Placement;
import rankine.support.threads.Team;
import rankine.support.threads.ThreadBarrier;

public class NodeCommunicatorTest {
  private static final int ROUNDS = 40;

  /** A letter for each rank's host; every rank has a processor of its own. */
  public static Communicator over(Communicator comm, String hosts) {
    return assertInstanceOf(
        NodeCommunicator.class,
        NodeCommunicator.over(comm, PlacedRanks.of(comm, hosts).placement(), line -> fail(line)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"aa", "aaaaa", "aab", "aaabc"})
  void sumsHaveTheBitsOfThoseInTheOrderOfRanks(String hosts) {
    ThreadWorld.run(
        hosts.length(),
        comm -> {
          Communicator node = over(comm, hosts);
          SplittableRandom random = new SplittableRandom(comm.rank());
          for (int count = 1; count <= ROUNDS; count++) {
            double[] expected = random.doubles(ROUNDS, -1, 1).toArray();
            double[] found = expected.clone();
            Communicator.Reduction reduction = Communicator.Reduction.values()[count % 2];
            comm.allReduce(expected, count, reduction);
            node.allReduce(found, count, reduction);
            assertArrayEquals(expected, found);
          }
          return comm;
        });
  }

  @Test
  void theThreadsOfAllRanksOnOneHostSeeEachOthersStretches() {
    ThreadWorld.run(
        3,
        comm -> {
          int rank = comm.rank();
          double[] overHosts = {1};
          over(comm, "aab").sharedWindow(1, 1).orElseThrow().barrier().sum(0, overHosts, 1);
          assertEquals(3, overHosts[0]);
          Communicator node = over(comm, "aaa");
          assertTrue(node.sharedWindow(1, rank == 1 ? Integer.MAX_VALUE : 1).isEmpty());
          Communicator.SharedWindow sharedWindow = node.sharedWindow(rank + 1, 20).orElseThrow();
          long[] starts = comm.allGather(sharedWindow.start());
          MemorySegment memory = sharedWindow.memory();
          try (Team team = new Team(rank + 1)) {
            sharedWindow
                .barrier()
                .hold(
                    team,
                    thread -> {
                      memory.setAtIndex(
                          ValueLayout.JAVA_DOUBLE, starts[rank] + 19 - thread, rank + 1);
                      double[] count = {1};
                      sharedWindow.barrier().sum(thread, count, 1);
                      assertEquals(6, count[0]);
                      assertEquals(3, memory.getAtIndex(ValueLayout.JAVA_DOUBLE, starts[2] + 17));
                      assertEquals(1, memory.getAtIndex(ValueLayout.JAVA_DOUBLE, starts[0] + 19));
                    });
          }
          return comm;
        });
  }

  /** Whole numbers add up exactly in any order. Host a has too many ranks for each to read all. */
  @ParameterizedTest
  @ValueSource(strings = {"", "babcb"})
  void aHostOfAnySizeSumsThroughItsFirstRank(String others) {
    String hosts = others + "a".repeat(66);
    int size = hosts.length();
    ThreadWorld.run(
        size,
        comm -> {
          Communicator node = over(comm, hosts);
          for (int round = 0; round < 5; round++) {
            assertEquals(size * round + size * (size - 1) / 2, node.sum(round + comm.rank()));
            assertEquals(round, node.max(round - comm.rank()));
          }
          return comm;
        });
  }

  @Test
  void aLongWaitOnSharedMemoryLetsMessagesAdvance() {
    CountDownLatch probed = new CountDownLatch(1);
    double[] slots = new double[ThreadBarrier.doubles(2)];
    List<Double> sums =
        ThreadWorld.run(
            2,
            comm -> {
              ThreadBarrier barrier =
                  new ThreadBarrier(DoubleBuffer.wrap(slots), 2, comm.rank(), 1)
                      .onLongWait(_ -> probed.countDown());
              while (comm.rank() == 1 && probed.getCount() > 0) {
                LockSupport.parkNanos(100_000);
              }
              double[] one = {1};
              barrier.sum(0, one, 1);
              return one[0];
            });
    assertEquals(List.of(2.0, 2.0), sums);
  }

  /** Rank 0 receives nothing, so only the empty messages keep it from running ahead. */
  private static int length(int from, int to) {
    return to == 0 ? 0 : from + to == 5 && from > to ? 40_000 : 1 + 7 * from + to;
  }

  @ParameterizedTest
  @ValueSource(strings = {"aa", "aaaa", "abab", "aabc"})
  void everyMessageArrivesInItsOwnExchange(String hosts) {
    ThreadWorld.run(
        hosts.length(),
        comm -> {
          int me = comm.rank();
          int[] others = IntStream.range(0, comm.size()).filter(rank -> rank != me).toArray();
          MemorySegment[] out = new MemorySegment[others.length];
          MemorySegment[] in = new MemorySegment[others.length];
          Arrays.setAll(
              out, i -> Arena.ofAuto().allocate(ValueLayout.JAVA_DOUBLE, length(me, others[i])));
          Arrays.setAll(
              in, i -> Arena.ofAuto().allocate(ValueLayout.JAVA_DOUBLE, length(others[i], me)));
          try (Communicator.Messages messages = over(comm, hosts).messages(others, out, in)) {
            for (int round = 0; round < ROUNDS; round++) {
              for (int i = 0; i < others.length; i++) {
                out[i].copyFrom(MemorySegment.ofArray(message(round, me, others[i])));
              }
              messages.start();
              messages.finish();
              for (int i = 0; i < others.length; i++) {
                assertArrayEquals(
                    message(round, others[i], me), in[i].toArray(ValueLayout.JAVA_DOUBLE));
              }
            }
          }
          return comm;
        });
  }

  private static double[] message(int round, int from, int to) {
    return new SplittableRandom(100L * round + 10L * from + to).doubles(length(from, to)).toArray();
  }

  @Test
  void ranksThatShareAProcessorStayWithMpi() {
    BitSet one = BitSet.valueOf(new long[] {1});
    Placement crowded = new Placement(List.of("a", "a"), List.of(one, one));
    List<Integer> sizes =
        ThreadWorld.run(
            2,
            comm -> {
              assertSame(comm, NodeCommunicator.over(comm, crowded, line -> fail(line)));
              return comm.size();
            });
    assertEquals(List.of(2, 2), sizes);
  }
}
