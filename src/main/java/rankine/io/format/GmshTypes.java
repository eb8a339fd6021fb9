package rankine.io.format;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import rankine.support.BadInputException;

/** Gmsh's element types. */
public final class GmshTypes {
  /** By shape: the types of the complete elements, from order 1 up. */
  private static final Map<CellShape, List<Integer>> COMPLETE =
      Map.of(
          CellShape.POINT,
          List.of(15),
          CellShape.SEGMENT,
          List.of(1, 8, 26, 27, 28, 62, 63, 64, 65, 66),
          CellShape.TRIANGLE,
          List.of(2, 9, 21, 23, 25, 42, 43, 44, 45, 46),
          CellShape.QUADRILATERAL,
          List.of(3, 10, 36, 37, 38, 47, 48, 49, 50, 51),
          CellShape.TETRAHEDRON,
          List.of(4, 11, 29, 30, 31, 71, 72, 73, 74, 75),
          CellShape.HEXAHEDRON,
          List.of(5, 12, 92, 93, 94, 95, 96, 97, 98),
          CellShape.PRISM,
          List.of(6, 13, 90, 91, 106, 107, 108, 109, 110));

  /** By shape: the types of the elements with nodes on their edges only, from order 2 up. */
  private static final Map<CellShape, List<Integer>> INCOMPLETE =
      Map.of(
          CellShape.TRIANGLE,
          List.of(9, 20, 22, 24, 52, 53, 54, 55, 56),
          CellShape.QUADRILATERAL,
          List.of(16, 39, 40, 41, 57, 58, 59, 60, 61),
          CellShape.TETRAHEDRON,
          List.of(11, 137, 32, 33, 79, 80, 81, 82, 83),
          CellShape.HEXAHEDRON,
          List.of(17, 99, 100, 101, 102, 103, 104, 105),
          CellShape.PRISM,
          List.of(18));

  private static final Set<Integer> INCOMPLETE_PRISMS = Set.of(111, 112, 113, 114, 115, 116, 117);
  private static final Set<Integer> PYRAMIDS =
      Set.of(7, 14, 19, 118, 119, 120, 121, 122, 123, 124, 125, 126, 127, 128, 129, 130, 131);

  private GmshTypes() {}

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
    for (Map.Entry<CellShape, List<Integer>> types : COMPLETE.entrySet()) {
      if (types.getValue().contains(type)) {
        return kind(types.getKey(), types.getValue().indexOf(type) + 1);
      }
    }
    for (Map.Entry<CellShape, List<Integer>> types : INCOMPLETE.entrySet()) {
      if (types.getValue().contains(type)) {
        return kind(types.getKey(), types.getValue().indexOf(type) + 2).serendipity();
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
    List<Integer> types = Objects.requireNonNull(COMPLETE.get(shape));
    if (shape != CellShape.POINT && order > types.size()) {
      throw new BadInputException(
          "Gmsh has no %s of order %s. Write a .mesh or a .vtu file.", shape.plural(), order);
    }
    return types.get(Math.min(order, types.size()) - 1);
  }
}
