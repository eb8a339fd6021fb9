package rankine.comm;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Bytes, texts and doubles as the longs that a communicator carries. */
public final class Words {
  private Words() {}

  /** The count of the bytes, and then eight to a word. */
  public static long[] of(byte[] bytes) {
    long[] words = new long[1 + Math.ceilDiv(bytes.length, Long.BYTES)];
    words[0] = bytes.length;
    MemorySegment.ofArray(words).asSlice(Long.BYTES).copyFrom(MemorySegment.ofArray(bytes));
    return words;
  }

  static long[] of(String text) {
    return of(text.getBytes(StandardCharsets.UTF_8));
  }

  /** The bits of each value. */
  public static long[] of(double[] values) {
    return Arrays.stream(values).mapToLong(Double::doubleToRawLongBits).toArray();
  }

  public static double[] doubles(long[] words) {
    return Arrays.stream(words).mapToDouble(Double::longBitsToDouble).toArray();
  }

  /** Folds the bits of doubles, list after list, into the first values. */
  public static void reduce(long[][] lists, double[] values, Communicator.Reduction reduction) {
    boolean sums = reduction == Communicator.Reduction.SUM;
    for (int from = 0; from < lists.length; from++) {
      for (int i = 0; i < lists[from].length; i++) {
        double value = Double.longBitsToDouble(lists[from][i]);
        values[i] = from == 0 ? value : sums ? values[i] + value : Math.max(values[i], value);
      }
    }
  }

  public static byte[] bytes(long[] words) {
    return MemorySegment.ofArray(words)
        .asSlice(Long.BYTES, words[0])
        .toArray(ValueLayout.JAVA_BYTE);
  }

  static String text(long[] words) {
    return new String(bytes(words), StandardCharsets.UTF_8);
  }
}
