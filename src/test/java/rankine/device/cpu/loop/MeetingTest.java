package rankine.device.cpu.loop;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rankine.comm.CommunicationClock;
import rankine.device.cpu.x86.Processor;
import rankine.support.threads.Team;
import rankine.support.threads.ThreadBarrier;

class MeetingTest {
  private static final int ROUNDS = 300;

  /** A late part makes the others leave their machine code, which must not change a bit. */
  @ParameterizedTest
  @ValueSource(ints = {2, 5})
  void allPartsGetTheSumInTheirOrderWhoeverIsLate(int parts) {
    assumeTrue(Processor.lanes() > 0, Processor.obstacle());
    Random random = new Random(parts);
    int count = parts == 2 ? 3 : ThreadBarrier.MOST_VALUES;
    double[][][] given = new double[ROUNDS][parts][];
    double[][] sums = new double[ROUNDS][count + 1];
    for (int round = 0; round < ROUNDS; round++) {
      for (int part = 0; part < parts; part++) {
        given[round][part] = random.doubles(count, -1, 1).toArray();
        for (int k = 0; k < count; k++) {
          sums[round][k] += given[round][part][k];
        }
      }
    }
    ThreadBarrier barrier = new ThreadBarrier(parts);
    CommunicationClock clock = new CommunicationClock(System::nanoTime);
    barrier.watch(clock);
    int values = CpuArray.ORIGIN + Meeting.DOUBLES;
    try (Team team = new Team(parts)) {
      barrier.hold(
          team,
          part -> {
            Frame frame = new Frame(Meeting.DOUBLES + count + 1);
            Meeting meeting = new Meeting(barrier.seat(part), frame, CpuArray.ORIGIN);
            ScriptBuilder builder = new ScriptBuilder();
            Meeting.meet(builder, barrier.seat(part));
            Meeting.sum(builder, barrier.seat(part), values, count);
            Script script = builder.build();
            for (int round = 0; round < ROUNDS; round++) {
              LockSupport.parkNanos(round % 11 == part ? 500_000 : 0);
              System.arraycopy(given[round][part], 0, frame.scratch, values, count);
              meeting.run(script);
              meeting.report();
              assertArrayEquals(
                  sums[round], Arrays.copyOfRange(frame.scratch, values, values + count + 1));
            }
          });
    }
    // The clock counts short and long waits, and none of them twice.
    assertTrue(clock.messageSeconds() > 0 && clock.sumSeconds() > 0);
    assertTrue(clock.share() < 1.01, "share " + clock.share());
  }
}
