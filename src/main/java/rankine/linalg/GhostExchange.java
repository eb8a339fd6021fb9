package rankine.linalg;

import java.util.Arrays;
import rankine.device.DeviceVector;
import rankine.device.DoubleArray;
import rankine.device.kernel.HaloKernels;
import rankine.device.kernel.HaloPlan;
import rankine.linalg.exchange.GhostPlan;
import rankine.linalg.exchange.Transport;

/**
 * Copies owned rows to the ranks that read them: one non-blocking message to each neighbour, with
 * all components in it. Work that needs no ghost may run between the two calls.
 */
public final class GhostExchange implements AutoCloseable {
  private final HaloKernels kernels;
  private final Transport.Channel channel;

  /** The exchange of a plan that has at least one neighbour. */
  public GhostExchange(Machine machine, GhostPlan plan, int components) {
    kernels =
        machine.device().haloKernels(new HaloPlan(plan.sent(), new int[0], new int[1], new int[0]));
    channel =
        machine
            .transport()
            .open(
                plan.neighbours(),
                scaled(plan.sendStarts(), components),
                scaled(plan.receiveStarts(), components));
  }

  private static int[] scaled(int[] starts, int components) {
    return Arrays.stream(starts).map(entry -> Math.multiplyExact(entry, components)).toArray();
  }

  /** The size of the buffers for both ways. */
  public long bufferBytes() {
    return Double.BYTES * (channel.outgoing().length() + channel.incoming().length());
  }

  public void start(DeviceVector vector) {
    kernels.pack(vector, channel.outgoing());
    channel.start();
  }

  /** The ghosts in the plan's order, each with its components side by side. */
  public DoubleArray finish() {
    channel.finish();
    return channel.incoming();
  }

  @Override
  public void close() {
    channel.close();
  }
}
