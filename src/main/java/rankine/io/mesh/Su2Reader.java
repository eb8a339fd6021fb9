package rankine.io.mesh;

import com.carrotsearch.hppc.DoubleArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rankine.io.format.CellKind;
import rankine.io.format.CellShape;
import rankine.io.format.VtkTypes;
import rankine.support.Text;

/**
 * Reads SU2's native format, whose cells are VTK's straight ones. Markers become named boundaries.
 */
final class Su2Reader {
  static final String COMMENT = "%";
  private static final Pattern KEYWORD =
      Pattern.compile("([A-Za-z_0-9]+)\\s*=\\s*([^%]*?)\\s*(%.*)?");

  /** The number of vertices, by VTK's type. */
  private static final Map<Integer, Integer> SIZES =
      Map.of(1, 1, 3, 2, 5, 3, 9, 4, 10, 4, 12, 8, 13, 6, 14, 5);

  private final Lines lines;
  private final ParsedMesh mesh;
  private final DoubleArrayList points = new DoubleArrayList();
  private final Map<Integer, CellKind> kinds = new HashMap<>();
  private int dimension;
  private int markersLeft;

  Su2Reader(Lines lines) {
    this.lines = lines;
    mesh = lines.newMesh("SU2");
  }

  /** Whether a file is of this format. */
  static boolean begins(Lines lines) {
    return lines.line().matches("(?is)(NDIME|NZONE|IZONE)\\s*=.*");
  }

  ParsedMesh read() {
    while (!lines.line().isEmpty() && section()) {
      lines.advance();
    }
    if (points.isEmpty() || markersLeft > 0) {
      throw lines.unexpected(points.isEmpty() ? "NPOIN" : "MARKER_TAG", lines.line());
    }
    mesh.setPoints(points.toArray(), dimension);
    mesh.checkNumbers(points.size() / dimension, 0);
    return mesh;
  }

  /** Reads the section that begins here; false at those of shape design, which follow the mesh. */
  private boolean section() {
    Matcher keyword = keyword("a keyword, such as NELEM=");
    String name = keyword.group(1).toUpperCase(Locale.ROOT);
    if (dimension == 0 && name.matches("NELEM|NPOIN|MARKER_TAG")) {
      throw lines.unexpected("NDIME", name);
    }
    switch (name) {
      case "NZONE" -> {
        if (count(keyword) != 1) {
          throw lines.error(
              "a file with several SU2 zones is not supported. Give each its own file.");
        }
      }
      case "NDIME" -> {
        if (dimension != 0 || count(keyword) < 1 || count(keyword) > 3) {
          throw lines.unexpected("one dimension from 1 to 3", keyword.group(2));
        }
        dimension = count(keyword);
      }
      case "NELEM" -> cells(count(keyword), dimension, 0);
      case "NPOIN" -> points(count(keyword));
      case "NMARK" -> markersLeft = count(keyword);
      case "MARKER_TAG" -> marker(keyword.group(2));
      default -> {
        return !name.matches("FFD_.*|NPERIODIC");
      }
    }
    return true;
  }

  private Matcher keyword(String what) {
    Matcher keyword = KEYWORD.matcher(lines.line());
    if (!keyword.matches()) {
      throw lines.unexpected(what, lines.line());
    }
    return keyword;
  }

  /** NPOIN may have a second number, for a partition's own points. */
  private int count(Matcher keyword) {
    return lines.whole("a count", keyword.group(2).split("\\s", 2)[0]);
  }

  /** The words of the next line, of which a last one may be an index. */
  private List<String> next(String what, int least) {
    lines.advance();
    List<String> words = Text.words(lines.line());
    if (words.size() < least) {
      throw lines.unexpected(what, lines.line());
    }
    return words;
  }

  private void points(int count) {
    for (int point = 0; point < count; point++) {
      next("a point", dimension)
          .subList(0, dimension)
          .forEach(word -> points.add(lines.real("a coordinate", word)));
    }
  }

  private void marker(String name) {
    markersLeft--;
    lines.advance();
    Matcher size = keyword("MARKER_ELEMS=");
    if (name.equals("SEND_RECEIVE")) {
      throw lines.error(
          "one part of a partitioned or periodic mesh is not supported. Give the whole mesh.");
    }
    cells(
        count(size), dimension - 1, mesh.groups(dimension - 1).invent(name, Groups.FIRST_FREE_TAG));
  }

  private void cells(int count, int cellDimension, int group) {
    for (int cell = 0; cell < count; cell++) {
      List<String> words = next("an element", 2);
      CellKind kind =
          kinds.computeIfAbsent(lines.whole("an element type", words.getFirst()), this::kind);
      int[] vertices = new int[kind.layout().length];
      if (kind.shape().dimension() != cellDimension || words.size() <= vertices.length) {
        throw lines.unexpected(
            "an element of dimension " + cellDimension + " with its vertices", lines.line());
      }
      Arrays.setAll(vertices, k -> lines.whole("a vertex number", words.get(k + 1)));
      mesh.cells(kind.shape(), 1).add(group, lines.offset(), kind.layout(), vertices);
    }
  }

  private CellKind kind(int type) {
    if (!SIZES.containsKey(type)) {
      throw lines.error(CellShape.unsupported("elements of SU2 type " + type));
    }
    return VtkTypes.kind(type, SIZES.get(type), false, lines::error);
  }
}
