package rankine.comm;

import java.util.function.LongSupplier;
import rankine.support.threads.ThreadBarrier;

/**
 * The time that one rank spends in messages and in sums, waits for slower ranks included. To leave
 * set-up out, it runs from {@link #start} to the last such call. A call costs it two readings of
 * the clock.
 */
public final class CommunicationClock implements ThreadBarrier.Watcher {
  private final LongSupplier nanos;
  private boolean started;
  private long first;
  private long last;
  private long inMessages;
  private long inSums;

  public CommunicationClock(LongSupplier nanos) {
    this.nanos = nanos;
  }

  /** Only the first call counts. */
  void start() {
    if (!started) {
      started = true;
      first = nanos.getAsLong();
      last = first;
    }
  }

  /** Forgets all so far, and waits for the next start. */
  public void clear() {
    started = false;
    inMessages = 0;
    inSums = 0;
    last = first;
  }

  long enter() {
    return nanos.getAsLong();
  }

  /** Only CG meets in a shared window, so the first meeting starts the clock. */
  @Override
  public long arrived(boolean reduces) {
    start();
    return enter();
  }

  @Override
  public void parted(long entered, boolean reduces) {
    if (started) {
      last = nanos.getAsLong();
      inSums += reduces ? last - entered : 0;
      inMessages += reduces ? 0 : last - entered;
    }
  }

  @Override
  public void waited(long inMeetings, long inReductions) {
    // The first solve's waits came before the clock's start.
    if (started) {
      last = nanos.getAsLong();
      inMessages += inMeetings;
      inSums += inReductions;
    }
    start();
  }

  /** From 0 to 1; not a number if the clock never ran, as when NCCL or HYPRE carries the sums. */
  public double share() {
    return (double) (inMessages + inSums) / (double) (last - first);
  }

  /** In halos and other messages between two ranks; not a number if the clock never ran. */
  public double messageSeconds() {
    return started ? 1e-9 * (double) inMessages : Double.NaN;
  }

  /** In sums and maxima over all ranks; not a number if the clock never ran. */
  public double sumSeconds() {
    return started ? 1e-9 * (double) inSums : Double.NaN;
  }
}
