package rankine.device;

/** Doubles in a device's memory. */
public interface DoubleArray {
  long length();

  /** Copies the first {@code count} values into this array, from {@code at} on. */
  void write(long at, double[] values, int count);

  /** Copies {@code count} values, from {@code at} on, to the start of {@code values}. */
  void read(long at, double[] values, int count);

  /** A copy of the whole on the host. */
  default double[] read() {
    double[] values = new double[Math.toIntExact(length())];
    read(0, values, values.length);
    return values;
  }
}
