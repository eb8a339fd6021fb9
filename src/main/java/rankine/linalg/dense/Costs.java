package rankine.linalg.dense;

/** What the planner minimises: the time of the slowest rank, in units of a multiply-add. */
final class Costs {
  /** The cost of an entry that a rank receives. */
  private static final double MOVED = 48;

  /** The further cost of an entry that travels before the first product or after the last. */
  private static final double EXPOSED = 16;

  /** An entry that a local product packs or updates, or that a buffer holds. */
  private static final double TOUCHED = 8;

  private static final double MESSAGE = 20_000;

  /** A local product updates C once for about this much of k, however it is called. */
  private static final double CPU_DEPTH = 384;

  private static final double GPU_DEPTH = 4096;

  private Costs() {}

  /** A grid's cost before any steps, which no choice of them lowers. */
  static double floor(Triple sizes, Triple grid) {
    Triple block = sizes.cutInto(grid);
    double cost = block.volume();
    for (Axis axis : Axis.ALL) {
      double peers = (double) grid.get(axis);
      cost +=
          block.with(axis, 1).volume() * (TOUCHED + MOVED * (peers - 1) / peers)
              + MESSAGE * (peers - 1);
    }
    return cost;
  }

  static double of(GemmPlan plan) {
    Split split = plan.split();
    Triple block = plan.problem().sizes().cutInto(split.grid());
    int bytes = plan.problem().precision().bytes();
    double depth = plan.residence() == Residence.HOST ? CPU_DEPTH : GPU_DEPTH;
    // The updates of C that k causes anyway are part of the multiply-adds.
    double updates = Math.max(1, (double) split.steps().k() - (double) block.k() / depth);
    double cost =
        block.volume()
            + (MOVED * plan.movedBytes() + TOUCHED * plan.workspaceBytes()) / bytes
            + MESSAGE * (split.steps().volume() - 1);
    for (Operand operand : Operand.ALL) {
      Axis axis = operand.sharedAlong();
      double others = (double) split.peers(operand) - 1;
      cost +=
          TOUCHED
              * block.with(axis, 1).volume()
              * (axis == Axis.K ? updates : (double) split.steps().get(axis));
      cost += MESSAGE * others * split.steps().with(axis, split.passes(operand)).volume();
      cost += EXPOSED * others / (others + 1) * plan.slotBytes(operand) / bytes;
    }
    return cost;
  }
}
