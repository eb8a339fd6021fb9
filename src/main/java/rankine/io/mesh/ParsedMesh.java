package rankine.io.mesh;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.io.format.CellShape;
import rankine.support.BadInputException;
import rankine.support.Text;

/** What a reader finds in a file: points, and cells of any dimension that name them. */
final class ParsedMesh {

  private final String file;
  private final String format;
  private final IntFunction<String> describePlace;
  private final List<Cells> groups = new ArrayList<>();
  private final List<Map<Integer, String>> names =
      Stream.<Map<Integer, String>>generate(TreeMap::new).limit(4).toList();
  private double[] points = {};
  private int components = 3;
  private boolean lobatto;
  private boolean straysAllowed;

  ParsedMesh(String file, String format, IntFunction<String> describePlace) {
    this.file = file;
    this.format = format;
    this.describePlace = describePlace;
  }

  String file() {
    return file;
  }

  String format() {
    return format;
  }

  /** Whether advice can name Gmsh's commands. */
  boolean isGmsh() {
    return format.startsWith("Gmsh");
  }

  /** The coordinates of each point in turn. */
  double[] points() {
    return points;
  }

  int components() {
    return components;
  }

  void setPoints(double[] coordinates, int each) {
    points = coordinates;
    components = each;
  }

  /** Whether nodes lie at Gauss-Lobatto points, not evenly. */
  boolean lobatto() {
    return lobatto;
  }

  void useLobattoNodes() {
    lobatto = true;
  }

  /** Whether the format lets a file hold cells that are neither zones nor their faces. */
  boolean straysAllowed() {
    return straysAllowed;
  }

  void allowStrays() {
    straysAllowed = true;
  }

  /** The names of the attributes of cells of that dimension. */
  Map<Integer, String> names(int dimension) {
    return names.get(dimension);
  }

  /** The group for cells of that shape and order. */
  Cells cells(CellShape shape, int order) {
    for (Cells group : groups) {
      if (group.shape() == shape && group.order() == order) {
        return group;
      }
    }
    groups.add(new Cells(shape, order));
    return groups.getLast();
  }

  List<Cells> ofDimension(int dimension) {
    return groups.stream()
        .filter(group -> group.shape().dimension() == dimension && group.count() > 0)
        .toList();
  }

  /** The cells of the highest dimension, which must be of one kind. */
  Cells zones() {
    for (int dimension = 3; dimension > 0; dimension--) {
      List<Cells> kinds = ofDimension(dimension);
      if (kinds.size() > 1) {
        throw error(
            kinds.get(1),
            0,
            CellShape.unsupported(
                    "mixed zones (" + kind(kinds.get(0)) + " and " + kind(kinds.get(1)) + ")")
                + (isGmsh() && dimension == 2
                    ? " For quadrilaterals alone, set Mesh.RecombineAll = 1 and Mesh.SubdivisionAlgorithm = 1."
                    : ""));
      }
      if (kinds.size() == 1) {
        return kinds.getFirst();
      }
    }
    throw error("it has no zones. Mesh the geometry before you export it.");
  }

  private static String kind(Cells cells) {
    return cells.shape().plural() + (cells.order() > 1 ? " of order " + cells.order() : "");
  }

  /** Gives the zones, so far known by their vertices, these nodes. */
  Cells raiseOrder(int order, int[] nodes) {
    Cells straight = zones();
    Cells curved = new Cells(straight.shape(), order);
    int size = curved.nodesEach();
    int[] layout = IntStream.range(0, size).toArray();
    for (int zone = 0; zone < straight.count(); zone++) {
      curved.add(
          straight.attribute(zone),
          straight.place(zone),
          layout,
          Arrays.copyOfRange(nodes, zone * size, (zone + 1) * size));
    }
    groups.set(groups.indexOf(straight), curved);
    return curved;
  }

  /**
   * Refuses a cell that names a point beyond the last, or a zone that names a vertex twice.
   *
   * @param first the number that the file gives its first point
   */
  void checkNumbers(int pointCount, int first) {
    Cells zones = zones();
    for (Cells group : groups) {
      for (int cell = 0; cell < group.count(); cell++) {
        for (int node = 0; node < group.nodesEach(); node++) {
          if (group.point(cell, node) >= pointCount) {
            throw error(
                group,
                cell,
                Text.format(
                    "vertex %d is out of range: there are only %d, counting from %d. Correct the number.",
                    group.point(cell, node) + first, pointCount, first));
          }
        }
      }
    }
    for (int zone = 0; zone < zones.count(); zone++) {
      for (int vertex = 1; vertex < zones.shape().vertexCount(); vertex++) {
        for (int earlier = 0; earlier < vertex; earlier++) {
          if (zones.vertex(zone, vertex) == zones.vertex(zone, earlier)) {
            throw error(
                zones,
                zone,
                "zone "
                    + zone
                    + " (counting from 0) is tangled or flat: it has one vertex twice. Correct its vertices.");
          }
        }
      }
    }
  }

  BadInputException error(String complaint) {
    return new BadInputException(file + ": " + complaint);
  }

  BadInputException error(Cells group, int cell, String complaint) {
    return new BadInputException(
        file + ", " + describePlace.apply(group.place(cell)) + ": " + complaint);
  }
}
