package rankine.bench;

import java.util.Arrays;
import rankine.comm.Communicator;
import rankine.linalg.Machine;

/**
 * The seconds that each run of a collective job took. A run starts on all ranks together and ends
 * when the device is idle.
 *
 * @param slowest each run's time on its slowest rank, ascending
 * @param byRank each rank's own median
 */
public record Repetitions(double[] slowest, double[] byRank) {
  /** Times a job {@code count} times, after {@code warmup} untimed runs. Collective. */
  public static Repetitions measure(Machine machine, int warmup, int count, Runnable job) {
    for (int i = 0; i < warmup; i++) {
      job.run();
    }
    machine.device().synchronize();
    double[] seconds = new double[count];
    for (int i = 0; i < count; i++) {
      machine.comm().max(0); // A barrier.
      long start = System.nanoTime();
      job.run();
      machine.device().synchronize();
      seconds[i] = (double) (System.nanoTime() - start) * 1e-9;
    }
    double own = middle(Arrays.stream(seconds).sorted().toArray());
    machine.comm().allReduce(seconds, count, Communicator.Reduction.MAX);
    Arrays.sort(seconds);
    return new Repetitions(
        seconds,
        Arrays.stream(machine.comm().allGather(Double.doubleToLongBits(own)))
            .mapToDouble(Double::longBitsToDouble)
            .toArray());
  }

  private static double middle(double[] sorted) {
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  public double min() {
    return slowest[0];
  }

  public double median() {
    return middle(slowest);
  }

  public double max() {
    return slowest[slowest.length - 1];
  }
}
