package rankine.comm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class CommunicationClockTest {
  @Test
  void itCountsFromTheFirstSumOfTheSolveToTheLastCall() {
    AtomicLong now = new AtomicLong();
    CommunicationClock clock = new CommunicationClock(now::incrementAndGet);
    Communicator general = new TimedCommunicator(new SingleProcess(), clock, false);
    Communicator solve = new TimedCommunicator(new SingleProcess(), clock, true);
    assertEquals(3, general.sum(3));
    assertTrue(Double.isNaN(clock.share()));
    now.addAndGet(1000);
    solve.sum(1);
    now.addAndGet(16);
    general.max(1);
    now.addAndGet(1000);
    // Each reading takes a tick: two calls of one tick within 20.
    assertEquals(0.1, clock.share());
    general.post(List.of(), List.of()).finish();
    general.post(List.of(), List.of()).finish();
    assertEquals(2e-9, clock.sumSeconds(), 1e-20);
    assertEquals(4e-9, clock.messageSeconds(), 1e-20);
  }
}
