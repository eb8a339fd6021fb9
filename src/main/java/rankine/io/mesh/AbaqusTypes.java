package rankine.io.mesh;

import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import rankine.io.format.CellKind;
import rankine.io.format.CellShape;
import rankine.support.BadInputException;

/** Abaqus's element types, and the names of their faces. */
final class AbaqusTypes {
  /**
   * The families of solids and of plane elements, shells and surfaces, each before its number of
   * nodes.
   */
  private static final Pattern SOLID =
      Pattern.compile("(?:(?:[ADEFQ]?C|DCC|COH)3D|SC|CSS)(\\d{1,2}).*");

  private static final Pattern PLANE =
      Pattern.compile(
          "(?:CPEG?|CPS|[AD]?CAX|DCCAX|CGAX|(?:[AD]C|DCC|COH)2D|COHAX|D?S|STRI|(?:M|R|SFM)3D)(\\d).*");

  /** Trusses and rigid lines give their nodes; beams give their dimension and order. */
  private static final Pattern LINE =
      Pattern.compile("(?:T[23]D|R2D|RAX|RB[23]D|DC1D|AC1D)([23]).*|(?:B|PIPE)[23]([123]).*");

  /** Elements that fill no volume and bound none. */
  private static final Pattern DISCRETE =
      Pattern.compile("MASS|ROTARYI|HEATCAP|(SPRING|DASHPOT|CONN|GAP|DCOUP|JOINT).*");

  private static final String HEXAHEDRON =
      "01 12 23 30 45 56 67 74 04 15 26 37 01234567 0123 4567 0154 1265 2376 3047";

  private AbaqusTypes() {}

  /** The cell of a type in upper case; nothing for one that is no part of a mesh. */
  static Optional<CellKind> kind(String type, Function<String, BadInputException> refusal) {
    if (DISCRETE.matcher(type).matches()) {
      return Optional.empty();
    }
    Matcher line = LINE.matcher(type);
    Matcher plane = PLANE.matcher(type);
    Matcher solid = SOLID.matcher(type);
    Optional<CellKind> kind = Optional.empty();
    if (line.matches()) {
      // A line lists its nodes from end to end.
      int order = "3".equals(line.group(1)) || "2".equals(line.group(2)) ? 2 : 1;
      kind =
          Optional.of(
              new CellKind(CellShape.SEGMENT, order, IntStream.rangeClosed(0, order).toArray()));
    } else if (plane.matches()) {
      int size = Integer.parseInt(plane.group(1));
      kind =
          CellKind.ofSize(CellShape.TRIANGLE, "01 12 20", size)
              .or(() -> CellKind.ofSize(CellShape.QUADRILATERAL, "01 12 23 30 0123", size));
    } else if (solid.matches()) {
      int size = Integer.parseInt(solid.group(1));
      kind =
          CellKind.ofSize(CellShape.TETRAHEDRON, "01 12 20 03 13 23", size)
              .or(() -> CellKind.ofSize(CellShape.PRISM, "01 12 20 34 45 53 03 14 25", size))
              .or(() -> CellKind.ofSize(CellShape.HEXAHEDRON, HEXAHEDRON, size));
    }
    String name =
        type.matches("C3D(5|13).*") ? "pyramids" : "elements of Abaqus type " + Tokens.shown(type);
    return Optional.of(kind.orElseThrow(() -> refusal.apply(CellShape.unsupported(name))));
  }

  /** The vertices of the faces S1, S2 and so on. */
  static int[][] faces(CellShape shape) {
    return switch (shape) {
      case TETRAHEDRON -> CellShape.lists("012 031 132 230");
      case PRISM -> CellShape.lists("012 354 0341 1452 2530");
      case HEXAHEDRON -> CellShape.lists("0123 4765 0451 1562 2673 3740");
      default -> shape.faces();
    };
  }
}
