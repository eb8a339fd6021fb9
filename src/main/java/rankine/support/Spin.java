package rankine.support;

import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;

/**
 * Waits for another core, which is usually a microsecond away. A long wait sleeps between looks. It
 * never yields: on a busy machine that would give away a whole time slice at every wait.
 */
public final class Spin {
  private static final long BUSY_NANOS = 300_000;
  private static final long NAP_NANOS = 10_000;

  private Spin() {}

  /**
   * One turn of a wait, which an interrupt ends.
   *
   * @param began what the turn before returned, or 0 in the first
   */
  public static long pause(long began) {
    long now = System.nanoTime() | 1;
    if (began == 0 || now - began < BUSY_NANOS) {
      Thread.onSpinWait();
    } else if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("interrupted while waiting for another thread or rank");
    } else {
      LockSupport.parkNanos(NAP_NANOS);
    }
    return began == 0 ? now : began;
  }
}
