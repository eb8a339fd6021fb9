package rankine.comm;

import java.util.function.LongSupplier;

/**
 * The share of its time that one rank spends in MPI's sums and messages, waits for slower ranks
 * included. To leave set-up out, it runs from {@link #start} to the last such call. A call costs it
 * two readings of the clock.
 */
public final class CommunicationClock {
  private final LongSupplier nanos;
  private boolean started;
  private long first;
  private long last;
  private long inside;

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
    inside = 0;
    last = first;
  }

  long enter() {
    return nanos.getAsLong();
  }

  void leave(long entered) {
    if (started) {
      last = nanos.getAsLong();
      inside += last - entered;
    }
  }

  /** From 0 to 1; not a number if the clock never ran, as when NCCL or HYPRE carries the sums. */
  public double share() {
    return (double) inside / (double) (last - first);
  }
}
