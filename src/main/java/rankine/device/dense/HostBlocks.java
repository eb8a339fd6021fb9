package rankine.device.dense;

import java.lang.foreign.MemorySegment;
import rankine.device.Precision;
import rankine.support.threads.Team;

/** Sums and copies of blocks in the host's memory. */
public final class HostBlocks {
  private static final long GRAIN = 1 << 16;

  private HostBlocks() {}

  /** Y ← α X + β Y, where a zero factor's matrix is not read. */
  public static void combine(Team team, double alpha, Block x, double beta, Block y) {
    if (y.isEmpty()) {
      return;
    }
    boolean gapless = x.leading() == x.rows() && y.leading() == y.rows();
    long entries = y.rows() * y.columns();
    long height = gapless ? entries : y.rows();
    int parts = team.partsFor(entries, GRAIN);
    team.run(
        parts,
        part -> {
          long end = Math.min(entries, Math.ceilDiv(entries, parts) * (part + 1));
          long at = Math.ceilDiv(entries, parts) * part;
          while (at < end) {
            long row = at % height;
            long column = at / height;
            long count =
                Math.min(Math.min(end - at, height - row), Integer.MAX_VALUE / Double.BYTES);
            combine(
                y.precision(), alpha, run(x, row, column, count), beta, run(y, row, column, count));
            at += count;
          }
        });
  }

  private static MemorySegment run(Block block, long row, long column, long count) {
    int bytes = block.precision().bytes();
    return block.memory().asSlice((row + column * block.leading()) * bytes, count * bytes);
  }

  /** Y ← α X + β Y for two runs of entries. */
  public static void combine(
      Precision precision, double alpha, MemorySegment x, double beta, MemorySegment y) {
    if (beta == 0 && alpha == 0) {
      y.fill((byte) 0);
    } else if (beta == 0 && alpha == 1) {
      y.copyFrom(x);
    } else {
      int count = (int) (y.byteSize() / precision.bytes());
      for (int i = 0; i < count; i++) {
        precision.set(
            y,
            i,
            (alpha == 0 ? 0 : alpha * precision.get(x, i))
                + (beta == 0 ? 0 : beta * precision.get(y, i)));
      }
    }
  }
}
