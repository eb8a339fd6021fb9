package rankine.io.mesh;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;

/** Reads a data set in VTK's legacy format, up to version 5.1, as text or in binary. */
final class LegacyVtkReader {
  private final Tokens tokens;
  private final LegacyVtkValues values;
  private final boolean byGmsh;

  /** The arrays read so far, by the keys of {@link VtkArrays}. */
  private final Map<String, double[]> arrays = new HashMap<>();

  /** What the data arrays now describe, and how many of them there are. */
  private String parent = "FieldData/";

  private int tuples;

  LegacyVtkReader(Tokens tokens) {
    this.tokens = tokens;
    boolean gmsh = false;
    String line;
    do { // The title may be any text, or none.
      line = tokens.restOfLine("'ASCII' or 'BINARY'").toUpperCase(Locale.ROOT);
      gmsh |= line.contains("CREATED BY GMSH");
    } while (!line.matches("(ASCII|BINARY)\\s*(#.*)?"));
    byGmsh = gmsh;
    values = new LegacyVtkValues(tokens, line.startsWith("BINARY"));
  }

  ParsedMesh read() {
    String kind = kind();
    while (tokens.hasNext()) {
      String heading = tokens.next("a section");
      if (!geometry(heading.toUpperCase(Locale.ROOT))) {
        data(heading);
      }
    }
    String format = "VTK legacy" + (values.binary() ? ", binary" : "");
    return new VtkCells(
            tokens.file, format, kind, byGmsh, key -> Optional.ofNullable(arrays.get(key)))
        .toMesh();
  }

  private String kind() {
    String name = "FIELD";
    if (!tokens.accept(name)) {
      tokens.expect("DATASET");
      name = tokens.next("a kind of data set");
    }
    return switch (name.toUpperCase(Locale.ROOT)) {
      case "UNSTRUCTURED_GRID" -> "UnstructuredGrid";
      case "POLYDATA" -> "PolyData";
      case "STRUCTURED_GRID" -> "StructuredGrid";
      case "RECTILINEAR_GRID" -> "RectilinearGrid";
      case "STRUCTURED_POINTS" -> "ImageData";
      default ->
          throw tokens.error(
              "a VTK %s is not supported. Save the mesh as one unstructured grid (in ParaView, after Merge Blocks).",
              Tokens.shown(name));
    };
  }

  /** Reads a section about points or cells; false for any other. */
  private boolean geometry(String heading) {
    switch (heading) {
      case "POINTS" ->
          arrays.put("Points/", values.read("coordinates", 3, count("points"), type()));
      case "CELLS" -> cells("Cells/");
      case "VERTICES" -> cells("Verts/");
      case "LINES" -> cells("Lines/");
      case "POLYGONS" -> cells("Polys/");
      case "TRIANGLE_STRIPS" -> cells("Strips/");
      case "CELL_TYPES" ->
          arrays.put("Cells/types", values.read("cell types", 1, count("cells"), "int"));
      case "DIMENSIONS" ->
          arrays.put(
              "Piece/Extent",
              new double[] {
                0, count("points") - 1, 0, count("points") - 1, 0, count("points") - 1
              });
      case "EXTENT" -> numbers("Piece/Extent", 6);
      case "ORIGIN" -> numbers("ImageData/Origin", 3);
      case "SPACING", "ASPECT_RATIO" -> numbers("ImageData/Spacing", 3);
      case "DIRECTION" -> numbers("ImageData/Direction", 9);
      case "X_COORDINATES", "Y_COORDINATES", "Z_COORDINATES" ->
          arrays.put(
              "Coordinates/" + (heading.charAt(0) - 'X'),
              values.read("coordinates", 1, count("coordinates"), type()));
      default -> {
        return false;
      }
    }
    return true;
  }

