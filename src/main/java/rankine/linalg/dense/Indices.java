package rankine.linalg.dense;

/**
 * The rows or columns that a rank holds: from {@code first} on, {@code width} in every {@code
 * period}, below {@code end}.
 */
public record Indices(long first, long width, long period, long end) {
  static final Indices NONE = new Indices(0, 0, 1, 0);

  static Indices range(long first, long end) {
    return new Indices(first, end - first, Math.max(1, end - first), end);
  }

  public long count() {
    return countBelow(end);
  }

  long countBelow(long index) {
    long span = Math.max(0, Math.min(index, end) - first);
    return span / period * width + Math.min(span % period, width);
  }

  /** The index in the whole matrix of a local one. */
  public long global(long local) {
    return first + local / width * period + local % width;
  }

  /** How many indices from a local one on are consecutive in the whole matrix too. */
  long runFrom(long local) {
    return Math.min(width == period ? Long.MAX_VALUE : width - local % width, end - global(local));
  }
}
