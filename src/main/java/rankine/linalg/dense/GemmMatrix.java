package rankine.linalg.dense;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import rankine.device.Precision;
import rankine.device.dense.Allocation;
import rankine.device.dense.Block;
import rankine.device.dense.HostMemory;
import rankine.device.dense.MemoryLedger;
import rankine.device.gpu.cuda.CudaBuffers;

/** One rank's part of a distributed matrix, stored column by column. */
public final class GemmMatrix implements AutoCloseable {
  private final Share share;
  private final Block local;
  private final @Nullable Allocation owned;
  private final @Nullable Window window;

  /** A value for each entry, by its row and column in the whole matrix as stored. */
  @FunctionalInterface
  public interface Source {
    double at(long row, long column);
  }

  /** Is shown entries, with their row and column in the whole matrix as stored. */
  @FunctionalInterface
  public interface Visitor {
    void visit(long row, long column, double value);
  }

  /** How the host reaches a matrix on a GPU: through a pinned buffer of that size. */
  record Window(CudaBuffers buffers, long bytes) {}

  /** Consecutive entries of one column, in the host's memory. */
  private interface Run {
    void accept(MemorySegment values, long row, long column, int count);
  }

  GemmMatrix(Share share, Block local, @Nullable Allocation owned, @Nullable Window window) {
    this.share = share;
    this.local = local;
    this.owned = owned;
    this.window = window;
  }

  /** A matrix in the host's memory, counted in a ledger and freed by {@link #close}. */
  public static GemmMatrix onHost(Share share, Precision precision, MemoryLedger ledger) {
    return owning(
        share, precision, HostMemory.allocate(ledger, share.entries() * precision.bytes()), null);
  }

  static GemmMatrix owning(
      Share share, Precision precision, Allocation memory, @Nullable Window window) {
    return new GemmMatrix(
        share,
        Block.packed(precision, memory.memory(), share.rows().count(), share.columns().count()),
        memory,
        window);
  }

  public Share share() {
    return share;
  }

  /**
   * The storage. Under {@link Residence#DEVICE} it is the GPU's, which Java code must not touch.
   */
  public Block local() {
    return local;
  }

  public void fill(Source source) {
    Precision precision = local.precision();
    sweep(
        true,
        (values, row, column, count) -> {
          for (int i = 0; i < count; i++) {
            precision.set(values, i, source.at(row + i, column));
          }
        });
  }

  public void forEach(Visitor visitor) {
    Precision precision = local.precision();
    sweep(
        false,
        (values, row, column, count) -> {
          for (int i = 0; i < count; i++) {
            visitor.visit(row + i, column, precision.get(values, i));
          }
        });
  }

  private void sweep(boolean writes, Run run) {
    if (!local.memory().scope().isAlive()) {
      throw new IllegalStateException("the matrix is closed");
    }
    if (local.isEmpty()) {
      return;
    }
    if (window == null) {
      runs(local, 0, 0, run);
      return;
    }
    long room = window.bytes() / local.precision().bytes();
    long width = local.leading() == local.rows() ? Math.max(1, room / local.rows()) : 1;
    try (Allocation pinned = window.buffers().pinned(window.bytes())) {
      for (long column = 0; column < local.columns(); column += width) {
        for (long row = 0; row < local.rows(); row += room) {
          Block part =
              local.part(
                  row,
                  Math.min(room, local.rows() - row),
                  column,
                  Math.min(width, local.columns() - column));
          Block staged =
              Block.packed(local.precision(), pinned.memory(), part.rows(), part.columns());
          if (writes) {
            runs(staged, row, column, run);
            window.buffers().copy(staged.memory(), part.memory());
            window.buffers().synchronize();
          } else {
            window.buffers().copy(part.memory(), staged.memory());
            window.buffers().synchronize();
            runs(staged, row, column, run);
          }
        }
      }
    }
  }

  private void runs(Block part, long firstRow, long firstColumn, Run run) {
    for (long j = 0; j < part.columns(); j++) {
      long column = share.columns().global(firstColumn + j);
      long i = 0;
      while (i < part.rows()) {
        int count =
            (int) Math.min(Math.min(share.rows().runFrom(firstRow + i), part.rows() - i), 1 << 16);
        run.accept(
            part.memory().asSlice((i + j * part.leading()) * part.precision().bytes()),
            share.rows().global(firstRow + i),
            column,
            count);
        i += count;
      }
    }
  }

  /** Frees the storage, unless it is the caller's own. */
  @Override
  public void close() {
    if (owned != null) {
      owned.close();
    }
  }
}
