package rankine.linalg.dense;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator.Parcel;
import rankine.comm.Communicator.Transfer;
import rankine.device.dense.Block;
import rankine.device.dense.DenseKernels;

/**
 * The tiles of one matrix on one rank: gathered from the ranks that share them, or summed over
 * them.
 */
final class TileFlow {
  private final GemmProblem problem;
  private final Split split;
  private final Operand operand;
  private final Triple place;
  private final Triple tile;
  private final DenseKernels kernels;
  private final Courier courier;
  private final MemorySegment slots;
  private final int peers;
  private final int self;
  private int slot;
  private @Nullable Transfer transfer;
  private Runnable onArrival = () -> {};
  private long received;

  TileFlow(
      GemmPlan plan,
      Operand operand,
      int rank,
      DenseKernels kernels,
      Courier courier,
      MemorySegment slots) {
    problem = plan.problem();
    split = plan.split();
    this.operand = operand;
    place = split.place(rank);
    tile = split.tile(problem);
    this.kernels = kernels;
    this.courier = courier;
    this.slots = slots;
    peers = (int) split.peers(operand);
    self = (int) place.get(operand.sharedAlong());
  }

  boolean isShared() {
    return peers > 1;
  }

  /** Whether two steps use the same tile of this matrix. */
  boolean isSameTile(Triple step, Triple other) {
    return step.with(operand.sharedAlong(), 0).equals(other.with(operand.sharedAlong(), 0));
  }

  /** The last tile of a block may be short, or empty. */
  private long extent(Axis axis, Triple step) {
    return Math.clamp(
        split.block(problem, axis, place).count() - step.get(axis) * tile.get(axis),
        0,
        tile.get(axis));
  }

  private long sliceStart(long columns, int peer) {
    return Math.min(columns, Split.cut(tile.get(problem.columnAxis(operand)), peers, peer));
  }

  private Block slice(Block whole, int peer) {
    long start = sliceStart(whole.columns(), peer);
    return whole.columns(start, sliceStart(whole.columns(), peer + 1) - start);
  }

  /** This rank's slice of a step's tile, where it is stored. */
  Block stored(GemmMatrix matrix, Triple step) {
    Axis rows = problem.rowAxis(operand);
    Axis columns = problem.columnAxis(operand);
    long width = extent(columns, step);
    return matrix
        .local()
        .part(
            step.get(rows) * tile.get(rows),
            extent(rows, step),
            step.get(columns) * matrix.share().columns().width(),
            sliceStart(width, self + 1) - sliceStart(width, self));
  }

  /** Room for a step's tile, apart from the last one's. */
  Block nextSlot(Triple step) {
    slot = (slot + 1) % split.slots(operand);
    return Block.packed(
        problem.precision(),
        slots.asSlice(slot * slots.byteSize() / split.slots(operand)),
        extent(problem.rowAxis(operand), step),
        extent(problem.columnAxis(operand), step));
  }

  /** Starts to gather a step's tile, which is whole after {@link #finish}. */
  Block gather(GemmMatrix matrix, Triple step) {
    if (!isShared()) {
      return stored(matrix, step);
    }
    Block whole = nextSlot(step);
    Block own = slice(whole, self);
    kernels.combine(1, stored(matrix, step), 0, own);
    post(_ -> own, peer -> slice(whole, peer));
    return whole;
  }

  /**
   * Starts to sum the ranks' terms of a tile; {@link #finish} adds them to β C, in a fixed order.
   */
  void sum(Block terms, MemorySegment inbox, double beta, Block target) {
    long bytes = target.rows() * target.columns() * problem.precision().bytes();
    IntFunction<Block> term =
        peer ->
            peer == self
                ? slice(terms, self)
                : Block.packed(
                    problem.precision(),
                    inbox.asSlice((peer < self ? peer : peer - 1) * bytes),
                    target.rows(),
                    target.columns());
    post(peer -> slice(terms, peer), term);
    onArrival =
        () -> {
          for (int peer = 0; peer < peers; peer++) {
            kernels.combine(1, term.apply(peer), peer == 0 ? beta : 1, target);
          }
        };
  }

  private void post(IntFunction<Block> outgoing, IntFunction<Block> incoming) {
    List<Parcel> arriving = parcels(incoming, -1);
    received += arriving.stream().mapToLong(parcel -> parcel.memory().byteSize()).sum();
    transfer = courier.post(parcels(outgoing, 1), arriving);
  }

  /** Each rank starts with its neighbour, so that not all turn to the same one. */
  private List<Parcel> parcels(IntFunction<Block> blocks, int direction) {
    List<Parcel> parcels = new ArrayList<>();
    for (int shift = 1; shift < peers; shift++) {
      int peer = Math.floorMod(self + direction * shift, peers);
      Block block = blocks.apply(peer);
      if (!block.isEmpty()) {
        parcels.add(
            new Parcel(split.rankAt(place.with(operand.sharedAlong(), peer)), block.memory()));
      }
    }
    return parcels;
  }

  boolean advance() {
    return transfer == null || transfer.advance();
  }

  void finish() {
    if (transfer != null) {
      transfer.finish();
      transfer = null;
      onArrival.run();
    }
  }

  long receivedBytes() {
    return received;
  }
}
