package rankine.io.probe;

import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;
import rankine.linalg.Machine;
import rankine.support.Ints;
import rankine.support.threads.Team;

/**
 * The threads that do the probes' arithmetic. On a CPU they are the machine's, between two steps. A
 * GPU should not wait for them, so there they are the common pool's, beside the next step, which
 * may need the machine's.
 */
final class ProbeExecutor implements Executor {
  /** With more threads, waking a thread would take longer than its share of a hundred gauges. */
  private static final int MOST_BESIDE_A_GPU = 8;

  private final Team team;
  private final boolean isAside;

  ProbeExecutor(Machine machine) {
    team = machine.team();
    isAside = machine.device().isAsynchronous();
  }

  /** The most parts of a job. One core is left to the thread that feeds a GPU. */
  int size() {
    return isAside ? Math.clamp(team.size() - 1, 1, MOST_BESIDE_A_GPU) : team.size();
  }

  @Override
  public void execute(Runnable job) {
    if (isAside) {
      ForkJoinPool.commonPool().execute(job);
    } else {
      job.run();
    }
  }

  /** Deals a job's items to the threads in even ranges, and waits for them. */
  void forRanges(int items, Team.RangeBody body) {
    if (!isAside) {
      team.forRanges(items, body);
      return;
    }
    int parts = Math.clamp(items, 1, size());
    IntStream.range(0, parts)
        .parallel()
        .forEach(
            part ->
                body.run(
                    part,
                    Ints.shareStart(items, parts, part),
                    Ints.shareStart(items, parts, part + 1)));
  }
}
