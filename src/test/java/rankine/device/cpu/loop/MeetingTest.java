package rankine.device.cpu.loop;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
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
    double[][][] given = new double[ROUNDS][parts][];
    double[][] sums = new double[ROUNDS][];
    for (int round = 0; round < ROUNDS; round++) {
      sums[round] = new double[1 + round % ThreadBarrier.MOST_VALUES];
      for (int part = 0; part < parts; part++) {
        given[round][part] = random.doubles(sums[round].length, -1, 1).toArray();
        for (int k = 0; k < sums[round].length; k++) {
          sums[round][k] += given[round][part][k];
        }
      }
    }
    int[] rounds = new int[parts];
    ThreadBarrier barrier = new ThreadBarrier(parts);
    Meeting.shorten(barrier);
    try (Team team = new Team(parts)) {
      barrier.hold(
          team,
          part -> {
            for (int round = 0; round < ROUNDS; round++) {
              LockSupport.parkNanos(round % 11 == part ? 500_000 : 0);
              rounds[part] = round;
              barrier.meet(part);
              assertEquals(round, rounds[(part + 1) % parts]);
              int count = sums[round].length;
              double[] values = Arrays.copyOf(given[round][part], count + 1);
              barrier.sum(part, values, count);
              assertArrayEquals(Arrays.copyOf(sums[round], count + 1), values);
            }
          });
    }
  }
}
