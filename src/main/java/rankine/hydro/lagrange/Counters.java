package rankine.hydro.lagrange;

import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rankine.device.Device;

/** One rank's timers and work counts. A device's work ends inside the timer that it belongs to. */
public final class Counters {
  /** The timed kernels. */
  public enum Phase {
    VELOCITY_SOLVE,
    ENERGY_SOLVE,
    FORCES,
    UPDATE
  }

  public long velocityIterations;
  public long energySolves;
  public long updates;

  private final Device device;
  private final Map<Phase, long[]> nanos = new EnumMap<>(Phase.class);
  private long started;
  private @Nullable Region open;

  public Counters(Device device) {
    this.device = device;
  }

  public void clear() {
    velocityIterations = 0;
    energySolves = 0;
    updates = 0;
    nanos.clear();
  }

  void start() {
    device.synchronize();
    started = System.nanoTime();
  }

  /** Begins a region, which the next stop ends. */
  void mark(Region region) {
    open = region;
    region.begin();
  }

  /** Charges the time since the last start or stop to a phase. */
  void stop(Phase phase) {
    device.synchronize();
    long now = System.nanoTime();
    total(phase)[0] += now - started;
    started = now;
    if (open != null) {
      open.end();
      open = null;
    }
  }

  public double seconds(Phase phase) {
    return 1e-9 * (double) total(phase)[0];
  }

  private long[] total(Phase phase) {
    return nanos.computeIfAbsent(phase, _ -> new long[1]);
  }
}
