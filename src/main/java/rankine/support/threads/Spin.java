package rankine.support.threads;

import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;

/**
 * Waits for another core, which is usually a microsecond away.
 *
 * <p>A core that sleeps can take so long to wake that the others fall asleep waiting for it, again
 * and again. So a thread yields, which keeps a free core awake. But where other programs want the
 * core, each yield gives away a whole time slice, and there the thread sleeps between looks.
 */
public final class Spin {
  private static final long BUSY_NANOS = 100_000;
  private static final long LONG_NANOS = 1_000_000;

  /** A long wait calls back in the turns that pass a multiple of this. */
  private static final long CALL_NANOS = 1 << 17;

  /**
   * Each look takes time from the core's other hardware thread, which may be the awaited one. So
   * looks thin out as the wait goes on, until they are about 3 µs apart.
   */
  private static final long NANOS_FOR_A_PAUSE = 512;

  private static final long MOST_PAUSES = 64;

  /** A yield that takes longer has let another thread run. */
  private static final long SLOW_YIELD_NANOS = 500_000;

  /** How long a thread remembers that, and how long a wait lasts before it sleeps anyway. */
  private static final long PATIENCE_NANOS = 30_000_000;

  private static final ThreadLocal<long[]> LAST_SLOW_YIELD =
      ThreadLocal.withInitial(() -> new long[] {System.nanoTime() - PATIENCE_NANOS});

  private Spin() {}

  /**
   * One turn of a wait, which an interrupt ends.
   *
   * @param began what the turn before returned, or 0 in the first
   */
  public static long pause(long began) {
    return pause(began, _ -> {});
  }

  /** One turn of a wait that, once it is long, also calls that with its nanoseconds so far. */
  public static long pause(long began, LongConsumer onLongWait) {
    long now = System.nanoTime() | 1;
    long waited = began == 0 ? 0 : now - began;
    for (long left = Math.min(waited / NANOS_FOR_A_PAUSE, MOST_PAUSES); left >= 0; left--) {
      Thread.onSpinWait();
    }
    if (waited >= BUSY_NANOS) {
      long later = giveWay(waited);
      if (waited > LONG_NANOS && later / CALL_NANOS != now / CALL_NANOS) {
        onLongWait.accept(waited);
      }
    }
    return began == 0 ? now : began;
  }

  /** Returns the time at which the thread came back. */
  @SuppressWarnings("ThreadPriorityCheck")
  private static long giveWay(long waited) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("interrupted while waiting for another thread or rank");
    }
    long[] lastSlowYield = LAST_SLOW_YIELD.get();
    long now = System.nanoTime();
    if (waited > PATIENCE_NANOS || now - lastSlowYield[0] < PATIENCE_NANOS) {
      LockSupport.parkNanos(1);
      return System.nanoTime();
    }
    Thread.yield();
    long back = System.nanoTime();
    lastSlowYield[0] = back - now > SLOW_YIELD_NANOS ? back : lastSlowYield[0];
    return back;
  }
}
