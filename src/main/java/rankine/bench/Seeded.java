package rankine.bench;

/** Random numbers that depend on a key only, so that any rank can make any part of a field. */
public final class Seeded {
  private Seeded() {}

  /** A number that is uniform in [-1, 1), by the finaliser of SplitMix64. */
  public static double at(long seed, long key) {
    long bits = (key + 1) * 0x9E3779B97F4A7C15L + seed * 0xD1B54A32D192ED03L;
    bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
    bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
    return (double) ((bits ^ (bits >>> 31)) >> 11) * 0x1p-52;
  }
}
