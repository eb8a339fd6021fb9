package rankine.comm;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import rankine.support.Text;

class WatchdogTest {
  private static final long SECOND = 1_000_000_000;
  private static final Placement HOSTS = PlacedRanks.of(new SingleProcess(), "aabb").placement();

  private final List<String> said = new ArrayList<>();

  private Watchdog watchdog(int rank) {
    return new Watchdog(HOSTS, rank, Duration.ofSeconds(5), said::add);
  }

  @Test
  void onlyOneLongWaitIsReportedWithItsFarPeersFirst() {
    Watchdog watchdog = watchdog(1);
    int[] peers = {0, 3};
    for (int second = 0; second < 20; second++) {
      watchdog.enter(peers);
      watchdog.look(second * SECOND);
      watchdog.leave();
    }
    watchdog.look(20 * SECOND);
    watchdog.look(40 * SECOND);
    assertEquals(List.of(), said);
    watchdog.enter(peers);
    IntStream.range(40, 60).forEach(second -> watchdog.look(second * SECOND));
    assertEquals(1, said.size());
    assertTrue(
        said.getFirst()
            .contains(
                "rank 1 on a has waited 5 s for messages to or from rank 3 on b, rank 0 on a,"),
        said.getFirst());
  }

  @Test
  void oneRankSpeaksForItsHostInACollectiveCall() {
    for (int rank = 0; rank < 4; rank++) {
      Watchdog watchdog = watchdog(rank);
      watchdog.enter(Watchdog.EVERYONE);
      watchdog.look(0);
      watchdog.look(5 * SECOND);
    }
    assertEquals(List.of("0", "2"), said.stream().map(line -> Text.words(line).get(2)).toList());
  }

  @Test
  void aFailedRankTellsAllHigherOnesOnlyInASmallJob() {
    assertArrayEquals(IntStream.range(1, 65).toArray(), Mpi.toldOfFailure(0, 65));
    assertEquals(64 + 10, Mpi.toldOfFailure(0, 100_000).length);
    assertEquals(0, Mpi.toldOfFailure(Integer.MAX_VALUE - 1, Integer.MAX_VALUE).length);
  }
}
