package rankine.device.gpu.cuda;

import java.util.Arrays;
import rankine.device.Stopwatch;
import rankine.device.gpu.cuda.CudaCalls.CudaEvent;
import rankine.device.gpu.cuda.CudaCalls.CudaStream;

/** Laps as a ring of events in a stream, which are read long after they have happened. */
public final class CudaStopwatch implements Stopwatch {
  private static final int RING = 64;

  private final CudaStream stream;
  private final CudaEvent[] events = new CudaEvent[RING];
  private final int[] accounts = new int[RING];
  private final double[] seconds;
  private long queued;

  /** The first lap has no start. */
  private long counted = 1;

  /** The accounts stay readable when the present scope has closed. */
  public CudaStopwatch(CudaStream stream, CudaScopes scopes, int count) {
    this.stream = stream;
    seconds = new double[count];
    Arrays.setAll(events, _ -> Driver.calls().event(true));
    scopes.onClose(
        () -> {
          countUpTo(queued);
          Arrays.stream(events).forEach(CudaEvent::destroy);
        });
  }

  @Override
  public void lap(int account) {
    if (queued - counted == RING - 1) {
      countUpTo(queued - RING / 2);
    }
    accounts[(int) (queued % RING)] = account;
    stream.record(events[(int) (queued++ % RING)]);
  }

  private void countUpTo(long end) {
    if (counted < end) {
      events[(int) ((end - 1) % RING)].synchronize();
    }
    for (; counted < end; counted++) {
      int place = (int) (counted % RING);
      if (accounts[place] != IDLE) {
        seconds[accounts[place]] +=
            1e-3 * events[place].millisecondsSince(events[(place + RING - 1) % RING]);
      }
    }
  }

  @Override
  public double seconds(int account) {
    countUpTo(queued);
    return seconds[account];
  }

  @Override
  public void clear() {
    countUpTo(queued);
    Arrays.fill(seconds, 0);
  }
}
