package rankine.comm;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Collections;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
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
}
