package rankine.device.cpu.loop;

import java.lang.foreign.MemorySegment;
import rankine.device.DoubleArray;
import rankine.support.AllocationException;

/** Doubles on the Java heap. */
public final class CpuArray implements DoubleArray {
  /**
   * The index of the first value. After the 16-byte header, it starts a cache line when the JVM
   * aligns objects to 64 bytes, as the launcher asks it to.
   */
  public static final int ORIGIN = 6;

  public static final int LINE_DOUBLES = 8;

  /** Leaves room for a loop's offsets, so that the JIT compiler knows that no index overflows. */
  public static final int MAX_INDEX = Integer.MAX_VALUE - (1 << 26);

  /** Java indexes arrays with 32 bits. */
  public static final long MAX_LENGTH = MAX_INDEX - ORIGIN;

  private final double[] data;
  final MemorySegment segment;

  public CpuArray(long length) {
    if (length > MAX_LENGTH) {
      throw new AllocationException(false, length * Double.BYTES);
    }
    data = new double[ORIGIN + (int) length];
    segment = MemorySegment.ofArray(data);
  }

  public static double[] of(DoubleArray array) {
    return ((CpuArray) array).data;
  }

  @Override
  public long length() {
    return data.length - (long) ORIGIN;
  }

  @Override
  public void write(long at, double[] values, int count) {
    System.arraycopy(values, 0, data, ORIGIN + (int) at, count);
  }

  @Override
  public void read(long at, double[] values, int count) {
    System.arraycopy(data, ORIGIN + (int) at, values, 0, count);
  }
}
