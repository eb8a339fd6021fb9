package rankine.linalg.exchange;

import rankine.device.kernel.NeighbourExchange;
import rankine.linalg.Layout;
import rankine.linalg.Vector;

/** Sums the ranks' contributions to shared rows. A fused sweep packs and adds them by itself. */
public final class Halo extends NeighbourExchange {
  public Halo(Layout layout, SharedRows shared) {
    super(
        layout.machine().comm(),
        layout.machine().device(),
        layout.machine().transport(),
        shared.plan(),
        layout.components(),
        shared.neighbours(),
        shared.starts(),
        shared.starts());
  }

  public void startSum(Vector vector) {
    start(vector.local());
  }

  public void finishSum(Vector vector) {
    finish(vector.local());
  }
}
