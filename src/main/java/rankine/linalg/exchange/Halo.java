package rankine.linalg.exchange;

import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.device.DoubleArray;
import rankine.device.kernel.HaloKernels;
import rankine.device.kernel.HaloPlan;
import rankine.device.kernel.HookedSweep;
import rankine.linalg.Layout;
import rankine.linalg.Machine;
import rankine.linalg.Vector;

/**
 * Sums the ranks' contributions to shared rows: one non-blocking message to each neighbour, with
 * all components in it. Work that touches no shared row may run between the two calls.
 */
public final class Halo implements AutoCloseable {
  private final HaloPlan plan;
  private final HaloKernels kernels;
  private final Transport.@Nullable Channel channel;

  public Halo(Layout layout, SharedRows shared) {
    plan = shared.plan();
    kernels = layout.machine().device().haloKernels(plan);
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

  /** The same messages, for a sweep that packs and sums them itself. */
  public HookedSweep.Exchange exchange(Machine machine) {
    return new HookedSweep.Exchange() {
      @Override
      public HaloPlan plan() {
        return plan;
      }

      @Override
      public DoubleArray outgoing() {
        return channel == null ? machine.device().doubles(0) : channel.outgoing();
      }

      @Override
      public DoubleArray incoming() {
        return channel == null ? machine.device().doubles(0) : channel.incoming();
      }

      @Override
      public void start() {
        if (channel != null) {
          channel.start();
        }
      }

      @Override
      public void finish() {
        if (channel != null) {
          channel.finish();
        }
      }

      @Override
      public void sum(DoubleArray values, int at, int count) {
        machine.transport().sum(values, at, count);
      }

      @Override
      public Optional<Communicator.SharedWindow> sharedWindow(int threads, int doubles) {
        return machine.comm().sharedWindow(threads, doubles);
      }

      @Override
      public boolean staysOnDevice() {
        return machine.transport().staysOnDevice();
      }
    };
  }

  @Override
  public void close() {
    if (channel != null) {
      channel.close();
    }
  }
}
