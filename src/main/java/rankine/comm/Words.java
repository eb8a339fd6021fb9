package rankine.comm;

import java.nio.charset.StandardCharsets;

/** Bytes and doubles as the longs that a communicator carries. */
public final class Words {
  private Words() {}

  /** The count of the bytes, and then eight to a word. */
  static long[] of(byte[] bytes) {
    long[] words = new long[1 + Math.ceilDiv(bytes.length, Long.BYTES)];
    words[0] = bytes.length;
    for (int i = 0; i < bytes.length; i++) {
      words[1 + i / Long.BYTES] |= (bytes[i] & 0xffL) << (i % Long.BYTES * Byte.SIZE);
    }
    return words;
  }

  /** Folds the bits of doubles, list after list, into the first values. */
  public static void reduce(long[][] lists, double[] values, Communicator.Reduction reduction) {
    for (int from = 0; from < lists.length; from++) {
      for (int i = 0; i < lists[from].length; i++) {
        double value = Double.longBitsToDouble(lists[from][i]);
        values[i] =
            from == 0
                ? value
                : reduction == Communicator.Reduction.SUM
                    ? values[i] + value
                    : Math.max(values[i], value);
      }
    }
  }

  static String text(long[] words) {
    byte[] bytes = new byte[(int) words[0]];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) (words[1 + i / Long.BYTES] >>> (i % Long.BYTES * Byte.SIZE));
    }
    return new String(bytes, StandardCharsets.UTF_8);
  }
}
