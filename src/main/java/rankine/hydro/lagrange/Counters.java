package rankine.hydro.lagrange;

import org.jspecify.annotations.Nullable;
import rankine.device.Device;
import rankine.device.Stopwatch;

/**
 * One rank's timers and work counts. The timers follow the device, so the host need not wait for
 * it.
 */
public final class Counters {
  /** The timed kernels. */
  public enum Phase {
    VELOCITY_SOLVE(0),
    ENERGY_SOLVE(1),
    FORCES(2),
    UPDATE(3);

    private final int account;

    Phase(int account) {
      this.account = account;
    }
  }

  public long velocityIterations;
  public long energySolves;
  public long updates;

  private final Device device;
  private final Stopwatch stopwatch;
  private @Nullable Region open;

  public Counters(Device device) {
    this.device = device;
    stopwatch = device.stopwatch(Phase.values().length);
  }

  public void clear() {
    velocityIterations = 0;
    energySolves = 0;
    updates = 0;
    stopwatch.clear();
  }

  void start() {
    lap(Stopwatch.IDLE);
  }

  /** Begins a region, which the next stop ends. */
  void mark(Region region) {
    open = region;
    region.begin();
  }

  /** Charges the time since the last start or stop to a phase. */
  void stop(Phase phase) {
    lap(phase.account);
    if (open != null) {
      open.end();
      open = null;
    }
  }

  /** A profiler reads the host's clock, so a region must hold its own work. */
  private void lap(int account) {
    stopwatch.lap(account);
    if (Region.isProfiled()) {
      device.synchronize();
    }
  }

  public double seconds(Phase phase) {
    return stopwatch.seconds(phase.account);
  }
}
