package rankine.io.mesh;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Locale;

/** The values of the arrays in a legacy VTK file, as text or in binary. */
record LegacyVtkValues(Tokens tokens, boolean binary) {
  /** Reads an array of numbers, and its metadata. */
  double[] read(String items, int components, int tuples, String type) {
    long count = (long) components * tuples;
    VtkNumber number = number(type);
    double[] values;
    if (binary) {
      values = number.readAll(bytes(items, count, number.bytes()));
    } else {
      values = new double[tokens.fitting(items, count, 2)];
      String what = "one of the " + items;
      Arrays.setAll(
          values,
          _ ->
              number.real()
                  ? tokens.nextDouble(what)
                  : (double) tokens.nextLong(what, Long.MIN_VALUE, Long.MAX_VALUE));
    }
    skipMetadata(components);
    return values;
  }

  /** Passes over an array of any type, which may hold NaN, and its metadata. */
  void skip(int components, int tuples, String type) {
    long count = (long) components * tuples;
    String kind = type.toLowerCase(Locale.ROOT);
    if (kind.matches("string|utf8_string|variant")) {
      skipTexts(count, binary && !kind.equals("variant"));
    } else if (!binary) {
      for (int left = tokens.fitting("values", count, 2); left > 0; left--) {
        tokens.pass("a value");
      }
    } else if (kind.equals("bit")) {
      bytes("bytes", Math.ceilDiv(count, Byte.SIZE), 1);
    } else {
      bytes("values", count, number(type).bytes());
    }
    skipMetadata(components);
  }

  /** A line for each text, which may be empty; or, if counted, each after its length. */
  private void skipTexts(long count, boolean counted) {
    tokens.restOfLine("texts");
    for (int left = tokens.fitting("texts", count, 1); left > 0; left--) {
      if (counted) {
        // The two highest bits, from 3 down to 0, say that the length has 1, 2, 4 or 8 bytes.
        int first = nextByte();
        long length = first & 0x3F;
        for (int more = (Long.BYTES >> (first >> 6)) - 1; more > 0; more--) {
          length = (length << Byte.SIZE) | nextByte();
        }
        tokens.nextBytes("a text", length, ByteOrder.BIG_ENDIAN);
      } else {
        tokens.restOfLine("a text");
      }
    }
  }

  private int nextByte() {
    return Byte.toUnsignedInt(tokens.nextBytes("a text", 1, ByteOrder.BIG_ENDIAN).get());
  }

  /** Metadata ends at a blank line, but a component with no name is a blank line too. */
  private void skipMetadata(int components) {
    if (!tokens.accept("METADATA")) {
      return;
    }
    tokens.restOfLine("metadata");
    String line;
    do {
      line = tokens.atEnd() ? "" : tokens.restOfLine("metadata");
      for (int k = 0; line.equalsIgnoreCase("COMPONENT_NAMES") && k < components; k++) {
        tokens.restOfLine("a component's name");
      }
    } while (!line.isEmpty());
  }

  private VtkNumber number(String type) {
    return VtkNumber.named(type)
        .orElseThrow(() -> tokens.unexpected("a type of number, such as double or int", type));
  }

  private ByteBuffer bytes(String items, long count, int each) {
    tokens.restOfLine(items);
    return tokens.nextBytes(
        items, (long) tokens.fitting(items, count, each) * each, ByteOrder.BIG_ENDIAN);
  }
}
