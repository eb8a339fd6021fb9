package rankine.linalg;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import rankine.device.HaloKernels;

/**
 * Sums the ranks' contributions to shared rows: one non-blocking message to each neighbour, with
 * all components in it. Work that touches no shared row may run between the two calls.
 */
public final class Halo implements AutoCloseable {
  private final HaloKernels kernels;
  private final Transport.@Nullable Channel channel;

  public Halo(Layout layout, SharedRows shared) {
    kernels = layout.machine().device().haloKernels(shared.plan());
    int[] starts =
        Arrays.stream(shared.starts()).map(entry -> entry * layout.components()).toArray();
    channel =
        shared.neighbours().length == 0
            ? null
            : layout.machine().transport().open(shared.neighbours(), starts);
  }

  public void startSum(Vector vector) {
    if (channel != null) {
      kernels.pack(vector.local(), channel.outgoing());
      channel.start();
    }
  }

  public void finishSum(Vector vector) {
    if (channel != null) {
      channel.finish();
      kernels.sum(channel.incoming(), vector.local());
    }
  }

  @Override
  public void close() {
    if (channel != null) {
      channel.close();
    }
  }
}
