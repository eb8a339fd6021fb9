package rankine.linalg.dense;

/** A number for each axis. */
public record Triple(long m, long n, long k) {
  public static final Triple ONES = new Triple(1, 1, 1);

  public long get(Axis axis) {
    return axis == Axis.M ? m : axis == Axis.N ? n : k;
  }

  public Triple with(Axis axis, long value) {
    return new Triple(
        axis == Axis.M ? value : m, axis == Axis.N ? value : n, axis == Axis.K ? value : k);
  }

  /** The largest piece when each number is cut into that many; at least 1. */
  Triple cutInto(Triple parts) {
    return new Triple(
        Math.max(1, Math.ceilDiv(m, parts.m)),
        Math.max(1, Math.ceilDiv(n, parts.n)),
        Math.max(1, Math.ceilDiv(k, parts.k)));
  }

  public double volume() {
    return (double) m * (double) n * (double) k;
  }

  @Override
  public String toString() {
    return m + " x " + n + " x " + k;
  }
}
