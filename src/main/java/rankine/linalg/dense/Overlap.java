package rankine.linalg.dense;

import java.lang.foreign.MemorySegment;
import java.util.function.BiConsumer;
import rankine.device.dense.Block;
import rankine.device.dense.HostBlocks;

/**
 * A cursor over the entries that a matrix here has in common with another share, column by column.
 */
final class Overlap {
  private final Share mine;
  private final Share theirs;
  private final Block local;
  private final long firstRow;
  private long left;
  private long row;
  private long column;

  Overlap(GemmMatrix matrix, Share theirs) {
    mine = matrix.share();
    this.theirs = theirs;
    local = matrix.local();
    left = count(mine.rows(), theirs.rows()) * count(mine.columns(), theirs.columns());
    firstRow = next(mine.rows(), theirs.rows(), 0);
    row = firstRow;
    column = next(mine.columns(), theirs.columns(), 0);
  }

  /**
   * The first local index from {@code start} on that the other has too; the count if there is none.
   */
  private static long next(Indices own, Indices other, long start) {
    long end = own.count();
    long at = start;
    while (at < end) {
      long index = own.global(at);
      long below = other.countBelow(index);
      if (below == other.count()) {
        return end;
      }
      if (other.global(below) == index) {
        return at;
      }
      at = own.countBelow(other.global(below));
    }
    return end;
  }

  private static long run(Indices own, Indices other, long at) {
    return Math.min(own.runFrom(at), other.runFrom(other.countBelow(own.global(at))));
  }

  private static long count(Indices own, Indices other) {
    long count = 0;
    long at = next(own, other, 0);
    while (at < own.count()) {
      long run = run(own, other, at);
      count += run;
      at = next(own, other, at + run);
    }
    return count;
  }

  boolean isDone() {
    return left == 0;
  }

  /** As much of a buffer as the next entries fill. */
  MemorySegment portion(MemorySegment buffer) {
    return buffer.asSlice(0, Math.min(buffer.byteSize(), left * local.precision().bytes()));
  }

  void pack(MemorySegment portion) {
    walk(portion, (entries, packed) -> packed.copyFrom(entries));
  }

  /** Each entry becomes the packed one plus β times itself. */
  void unpack(MemorySegment portion, double beta) {
    walk(
        portion,
        (entries, packed) -> HostBlocks.combine(local.precision(), 1, packed, beta, entries));
  }

  private void walk(MemorySegment portion, BiConsumer<MemorySegment, MemorySegment> action) {
    int bytes = local.precision().bytes();
    long at = 0;
    while (at < portion.byteSize()) {
      long count =
          Math.min(run(mine.rows(), theirs.rows(), row), (portion.byteSize() - at) / bytes);
      action.accept(
          local.memory().asSlice((row + column * local.leading()) * bytes, count * bytes),
          portion.asSlice(at, count * bytes));
      at += count * bytes;
      left -= count;
      row = next(mine.rows(), theirs.rows(), row + count);
      if (row == local.rows()) {
        row = firstRow;
        column = next(mine.columns(), theirs.columns(), column + 1);
      }
    }
  }
}
