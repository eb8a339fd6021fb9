package rankine.device.dense;

import java.lang.foreign.MemorySegment;
import rankine.device.Precision;

/**
 * A column-major matrix in native memory, the host's or a GPU's. Column j starts at j × leading.
 */
public record Block(
    Precision precision, MemorySegment memory, long rows, long columns, long leading) {
  /** A matrix with no gaps between its columns. */
  public static Block packed(Precision precision, MemorySegment memory, long rows, long columns) {
    return new Block(
        precision,
        memory.asSlice(0, rows * columns * precision.bytes()),
        rows,
        columns,
        Math.max(rows, 1));
  }

  public Block part(long row, long height, long column, long width) {
    int bytes = precision.bytes();
    MemorySegment part =
        height == 0 || width == 0
            ? memory.asSlice(0, 0)
            : memory.asSlice(
                (row + column * leading) * bytes, (height + (width - 1) * leading) * bytes);
    return new Block(precision, part, height, width, Math.max(1, width == 1 ? height : leading));
  }

  public Block columns(long column, long width) {
    return part(0, rows, column, width);
  }

  public boolean isEmpty() {
    return rows == 0 || columns == 0;
  }
}
