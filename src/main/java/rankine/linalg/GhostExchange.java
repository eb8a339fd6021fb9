package rankine.linalg;

import rankine.device.DoubleArray;
import rankine.device.kernel.HaloPlan;
import rankine.device.kernel.NeighbourExchange;
import rankine.linalg.exchange.GhostPlan;

/** Copies owned rows to the ranks that read them, between {@link #start} and {@link #finish}. */
public final class GhostExchange extends NeighbourExchange {
  /** For a plan with at least one neighbour. */
  public GhostExchange(Machine machine, GhostPlan plan, int components) {
    super(
        machine.comm(),
        machine.device(),
        machine.transport(),
        new HaloPlan(plan.sent(), new int[0], new int[1], new int[0]),
        components,
        plan.neighbours(),
        plan.sendStarts(),
        plan.receiveStarts());
  }

  /** The size of the buffers for both ways. */
  public long bufferBytes() {
    return Double.BYTES * (outgoing().length() + incoming().length());
  }

  /** The ghosts in the plan's order, each with its components side by side. */
  public DoubleArray finish() {
    await();
    return incoming();
  }
}
