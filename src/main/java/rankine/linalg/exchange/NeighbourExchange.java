package rankine.linalg.exchange;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.kernel.HaloKernels;
import rankine.device.kernel.HaloPlan;
import rankine.linalg.Machine;

/**
 * One non-blocking message to each neighbour, with all components of some rows in it. The receiver
 * reads them as copies, or adds them to its own rows. Other work may run while they travel.
 */
public abstract class NeighbourExchange implements AutoCloseable {
  final Machine machine;
  final HaloKernels kernels;

  /** Null on a rank without neighbours. */
  final Transport.@Nullable Channel channel;

  /**
   * Opens the channel; the neighbours must do the same.
   *
   * @param sent where each neighbour's entries begin in the plan, and where the last one's end
   * @param received those places among the incoming entries
   */
  protected NeighbourExchange(
      Machine machine,
      HaloPlan plan,
      int components,
      int[] neighbours,
      int[] sent,
      int[] received) {
    this.machine = machine;
    kernels = machine.device().haloKernels(plan);
    channel =
        neighbours.length == 0
            ? null
            : machine
                .transport()
                .open(neighbours, scaled(sent, components), scaled(received, components));
  }

  private static int[] scaled(int[] starts, int components) {
    return Arrays.stream(starts).map(entry -> Math.multiplyExact(entry, components)).toArray();
  }

  public DoubleArray outgoing() {
    return channel == null ? machine.device().doubles(0) : channel.outgoing();
  }

  public DoubleArray incoming() {
    return channel == null ? machine.device().doubles(0) : channel.incoming();
  }

  /** Packs the vector's rows, and sends them. */
  public void start(DeviceVector vector) {
    if (channel != null) {
      kernels.pack(vector, channel.outgoing());
      channel.start();
    }
  }

  protected void await() {
    if (channel != null) {
      channel.finish();
    }
  }

  @Override
  public void close() {
    if (channel != null) {
      channel.close();
    }
  }
}
