package rankine.io.mesh;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** A type of number in VTK's binary data. */
record VtkNumber(int bytes, boolean real, boolean signed) {
  /** The type with a name of the legacy or the XML format. */
  static Optional<VtkNumber> named(String name) {
    String type = name.toLowerCase(Locale.ROOT).replace("vtktype", "");
    int bytes =
        switch (type.replaceFirst("^(unsigned_|signed_|u)", "")) {
          case "char", "int8" -> 1;
          case "short", "int16" -> 2;
          case "int", "int32", "vtkidtype", "float", "float32" -> 4;
          case "long", "long_long", "int64", "double", "float64" -> 8;
          default -> 0;
        };
    return bytes == 0
        ? Optional.empty()
        : Optional.of(
            new VtkNumber(
                bytes, type.startsWith("float") || type.equals("double"), !type.startsWith("u")));
  }

  /** The complaint about an array that the mesh needs, and whose type has no name here. */
  static String unsupported(String type) {
    return "the mesh needs this array as numbers, and its type '"
        + Tokens.shown(type)
        + "' is not supported for that. Save it as whole or real numbers, or under another name.";
  }

  double read(ByteBuffer data) {
    if (real) {
      return bytes == Float.BYTES ? data.getFloat() : data.getDouble();
    }
    long value =
        switch (bytes) {
          case 1 -> data.get();
          case 2 -> data.getShort();
          case 4 -> data.getInt();
          default -> data.getLong();
        };
    return (double) (signed ? value : value & (-1L >>> (Long.SIZE - Byte.SIZE * bytes)));
  }

  double[] readAll(ByteBuffer data) {
    double[] values = new double[data.remaining() / bytes];
    Arrays.setAll(values, _ -> read(data));
    return values;
  }
}
