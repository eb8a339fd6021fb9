package rankine.linalg.dense;

import java.util.List;
import java.util.Optional;
import rankine.device.cpu.CpuDenseKernels;
import rankine.device.dense.MemoryLedger;
import rankine.device.dense.StreamTiles;

/**
 * A product's split, with the memory and the traffic that follow from it. Sizes are doubles so that
 * a hopeless candidate cannot overflow; they are exact for any plan that can run.
 *
 * @param cyclic the layout of the caller's operands, if it is not the split's own
 */
public record GemmPlan(
    GemmProblem problem,
    Resources resources,
    Optional<BlockCyclic> cyclic,
    Residence residence,
    Split split) {
  /**
   * The most that a redistribution sends at once, or that the host stages for a matrix on a GPU.
   */
  static final long STAGING_BYTES = 1 << 20;

  private static final Triple ORIGIN = new Triple(0, 0, 0);

  /** The layout of the caller's operands. */
  public Distribution distribution() {
    return cyclic.isPresent() ? cyclic.get() : split;
  }

  GemmPlan withSteps(Triple steps) {
    Triple block = problem.sizes().cutInto(split.grid());
    // Steps that would be empty on every rank are dropped.
    return new GemmPlan(
        problem,
        resources,
        cyclic,
        residence,
        new Split(split.grid(), block.cutInto(block.cutInto(steps))));
  }

  private static double roundUp(double bytes, long unit) {
    return Math.ceil(bytes / (double) unit) * (double) unit;
  }

  private double bytes(long rows, long columns) {
    return (double) rows * (double) columns * problem.precision().bytes();
  }

  double slotBytes(Operand operand) {
    Triple tile = split.tile(problem);
    return roundUp(
        bytes(tile.get(problem.rowAxis(operand)), tile.get(problem.columnAxis(operand))), 64);
  }

  /** The room for the other ranks' terms of this rank's slice of a tile of C. */
  double inboxBytes() {
    Triple tile = split.tile(problem);
    return (double) (split.grid().k() - 1)
        * bytes(tile.m(), Math.ceilDiv(tile.n(), split.grid().k()));
  }

  double workspaceBytes() {
    double bytes = inboxBytes();
    for (Operand operand : Operand.ALL) {
      bytes += split.slots(operand) * slotBytes(operand);
    }
    return bytes;
  }

  /**
   * The size of the staging buffer. It sets the length of messages, so it is the same on all ranks.
   */
  long stagingBytes() {
    long most = 1;
    for (Operand operand : Operand.ALL) {
      most = Math.max(most, split.share(problem, operand, 0).entries());
    }
    return Math.min(STAGING_BYTES, most * problem.precision().bytes());
  }

  StreamTiles streamTiles() {
    Triple tile = split.tile(problem);
    return StreamTiles.within(
        resources.deviceBudget(), problem.precision(), tile.m(), tile.n(), tile.k());
  }

  private double operandBytes(Distribution layout, int rank, long granule) {
    double bytes = 0;
    for (Operand operand : Operand.ALL) {
      bytes += roundUp(bytes(layout.share(problem, operand, rank).entries(), 1), granule);
    }
    return bytes;
  }

  /** A rank's peak on the host, operands included. Rank 0 has the largest. */
  public double hostBytes(int rank) {
    long page = MemoryLedger.HOST_GRANULE;
    boolean works = rank < split.ranks() && problem.sizes().volume() > 0;
    double workspace = works ? roundUp(workspaceBytes(), page) : 0;
    if (residence == Residence.DEVICE) {
      return roundUp((double) stagingBytes(), page) + (resources.stagesMessages() ? workspace : 0);
    }
    double bytes = operandBytes(split, rank, page) + workspace;
    if (cyclic.isPresent()) {
      bytes +=
          operandBytes(cyclic.get(), rank, page) + roundUp(2.0 * (double) stagingBytes(), page);
    }
    Triple tile = split.tile(problem);
    double kernels =
        residence == Residence.STREAMED
            ? (double) streamTiles().pinnedBytes()
            : CpuDenseKernels.packingBytes(
                problem.precision(), resources.threads(), tile.m(), tile.n(), tile.k());
    return bytes + (works ? roundUp(kernels, page) : 0);
  }

  /** A rank's peak on its GPU, operands included. Rank 0 has the largest. */
  public double deviceBytes(int rank) {
    long granule = MemoryLedger.DEVICE_GRANULE;
    return rank >= split.ranks()
        ? 0
        : switch (residence) {
          case HOST -> 0;
          case DEVICE -> operandBytes(split, rank, granule) + roundUp(workspaceBytes(), granule);
          case STREAMED -> roundUp((double) streamTiles().deviceBytes(), granule);
        };
  }

  /** The bytes by which the largest rank exceeds its budgets. */
  double excess() {
    return Math.max(0, hostBytes(0) - (double) resources.hostBudget())
        + Math.max(0, deviceBytes(0) - (double) resources.deviceBudget());
  }

  /** The most bytes that a rank receives in the steps of one product. */
  public double movedBytes() {
    double bytes =
        (double) (split.grid().k() - 1)
            * bytes(split.share(problem, Operand.C, ORIGIN).entries(), 1);
    for (Operand operand : List.of(Operand.A, Operand.B)) {
      // The last peer has the thinnest slices.
      Share held =
          split.share(
              problem, operand, ORIGIN.with(operand.sharedAlong(), split.peers(operand) - 1));
      long columns = split.block(problem, problem.columnAxis(operand), ORIGIN).count();
      bytes +=
          (double) split.passes(operand)
              * bytes(held.rows().count(), columns - held.columns().count());
    }
    return bytes;
  }

  /** The most bytes that a rank receives in changes of layout: A and B in, and C out. */
  public double redistributedBytes() {
    return cyclic.isEmpty() || resources.ranks() == 1
        ? 0
        : bytes(
            split.share(problem, Operand.A, 0).entries()
                + split.share(problem, Operand.B, 0).entries()
                + cyclic.get().share(problem, Operand.C, 0).entries(),
            1);
  }
}
