package rankine.device;

import java.util.Arrays;

/** Times a device's work. Each lap ends when the work that was queued before it has. */
public interface Stopwatch {
  /** In place of an account: the lap is not counted. */
  int IDLE = -1;

  /** Charges the time since the last lap to an account, without waiting for the device. */
  void lap(int account);

  /** The sum of an account's laps. */
  double seconds(int account);

  /** Sets all accounts to zero. */
  void clear();

  /** For a device whose kernels end before their calls return. */
  static Stopwatch ofHost(int accounts) {
    return new Stopwatch() {
      private final long[] nanos = new long[accounts];
      private long last;

      @Override
      public void lap(int account) {
        long now = System.nanoTime();
        if (account != IDLE) {
          nanos[account] += now - last;
        }
        last = now;
      }

      @Override
      public double seconds(int account) {
        return 1e-9 * (double) nanos[account];
      }

      @Override
      public void clear() {
        Arrays.fill(nanos, 0);
      }
    };
  }
}
