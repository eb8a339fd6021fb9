package rankine.io.format;

import java.util.List;
import java.util.function.Function;
import rankine.support.BadInputException;
import rankine.support.Text;

/** VTK's cell types. */
public final class VtkTypes {
  private static final int LAGRANGE_CURVE = 68;
  private static final String PRISM_NODES = "01 12 20 34 45 53 03 14 25 0143 1254 2035";

  private static final String ODD_PRISM =
      "a Lagrange prism with %s is not supported. Save prisms of order 1 or 2, or a .msh file.";

  private VtkTypes() {}

  /** VTK's type for a straight cell of a shape, or for a Lagrange cell. */
  public static int type(CellShape shape, int order) {
    int geometry = shape.mfemGeometry();
    return order == 1 || geometry == 0
        ? List.of(1, 3, 5, 9, 10, 12).get(geometry)
        : LAGRANGE_CURVE - 1 + geometry;
  }

  /** A cell with its nodes as VTK 9 lists them. */
  public static CellKind kind(CellShape shape, int order) {
    return kind(shape, order, false);
  }

  /**
   * A cell with its nodes as a file of version 1.0 lists them; VTK 9 converts its Lagrange
   * hexahedra on reading.
   */
  public static CellKind written(CellShape shape, int order) {
    return kind(shape, order, true);
  }

  private static CellKind kind(CellShape shape, int order, boolean oldHexahedra) {
    return switch (shape) {
      case QUADRILATERAL -> CellKind.rowByRow(shape, order, "01 12 32 03", "");
      case HEXAHEDRON ->
          CellKind.rowByRow(
              shape,
              order,
              "01 12 32 03 45 56 76 47 04 15 " + (oldHexahedra ? "37 26" : "26 37"),
              "0374 1265 0154 3267 0123 4567");
      default -> CellKind.nested(shape, order, "01 12 20 03 13 23", "013 231 032 021");
    };
  }

  /**
   * A cell of that type with so many points.
   *
   * @param oldHexahedra whether Lagrange hexahedra list their last two edges the other way round,
   *     as before VTK 9
   */
  public static CellKind kind(
      int type, int size, boolean oldHexahedra, Function<String, BadInputException> refusal) {
    CellKind kind =
        switch (type) {
          case 1 -> kind(CellShape.POINT, 1);
          case 3, 21 -> kind(CellShape.SEGMENT, type == 3 ? 1 : 2);
          case 5, 22 -> kind(CellShape.TRIANGLE, type == 5 ? 1 : 2);
          case 9, 28 -> kind(CellShape.QUADRILATERAL, type == 9 ? 1 : 2);
          case 10, 24 -> kind(CellShape.TETRAHEDRON, type == 10 ? 1 : 2);
          case 12, 29 -> kind(CellShape.HEXAHEDRON, type == 12 ? 1 : 2);
          case 23 -> kind(CellShape.QUADRILATERAL, 2).serendipity();
          case 25 -> kind(CellShape.HEXAHEDRON, 2).serendipity();
          case 13 -> CellKind.withCentres(CellShape.PRISM, "");
          case 26 -> CellKind.withCentres(CellShape.PRISM, PRISM_NODES).serendipity();
          case 32 -> CellKind.withCentres(CellShape.PRISM, PRISM_NODES);
          case 73 ->
              CellKind.ofSize(CellShape.PRISM, PRISM_NODES, size)
                  .orElseThrow(
                      () -> refusal.apply(Text.format(ODD_PRISM, Text.count(size, "point"))));
          case 8 -> new CellKind(CellShape.QUADRILATERAL, 1, CellShape.QUADRILATERAL.allVertices());
          case 11 -> new CellKind(CellShape.HEXAHEDRON, 1, CellShape.HEXAHEDRON.allVertices());
          case 68, 69, 70, 71, 72 ->
              lagrange(CellShape.ofMfemGeometry(type - LAGRANGE_CURVE + 1), size, oldHexahedra);
          default -> throw refusal.apply(CellShape.unsupported(plural(type)));
        };
    if (kind.layout().length != size) {
      throw refusal.apply(
          Text.format(
              type >= LAGRANGE_CURVE
                  ? "a Lagrange cell (type %d) with %s is not supported. Save complete cells of order 1 to %d; if the axes differ in order, save a .vtu file, which keeps HigherOrderDegrees; from Gmsh, save a .msh file."
                  : "a cell of type %d cannot have %s. Check the type and the points; from Gmsh, save a .msh file.",
              type,
              Text.count(size, "point"),
              CellKind.MAX_ORDER));
    }
    return kind;
  }

  private static CellKind lagrange(CellShape shape, int size, boolean oldHexahedra) {
    int order = 1;
    while (order < CellKind.MAX_ORDER && shape.nodeCount(order) < size) {
      order++;
    }
    return kind(shape, order, oldHexahedra);
  }

  private static String plural(int type) {
    return switch (type) {
      case 14, 27, 74 -> "pyramids";
      case 7, 36 -> "polygons other than straight triangles and quadrilaterals";
      case 75, 76, 77, 78, 79, 80, 81 -> "Bezier cells (unlike Lagrange cells)";
      case 42 -> "polyhedra";
      default -> "cells of VTK type " + type;
    };
  }
}
