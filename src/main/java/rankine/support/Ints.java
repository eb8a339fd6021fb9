package rankine.support;

/** Integer arithmetic that {@link Math} lacks. */
public final class Ints {
  private Ints() {}

  public static int power(int base, int exponent) {
    return Math.powExact(base, exponent);
  }

  public static int roundUp(int value, int multiple) {
    return Math.multiplyExact(Math.ceilDiv(value, multiple), multiple);
  }

  /** Where share {@code part} starts when {@code total} items are dealt into even shares. */
  public static long shareStart(long total, int parts, int part) {
    return total / parts * part + total % parts * part / parts;
  }

  public static int shareStart(int total, int parts, int part) {
    return (int) shareStart((long) total, parts, part);
  }
}
