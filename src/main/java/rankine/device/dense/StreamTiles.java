package rankine.device.dense;

import rankine.device.Precision;

/**
 * The box of a product that a GPU works on while the operands stay with the host: an m × n tile of
 * C, and two pairs of panels of depth k, so that one pair arrives while the other is multiplied.
 */
public record StreamTiles(Precision precision, long m, long n, long k) {
  private static final long LONGEST_EDGE = 1 << 15;
  private static final long DEEPEST = 2048;
  private static final long PINNED_BYTES = 16 << 20;

  /** The largest tiles within a budget; those that fill one allocation granule if it is smaller. */
  public static StreamTiles within(long budget, Precision precision, long m, long n, long k) {
    long room = Math.max(1, budget / MemoryLedger.DEVICE_GRANULE) * MemoryLedger.DEVICE_GRANULE;
    StreamTiles tiles =
        new StreamTiles(precision, even(m, LONGEST_EDGE), even(n, LONGEST_EDGE), even(k, DEEPEST));
    while (tiles.deviceBytes() > room) {
      tiles = tiles.halved();
    }
    return tiles;
  }

  private static long even(long length, long most) {
    return length == 0 ? 1 : Math.ceilDiv(length, Math.ceilDiv(length, most));
  }

  /** Traffic falls with the area of C and not with the depth, so the depth gives way first. */
  private StreamTiles halved() {
    if (8 * k > Math.max(m, n) && k > 1) {
      return new StreamTiles(precision, m, n, Math.ceilDiv(k, 2));
    }
    return m > n
        ? new StreamTiles(precision, Math.ceilDiv(m, 2), n, k)
        : new StreamTiles(precision, m, Math.ceilDiv(n, 2), k);
  }

  /** The bytes of a matrix, rounded up so that the next one is aligned. */
  public long bytes(long rows, long columns) {
    return Math.ceilDiv(rows * columns * precision.bytes(), 256) * 256;
  }

  public long deviceBytes() {
    return bytes(m, n) + 2 * (bytes(m, k) + bytes(k, n));
  }

  /** The two halves of the pinned buffer, each of which holds at least a column of any tile. */
  public long pinnedBytes() {
    return 2 * Math.min(PINNED_BYTES, Math.max(bytes(m, n), bytes(Math.max(m, n), k)));
  }
}
