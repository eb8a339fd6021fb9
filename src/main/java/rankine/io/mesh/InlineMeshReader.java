package rankine.io.mesh;

import java.util.Arrays;
import java.util.stream.IntStream;
import rankine.io.format.CellShape;
import rankine.support.Text;

/** Reads MFEM's INLINE format, which describes a box, and builds it with MFEM's zones and tags. */
final class InlineMeshReader {
  /** A few bytes can ask for any size, and these zones are stored on every rank. */
  static final int MAX_ZONES = 1 << 21;

  /** MFEM's tags by dimension, for the low and the high end of each axis. */
  private static final int[][] TAGS = {{}, {1, 2}, {4, 2, 1, 3}, {5, 3, 2, 4, 1, 6}};

  private final CellShape shape;
  private final int dimension;
  private final int[] cells;
  private final int[] strides;
  private final ParsedMesh mesh;

  private InlineMeshReader(String file, CellShape shape, int[] cells) {
    this.shape = shape;
    this.cells = cells;
    dimension = shape.dimension();
    strides = new int[dimension + 1];
    Arrays.setAll(strides, axis -> axis == 0 ? 1 : strides[axis - 1] * (cells[axis - 1] + 1));
    mesh = new ParsedMesh(file, "MFEM INLINE", cell -> "cell " + cell);
  }

  static ParsedMesh read(String file, byte[] content) {
    byte[] words = content.clone();
    for (int i = 0; i < words.length; i++) {
      words[i] = words[i] == '=' || words[i] == ';' ? (byte) ' ' : words[i];
    }
    Tokens tokens = new Tokens(file, words);
    Text.words("MFEM INLINE mesh v1.0").forEach(tokens::expect);
    CellShape shape = null;
    int[] cells = new int[3];
    double[] widths = new double[3];
    while (tokens.hasNext()) {
      String key = tokens.next("a key");
      switch (key) {
        case "type" -> shape = shape(tokens);
        case "nx", "ny", "nz" ->
            cells[key.charAt(1) - 'x'] = tokens.nextInt("a number of zones", 1, Integer.MAX_VALUE);
        case "sx", "sy", "sz" -> widths[key.charAt(1) - 'x'] = tokens.nextDouble("a width");
        default -> throw tokens.unexpected("type, nx, ny, nz, sx, sy or sz", key);
      }
    }
    if (shape == null) {
      throw tokens.error("the file gives no type. Add one, such as 'type = quad'.");
    }
    // A prism is split into six zones.
    double zones = pieces(shape).length * (shape == CellShape.PRISM ? 6 : 1);
    for (int axis = 0; axis < shape.dimension(); axis++) {
      if (cells[axis] == 0 || widths[axis] <= 0) {
        throw tokens.error("n%c and s%<c must both be given, and above 0.", "xyz".charAt(axis));
      }
      zones *= cells[axis];
    }
    if (zones > MAX_ZONES) {
      throw tokens.error(tooMany(zones, "an INLINE mesh"));
    }
    return new InlineMeshReader(file, shape, cells).build(widths);
  }

  static String tooMany(double zones, String kind) {
    return Text.format(
        "it asks for %.0f zones, and %s may have %d. Ask for fewer, and refine them with -rs and -rp.",
        zones, kind, MAX_ZONES);
  }

  private static CellShape shape(Tokens tokens) {
    String type = tokens.next("a type");
    return switch (type) {
      case "segment" -> CellShape.SEGMENT;
      case "tri" -> CellShape.TRIANGLE;
      case "quad" -> CellShape.QUADRILATERAL;
      case "tet" -> CellShape.TETRAHEDRON;
      case "hex" -> CellShape.HEXAHEDRON;
      case "wedge" -> CellShape.PRISM;
      case "pyramid" -> throw tokens.error(CellShape.unsupported("pyramids"));
      default -> throw tokens.unexpected("segment, tri, quad, tet, wedge or hex", type);
    };
  }

  /** The zones of one cell of the grid, by the cell's vertices. */
  private static int[][] pieces(CellShape shape) {
    return switch (shape) {
      case TRIANGLE -> CellShape.lists("023 012");
      case TETRAHEDRON -> CellShape.lists("0126 0516 0456 0236 0376 0746");
      case PRISM -> CellShape.lists("012456 023467");
      default -> new int[][] {shape.allVertices()};
    };
  }

  private int point(int[] indices) {
    return IntStream.range(0, dimension).map(axis -> indices[axis] * strides[axis]).sum();
  }

  private int index(int point, int axis) {
    return point / strides[axis] % (cells[axis] + 1);
  }

  private ParsedMesh build(double[] widths) {
    double[] points = new double[strides[dimension] * dimension];
    for (int k = 0; k < points.length; k++) {
      int axis = k % dimension;
      points[k] = (double) index(k / dimension, axis) / cells[axis] * widths[axis];
    }
    mesh.setPoints(points, dimension);
    CellShape box = CellShape.of(dimension, false);
    int[] offsets = new int[box.vertexCount()];
    Arrays.setAll(offsets, vertex -> point(box.vertexPoint(1, vertex)));
    int[][] pieces = pieces(shape);
    int[][] faces = shape.faces();

    Cells zones = mesh.cells(shape, 1);
    int[] vertices = new int[shape.vertexCount()];
    for (int point = 0; point < strides[dimension]; point++) {
      int origin = point;
      if (IntStream.range(0, dimension).allMatch(axis -> index(origin, axis) < cells[axis])) {
        boolean outer =
            IntStream.range(0, dimension)
                .anyMatch(
                    axis -> index(origin, axis) == 0 || index(origin, axis) == cells[axis] - 1);
        for (int[] piece : pieces) {
          Arrays.setAll(vertices, k -> origin + offsets[piece[k]]);
          zones.addStraight(1, zones.count(), vertices);
          for (int face = 0; outer && face < faces.length; face++) {
            tagIfOuter(Arrays.stream(faces[face]).map(k -> vertices[k]).toArray());
          }
        }
      }
    }
    return mesh;
  }

  private void tagIfOuter(int[] face) {
    for (int side = 0; side < 2 * dimension; side++) {
      int axis = side / 2;
      int end = side % 2 * cells[axis];
      if (Arrays.stream(face).allMatch(point -> index(point, axis) == end)) {
        mesh.cells(shape.part(dimension - 1, face.length), 1)
            .addStraight(TAGS[dimension][side], 0, face);
      }
    }
  }
}