  private void data(String heading) {
    switch (heading.toUpperCase(Locale.ROOT)) {
      case "CELL_DATA", "POINT_DATA" -> {
        parent = heading.equalsIgnoreCase("CELL_DATA") ? "CellData/" : "PointData/";
        tuples = count("values");
      }
      case "SCALARS" -> scalars();
      case "FIELD" -> field();
      case "VECTORS", "NORMALS" -> array(name(), 3, tuples, type());
      case "TENSORS" -> array(name(), 9, tuples, type());
      case "TENSORS6" -> array(name(), 6, tuples, type());
      case "GLOBAL_IDS", "PEDIGREE_IDS", "EDGE_FLAGS" -> array(name(), 1, tuples, type());
      case "TEXTURE_COORDINATES" -> array(name(), count("components"), tuples, type());
      case "COLOR_SCALARS" -> array(name(), count("components"), tuples, "unsigned_char");
      case "LOOKUP_TABLE" -> array(name(), 4, count("colours"), "unsigned_char");
      default -> throw tokens.unexpected("a section, such as POINTS or CELLS", heading);
    }
  }

  private int count(String items) {
    return tokens.nextInt("a number of " + items, 0, Integer.MAX_VALUE);
  }

  private String name() {
    return tokens.next("a name");
  }

  private String type() {
    return tokens.next("a type of number");
  }

  private void numbers(String key, int count) {
    double[] numbers = new double[count];
    Arrays.setAll(numbers, _ -> tokens.nextDouble("a number"));
    arrays.put(key, numbers);
  }

  private void cells(String list) {
    int count = tokens.fitting("cells", count("cells"), 1);
    int size = count("cell entries");
    if (tokens.accept("OFFSETS")) {
      double[] offsets = values.read("offsets", 1, count, type());
      arrays.put(list + "offsets", Arrays.copyOfRange(offsets, Math.min(1, count), count));
      tokens.expect("CONNECTIVITY");
      arrays.put(list + "connectivity", values.read("cell entries", 1, size, type()));
      return;
    }
    // Before version 5, each cell's points follow their number.
    double[] entries = values.read("cell entries", 1, size, "int");
    if (!values.binary() && tokens.hasNumber()) {
      // Some programs leave those numbers out of the size.
      entries =
          DoubleStream.concat(
                  Arrays.stream(entries),
                  Arrays.stream(values.read("cell entries", 1, count, "int")))
              .toArray();
      size = entries.length;
    }
    double[] ends = new double[count];
    int kept = 0;
    for (int cell = 0; cell < count; cell++) {
      int at = kept + cell;
      if (at >= size || !(entries[at] >= 0 && entries[at] < size - at)) {
        throw tokens.error(
            "cell %s (counting from 0) runs past the end of its list. Correct its number of points, or the counts.",
            cell);
      }
      int length = (int) entries[at];
      System.arraycopy(entries, at + 1, entries, kept, length);
      kept += length;
      ends[cell] = kept;
    }
    arrays.put(list + "offsets", ends);
    arrays.put(list + "connectivity", entries);
  }

  private void scalars() {
    String name = name();
    String type = type();
    int components = 1;
    if (!tokens.accept("LOOKUP_TABLE")) {
      components = tokens.nextInt("a number of components", 1, Integer.MAX_VALUE);
      tokens.expect("LOOKUP_TABLE");
    }
    name();
    array(name, components, tuples, type);
  }

  private void field() {
    name();
    for (int left = count("arrays"); left > 0; left--) {
      String name = name();
      if (!name.equals("NULL_ARRAY")) {
        array(name, count("components"), count("values"), type());
      }
    }
  }

  /** Keeps the first array of attributes, and those that bear on the cells' shapes. */
  private void array(String name, int components, int count, String type) {
    String key = parent + name;
    boolean attributes =
        components == 1
            && VtkArrays.ATTRIBUTES.contains(key)
            && VtkArrays.ATTRIBUTES.stream()
                .filter(other -> !other.equals(VtkArrays.OBJECT_ID))
                .noneMatch(arrays::containsKey);
    if (attributes && VtkNumber.named(type).isEmpty()) {
      throw tokens.error(VtkNumber.unsupported(type));
    }
    if (attributes
        || List.of(VtkArrays.DEGREES, VtkArrays.CELL_FLAGS, VtkArrays.POINT_FLAGS).contains(key)) {
      arrays.put(key, values.read(attributes ? "attributes" : "values", components, count, type));
    } else {
      values.skip(components, count, type);
    }
  }
}
