package rankine.io.mesh;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The numbers in the sections of a Gmsh file, as text or in binary. */
record GmshNumbers(Tokens tokens, Version version, boolean binary, int sizeBytes, ByteOrder order) {
  /** The layouts of a Gmsh file. */
  enum Version {
    /** Lists of nodes and elements. */
    V2,
    /** Blocks by entity; a node's number stands with its position, and has 32 bits. */
    V40,
    /** Blocks by entity; a block's numbers come before its positions. */
    V41
  }

  /** Reads the rest of $MeshFormat, after the version. */
  static GmshNumbers read(Tokens tokens, Version version) {
    boolean binary = tokens.nextInt("a file type", 0, 1) == 1;
    int size = tokens.nextInt("a data size", 4, 8);
    int one = 1;
    if (binary) {
      if (size != Long.BYTES && !(version == Version.V41 && size == Integer.BYTES)) {
        throw tokens.unexpected("a data size of 8", Integer.toString(size));
      }
      tokens.restOfLine("binary data");
      one = tokens.nextBytes("the number 1", Integer.BYTES, ByteOrder.LITTLE_ENDIAN).getInt();
    }
    if (one != 1 && Integer.reverseBytes(one) != 1) {
      throw tokens.error(
          "the binary data is damaged, perhaps by a copy as text. Copy or export the file again.");
    }
    ByteOrder order = one == 1 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
    return new GmshNumbers(
        tokens, version, binary, version == Version.V2 ? Integer.BYTES : size, order);
  }

  /** For a section that is text in a binary file too. */
  GmshNumbers asText() {
    return new GmshNumbers(tokens, version, false, sizeBytes, order);
  }

  /** Binary data begins on the line after a heading. */
  void beginData() {
    if (binary) {
      tokens.restOfLine("binary data");
    }
  }

  int integer(String what) {
    return binary
        ? tokens.nextBytes(what, Integer.BYTES, order).getInt()
        : tokens.nextInt(what, Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  int integer(String what, int least, int most) {
    return (int) tokens.within(what, integer(what), least, most);
  }

  /** The number of a node or an element. */
  long label(String what) {
    return unsigned(what, version == Version.V40 ? Integer.BYTES : sizeBytes);
  }

  long size(String what) {
    return unsigned(what, sizeBytes);
  }

  private long unsigned(String what, int width) {
    if (!binary) {
      return tokens.nextLong(what, 0, Long.MAX_VALUE);
    }
    ByteBuffer bytes = tokens.nextBytes(what, width, order);
    return tokens.within(
        what, width == Long.BYTES ? bytes.getLong() : bytes.getInt(), 0, Long.MAX_VALUE);
  }

  /** A count of items that take at least so many numbers each. */
  int count(String items, int numbersEach) {
    return tokens.fitting(items, size("a number of " + items), 2 * numbersEach);
  }

  double coordinate() {
    double value =
        binary
            ? tokens.nextBytes("a coordinate", Double.BYTES, order).getDouble()
            : tokens.nextDouble("a coordinate");
    if (!Double.isFinite(value)) {
      throw tokens.unexpected("a finite number", Double.toString(value));
    }
    return value;
  }

  /** Passes over real numbers, which need not be finite. */
  void skipReals(int count) {
    if (binary) {
      tokens.nextBytes("a coordinate", (long) count * Double.BYTES, order);
    }
    for (int k = 0; !binary && k < count; k++) {
      tokens.pass("a coordinate");
    }
  }
}
