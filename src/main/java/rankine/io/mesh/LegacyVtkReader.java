package rankine.io.mesh;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Locale;

/** Reads an unstructured grid in VTK's legacy format, up to version 5.1, as text or in binary. */
final class LegacyVtkReader {
  private final Tokens tokens;
  private final boolean binary;
  private double[] points = {};
  private double[] connectivity = {};
  private double[] ends = {};
  private double[] types = {};
  private double[] attributes = {};

  /** The points or cells that the data arrays now describe. */
  private int tuples;

  private boolean inCellData;

  private LegacyVtkReader(Tokens tokens) {
    this.tokens = tokens;
    String line;
    do { // The title may be any text, or none.
      line = tokens.restOfLine("'ASCII' or 'BINARY'").toUpperCase(Locale.ROOT);
    } while (!line.matches("(ASCII|BINARY)\\s*(#.*)?"));
    binary = line.startsWith("BINARY");
  }

  static ParsedMesh read(Tokens tokens) {
    return new LegacyVtkReader(tokens).read();
  }

  private ParsedMesh read() {
    tokens.expect("DATASET");
    String dataset = tokens.next("a kind of data set");
    if (!dataset.equalsIgnoreCase("UNSTRUCTURED_GRID")) {
      throw tokens.error(
          "a VTK "
              + Tokens.shown(dataset)
              + " is not supported. Save it as an unstructured grid (in ParaView, after Append Datasets).");
    }
    while (tokens.hasNext()) {
      section(tokens.next("a section"));
    }
    return new VtkGrid(points, connectivity, ends, types, attributes, false)
        .toMesh(tokens.file(), "VTK legacy" + (binary ? ", binary" : ""));
  }

  private void section(String heading) {
    switch (heading.toUpperCase(Locale.ROOT)) {
      case "POINTS" -> points = values("coordinates", 3L * count("points"), type());
      case "CELLS" -> cells();
      case "CELL_TYPES" -> types = values("cell types", count("cells"), "int");
      case "CELL_DATA", "POINT_DATA" -> {
        inCellData = heading.equalsIgnoreCase("CELL_DATA");
        tuples = count("values");
      }
      case "SCALARS" -> scalars();
      case "FIELD" -> field();
      case "VECTORS", "NORMALS" -> data(name(), 3, tuples, type());
      case "TENSORS" -> data(name(), 9, tuples, type());
      case "GLOBAL_IDS", "PEDIGREE_IDS" -> data(name(), 1, tuples, type());
      case "TEXTURE_COORDINATES" -> data(name(), count("components"), tuples, type());
      case "COLOR_SCALARS" -> data(name(), count("components"), tuples, "unsigned_char");
      case "LOOKUP_TABLE" -> data(name(), 4, count("colours"), "unsigned_char");
      case "METADATA" -> skipMetadata();
      default -> throw tokens.unexpected("a section, such as POINTS or CELLS", heading);
    }
  }

  private int count(String items) {
    return tokens.fitting(items, tokens.nextLong("a number of " + items, 0, Long.MAX_VALUE), 1);
  }

  private String name() {
    return tokens.next("a name");
  }

  private String type() {
    return tokens.next("a type of number");
  }

  /** It ends at a blank line. */
  private void skipMetadata() {
    tokens.restOfLine("metadata");
    String line;
    do {
      line = tokens.restOfLine("the end of the metadata");
    } while (!line.isEmpty());
  }

  private void cells() {
    int count = count("cells");
    int size = count("cell entries");
    if (tokens.accept("OFFSETS")) {
      double[] offsets = values("offsets", count, type());
      ends = Arrays.copyOfRange(offsets, Math.min(1, count), count);
      tokens.expect("CONNECTIVITY");
      connectivity = values("cell entries", size, type());
      return;
    }
    // Before version 5, each cell's points follow their number.
    double[] entries = values("cell entries", size, "int");
    ends = new double[count];
    int kept = 0;
    for (int cell = 0; cell < count; cell++) {
      int at = kept + cell;
      if (at >= size || !(entries[at] >= 0 && entries[at] < size - at)) {
        throw tokens.error(
            "cell "
                + cell
                + " (counting from 0) runs past the end of CELLS. Correct its number of points, or the counts.");
      }
      int length = (int) entries[at];
      System.arraycopy(entries, at + 1, entries, kept, length);
      kept += length;
      ends[cell] = kept;
    }
    connectivity = entries;
  }

  private void scalars() {
    String name = name();
    String type = type();
    int components = 1;
    if (!tokens.accept("LOOKUP_TABLE")) {
      components = tokens.nextInt("a number of components", 1, 4);
      tokens.expect("LOOKUP_TABLE");
    }
    name();
    data(name, components, tuples, type);
  }

  private void field() {
    name();
    for (int left = count("arrays"); left > 0; left--) {
      if (tokens.accept("METADATA")) {
        skipMetadata();
      }
      data(name(), count("components"), count("values"), type());
    }
  }

  private void data(String name, int components, int count, String type) {
    long size = (long) components * count;
    if (inCellData
        && components == 1
        && attributes.length == 0
        && VtkGrid.ATTRIBUTE_NAMES.contains(name)) {
      attributes = values("attributes", size, type);
    } else if (binary) {
      bytes("values", size, number(type));
    } else {
      // Other fields are passed over, so they may hold NaN or text.
      for (int left = tokens.fitting("values", size, 2); left > 0; left--) {
        tokens.next("a value");
      }
    }
  }

  private VtkNumber number(String type) {
    return VtkNumber.named(type)
        .orElseThrow(() -> tokens.unexpected("a type of number, such as double or int", type));
  }

  private ByteBuffer bytes(String items, long count, VtkNumber number) {
    tokens.restOfLine(items);
    return tokens.nextBytes(
        items,
        (long) tokens.fitting(items, count, number.bytes()) * number.bytes(),
        ByteOrder.BIG_ENDIAN);
  }

  private double[] values(String items, long count, String type) {
    VtkNumber number = number(type);
    if (binary) {
      return number.readAll(bytes(items, count, number));
    }
    double[] values = new double[tokens.fitting(items, count, 2)];
    String what = "one of the " + items;
    Arrays.setAll(
        values,
        _ ->
            number.real()
                ? tokens.nextDouble(what)
                : (double) tokens.nextLong(what, Long.MIN_VALUE, Long.MAX_VALUE));
    return values;
  }
}
