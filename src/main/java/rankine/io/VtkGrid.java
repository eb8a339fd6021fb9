package rankine.io;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import rankine.support.BadInputException;
import rankine.support.Text;

/**
 * The arrays of a VTK unstructured grid, from either of VTK's formats.
 *
 * @param ends where each cell's points end in the connectivity
 * @param attributes one for each cell, or none
 * @param oldHexahedra whether Lagrange hexahedra list their last two edges the other way round, as
 *     before VTK 9
 */
record VtkGrid(
    double[] points,
    double[] connectivity,
    double[] ends,
    double[] types,
    double[] attributes,
    boolean oldHexahedra) {
  /** The cell arrays that hold attributes, as MFEM, Gmsh and meshio name them. */
  static final List<String> ATTRIBUTE_NAMES =
      List.of("material", "attribute", "CellEntityIds", "gmsh:physical");

  private static final int LAGRANGE_CURVE = 68;

  /** VTK's type for a straight cell of a shape, or for a Lagrange cell. */
  static int type(CellShape shape, int order) {
    int geometry = shape.mfemGeometry();
    return order == 1 || geometry == 0
        ? List.of(1, 3, 5, 9, 10, 12).get(geometry)
        : LAGRANGE_CURVE - 1 + geometry;
  }

  static CellKind kind(CellShape shape, int order, boolean oldHexahedra) {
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

  ParsedMesh toMesh(String file, String format) {
    ParsedMesh mesh = new ParsedMesh(file, format, cell -> "cell " + cell + " (counting from 0)");
    mesh.allowStrays();
    if (types.length != ends.length
        || (attributes.length != 0 && attributes.length != ends.length)) {
      throw mesh.error("its arrays disagree on the number of cells. Export it again.");
    }
    for (int k = 0; k < points.length; k++) {
      if (!Double.isFinite(points[k])) {
        throw mesh.error(
            "point "
                + k / 3
                + " (counting from 0) has a coordinate that is not a finite number. Correct it.");
      }
    }
    mesh.setPoints(points, 3);
    Map<Long, CellKind> kinds = new HashMap<>();
    for (int cell = 0, start = 0; cell < ends.length; start = (int) ends[cell++]) {
      String where = Integer.toString(cell);
      Function<String, BadInputException> refusal =
          complaint ->
              new BadInputException(file + ", cell " + where + " (counting from 0): " + complaint);
      if (!(ends[cell] > start && ends[cell] <= connectivity.length)) {
        throw refusal.apply("its offset is out of range. Export the file again.");
      }
      int type = (int) types[cell];
      int[] nodes = nodes(start, (int) ends[cell], refusal);
      if (type != 2 && type != 4) { // Stray poly-vertices and poly-lines carry nothing of use.
        CellKind kind =
            kinds.computeIfAbsent(
                ((long) type << 32) | nodes.length, _ -> kind(type, nodes.length, refusal));
        int attribute = attributes.length == 0 ? 0 : Math.max(0, (int) attributes[cell]);
        mesh.cells(kind.shape(), kind.order()).add(attribute, cell, kind.layout(), nodes);
      }
    }
    mesh.checkNumbers(points.length / 3, 0);
    return mesh;
  }

  private int[] nodes(int start, int end, Function<String, BadInputException> refusal) {
    int[] nodes = new int[end - start];
    for (int k = 0; k < nodes.length; k++) {
      nodes[k] = (int) connectivity[start + k];
      if (nodes[k] < 0 || nodes[k] != connectivity[start + k]) {
        throw refusal.apply(
            Text.format(
                "vertex %.0f is out of range. Correct the number.", connectivity[start + k]));
      }
    }
    return nodes;
  }

  private CellKind kind(int type, int size, Function<String, BadInputException> refusal) {
    CellKind kind =
        switch (type) {
          case 1 -> kind(CellShape.POINT, 1, false);
          case 3, 21 -> kind(CellShape.SEGMENT, type == 3 ? 1 : 2, false);
          case 5, 22 -> kind(CellShape.TRIANGLE, type == 5 ? 1 : 2, false);
          case 9, 28 -> kind(CellShape.QUADRILATERAL, type == 9 ? 1 : 2, false);
          case 10, 24 -> kind(CellShape.TETRAHEDRON, type == 10 ? 1 : 2, false);
          case 12, 29 -> kind(CellShape.HEXAHEDRON, type == 12 ? 1 : 2, false);
          case 23 -> kind(CellShape.QUADRILATERAL, 2, false).serendipity();
          case 25 -> kind(CellShape.HEXAHEDRON, 2, false).serendipity();
          case 8 -> new CellKind(CellShape.QUADRILATERAL, 1, CellShape.QUADRILATERAL.allVertices());
          case 11 -> new CellKind(CellShape.HEXAHEDRON, 1, CellShape.HEXAHEDRON.allVertices());
          case 68, 69, 70, 71, 72 ->
              lagrange(CellShape.ofMfemGeometry(type - LAGRANGE_CURVE + 1), size);
          default ->
              throw refusal.apply(
                  unsupported(type) + " are not supported. " + ParsedMesh.SUPPORTED);
        };
    if (kind.layout().length != size) {
      throw refusal.apply(
          Text.format(
              "a cell of type %d cannot have %s. Correct the type or the points; a Lagrange cell needs one order, up to %d, on all axes.",
              type, Text.count(size, "point"), ParsedMesh.MAX_ORDER));
    }
    return kind;
  }

  private CellKind lagrange(CellShape shape, int size) {
    int order = 1;
    while (order < ParsedMesh.MAX_ORDER && shape.nodeCount(order) < size) {
      order++;
    }
    return kind(shape, order, oldHexahedra);
  }

  private static String unsupported(int type) {
    return switch (type) {
      case 13, 26, 31, 32, 73 -> "prisms";
      case 14, 27, 74 -> "pyramids";
      case 7 -> "polygons";
      case 42 -> "polyhedra";
      default -> "cells of VTK type " + type;
    };
  }
}
