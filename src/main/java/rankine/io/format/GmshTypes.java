package rankine.io.format;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import rankine.support.BadInputException;

/** Gmsh's element types. */
public final class GmshTypes {

  private static final Set<Integer> INCOMPLETE_PRISMS = Set.of(111, 112, 113, 114, 115, 116, 117);
  private static final Set<Integer> PYRAMIDS =
      Set.of(7, 14, 19, 118, 119, 120, 121, 122, 123, 124, 125, 126, 127, 128, 129, 130, 131);

  private GmshTypes() {}

  /** The types of the complete elements, from order 1 up. */
  private static List<Integer> complete(CellShape shape) {
    return switch (shape) {
      case POINT -> List.of(15);
      case SEGMENT -> List.of(1, 8, 26, 27, 28, 62, 63, 64, 65, 66);
      case TRIANGLE -> List.of(2, 9, 21, 23, 25, 42, 43, 44, 45, 46);
      case QUADRILATERAL -> List.of(3, 10, 36, 37, 38, 47, 48, 49, 50, 51);
      case TETRAHEDRON -> List.of(4, 11, 29, 30, 31, 71, 72, 73, 74, 75);
      case HEXAHEDRON -> List.of(5, 12, 92, 93, 94, 95, 96, 97, 98);
      case PRISM -> List.of(6, 13, 90, 91, 106, 107, 108, 109, 110);
    };
  }

  /** The types of the elements with nodes on their edges only, from order 2 up. */
  private static List<Integer> incomplete(CellShape shape) {
    return switch (shape) {
      case POINT, SEGMENT -> List.of();
      case TRIANGLE -> List.of(9, 20, 22, 24, 52, 53, 54, 55, 56);
      case QUADRILATERAL -> List.of(16, 39, 40, 41, 57, 58, 59, 60, 61);
      case TETRAHEDRON -> List.of(11, 137, 32, 33, 79, 80, 81, 82, 83);
      case HEXAHEDRON -> List.of(17, 99, 100, 101, 102, 103, 104, 105);
      case PRISM -> List.of(18);
    };
  }

  public static CellKind kind(CellShape shape, int order) {
    if (shape == CellShape.PRISM) {
      return CellKind.nested(shape, order, "01 02 03 12 14 25 34 35 45", "021 345 0143 0352 1254");
    }
    return shape.isSimplex()
        ? CellKind.nested(shape, order, "01 12 20 30 32 31", "021 013 032 312")
        : CellKind.nested(
            shape, order, "01 03 04 12 15 23 26 37 45 47 56 67", "0321 0154 0473 1265 2376 4567");
  }

  public static CellKind kind(int type, Function<String, BadInputException> refusal) {
    for (CellShape shape : CellShape.values()) {
      if (complete(shape).contains(type)) {
        return kind(shape, complete(shape).indexOf(type) + 1);
      } else if (incomplete(shape).contains(type)) {
        return kind(shape, incomplete(shape).indexOf(type) + 2).serendipity();
      }
    }
    if (INCOMPLETE_PRISMS.contains(type)) {
      throw refusal.apply(
          "incomplete prisms above order 2 are not supported. Set Mesh.SecondOrderIncomplete = 0.");
    }
    if (PYRAMIDS.contains(type)) {
      throw refusal.apply(CellShape.unsupported("pyramids"));
    }
    throw refusal.apply(CellShape.unsupported("elements of Gmsh type " + type));
  }

  /** The type of a complete element. */
  public static int type(CellShape shape, int order) {
    List<Integer> types = complete(shape);
    if (shape != CellShape.POINT && order > types.size()) {
      throw new BadInputException(
          "Gmsh has no %s of order %s. Write a .mesh or a .vtu file.", shape.plural(), order);
    }
    return types.get(Math.min(order, types.size()) - 1);
  }
}
