package rankine.io.mesh;

import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Stream;
import rankine.io.format.CellKind;
import rankine.io.format.CellShape;
import rankine.support.BadInputException;
import rankine.support.Text;

/** The element types of Exodus II, and the order of their sides. */
final class ExodusTypes {
  private ExodusTypes() {}

  /**
   * The cell of a type in upper case. Nodes that only enrich a straight or quadratic cell are left
   * out.
   */
  static CellKind kind(String type, int size, Function<String, BadInputException> refusal) {
    CellShape shape =
        switch (type.substring(0, Math.min(3, type.length()))) {
          case "SPH", "CIR" -> CellShape.POINT;
          case "BAR", "BEA", "TRU", "EDG", "ROD", "LIN" -> CellShape.SEGMENT;
          case "TRI" -> CellShape.TRIANGLE;
          case "QUA" -> CellShape.QUADRILATERAL;
          case "SHE" ->
              size == 2 ? CellShape.SEGMENT : CellShape.of(2, size == 3 || size == 6 || size == 7);
          case "TET" -> CellShape.TETRAHEDRON;
          case "WED" -> CellShape.PRISM;
          case "HEX" -> CellShape.HEXAHEDRON;
          case "PYR" -> throw refusal.apply(CellShape.unsupported("pyramids"));
          default ->
              throw refusal.apply(
                  CellShape.unsupported("elements of Exodus type '" + Tokens.shown(type) + "'"));
        };

    int used =
        switch (shape) {
          case TRIANGLE -> size == 4 || size == 7 ? size - 1 : size;
          case QUADRILATERAL -> size == 5 ? 4 : size;
          case TETRAHEDRON -> size == 11 || size == 14 || size == 15 ? 10 : size;
          case HEXAHEDRON -> size == 9 ? 8 : size;
          default -> size;
        };
    String complaint =
        "%s with %s are not supported in Exodus II. Export elements of order 1 or 2.";
    return CellKind.ofSize(shape, centres(shape), used)
        .orElseThrow(
            () -> refusal.apply(Text.format(complaint, shape.plural(), Text.count(size, "node"))));
  }

  /** The parts at whose centres a quadratic cell's nodes lie, after those at its vertices. */
  private static String centres(CellShape shape) {
    return switch (shape) {
      case POINT -> "";
      case SEGMENT -> "01";
      case TRIANGLE -> "01 12 20";
      case QUADRILATERAL -> "01 12 23 30 0123";
      case TETRAHEDRON -> "01 12 20 03 13 23";
      case PRISM -> "01 12 20 03 14 25 34 45 53 0143 1254 2035";
      case HEXAHEDRON ->
          "01 12 23 30 04 15 26 37 45 56 67 74 01234567 0123 4567 0473 1265 0154 2376";
    };
  }

  /**
   * The vertices of each side. A shell, or a triangle in space, begins with its two faces, which
   * have none.
   */
  static int[][] sides(String type, CellShape shape, int coordinates) {
    boolean shell = shape.dimension() == 2 && coordinates == 3 && !type.startsWith("QUA");
    return switch (shape) {
      case TETRAHEDRON -> CellShape.lists("013 123 032 021");
      case PRISM -> CellShape.lists("0143 1254 0352 021 345");
      case HEXAHEDRON -> CellShape.lists("0154 1265 2376 0473 0321 4567");
      default ->
          Stream.concat(Arrays.stream(new int[shell ? 2 : 0][0]), Arrays.stream(shape.faces()))
              .toArray(int[][]::new);
    };
  }
}
