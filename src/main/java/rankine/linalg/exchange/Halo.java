package rankine.linalg.exchange;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import rankine.comm.Communicator;
import rankine.device.DoubleArray;
import rankine.device.kernel.HaloPlan;
import rankine.device.kernel.HookedSweep;
import rankine.linalg.Layout;
import rankine.linalg.Vector;

/** Sums the ranks' contributions to shared rows. A fused sweep packs and adds them by itself. */
public final class Halo extends NeighbourExchange implements HookedSweep.Exchange {
  private final SharedRows shared;
  private final List<Communicator.Messages> opened = new ArrayList<>();

  public Halo(Layout layout, SharedRows shared) {
    super(
        layout.machine(),
        shared.plan(),
        layout.components(),
        shared.neighbours(),
        shared.starts(),
        shared.starts());
    this.shared = shared;
  }

  public void startSum(Vector vector) {
    start(vector.local());
  }

  public void finishSum(Vector vector) {
    if (channel != null) {
      channel.finish();
      kernels.sum(channel.incoming(), vector.local());
    }
  }

  @Override
  public HaloPlan plan() {
    return shared.plan();
  }

  @Override
  public void start() {
    if (channel != null) {
      channel.start();
    }
  }

  @Override
  public void finish() {
    await();
  }

  @Override
  public void sum(DoubleArray values, int at, int count) {
    machine.transport().sum(values, at, count);
  }

  @Override
  public Communicator comm() {
    return machine.comm();
  }

  @Override
  public int[] neighbours() {
    return shared.neighbours();
  }

  @Override
  public int[] starts() {
    return shared.starts();
  }

  @Override
  public Communicator.Messages open(
      int[] peers, MemorySegment[] outgoing, MemorySegment[] incoming) {
    opened.add(machine.comm().messages(peers, outgoing, incoming));
    return opened.getLast();
  }

  @Override
  public boolean staysOnDevice() {
    return machine.transport().staysOnDevice();
  }

  @Override
  public void close() {
    opened.forEach(Communicator.Messages::close);
    super.close();
  }
}
