package rankine.comm;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.comm.shared.ThreadWorld;
import rankine.support.Text;
import rankine.support.host.Host;

class PlacementTest {
  private static Placement placement(String hosts, String masks) {
    return new Placement(
        Text.words(hosts), Text.words(masks).stream().map(Host::parseList).toList());
  }

  @Test
  void ranksDivideTheCoresThatTheyShare() {
    Placement placement = placement("a a a b b", "0-7 0-7 8-11,14 0-7 0");
    assertArrayEquals(
        new int[] {4, 4, 5, 7, 1}, IntStream.range(0, 5).map(placement::defaultThreads).toArray());
    assertEquals(0.5, placement.processorShare(4));
  }

  @Test
  void localRanksCountWithinAHost() {
    Placement placement = placement("a b a b a", "0 0 0 0 0");
    assertArrayEquals(
        new int[] {0, 0, 1, 1, 2}, IntStream.range(0, 5).map(placement::localRank).toArray());
  }

  @Test
  void everyRankLearnsTheLowestRanksMessage() {
    assertEquals(
        Collections.nCopies(4, Optional.of("no \uD83D\uDCBE on 2")),
        ThreadWorld.run(
            4,
            comm -> comm.firstMessage(comm.rank() < 2 ? "" : "no \uD83D\uDCBE on " + comm.rank())));
    assertEquals(Optional.empty(), ThreadWorld.run(3, comm -> comm.firstMessage("")).getLast());
  }

  @Test
  void hostsListTheirRanksInOrder() {
    Placement placement = placement("b a b c a", "0 0 0 0 0");
    assertArrayEquals(
        new int[] {0, 2, 1, 4, 3}, IntStream.range(0, 5).map(placement::place).toArray());
    assertArrayEquals(new int[] {1, 4}, placement.hostMates(4));
    assertEquals(List.of(3, "c"), List.of(placement.hostCount(), placement.hostName(3)));
  }

  /** The last length takes two pieces. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 7, 4_194_309})
  void everyRankGetsTheBytesThatTheFirstReads(int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(length).nextBytes(bytes);
    for (byte[] got :
        ThreadWorld.run(
            2, comm -> comm.readOnFirst(() -> comm.rank() == 0 ? bytes : new byte[3]))) {
      assertArrayEquals(bytes, got);
    }
  }
}
