package rankine.io.mesh;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import rankine.io.format.CellShape;
import rankine.support.BadInputException;
import rankine.support.Text;

/** What a reader finds in a file: points, and cells of any dimension that name them. */
final class ParsedMesh {

  final String file;
  final String format;
  private final IntFunction<String> describePlace;
  private final List<Cells> kinds = new ArrayList<>();
  private final List<Groups> groupings = Stream.generate(Groups::new).limit(4).toList();

  /** By group: the points of a set that stands for the outer faces between them. */
  final Map<Integer, BitSet> pointSets = new TreeMap<>();

  final List<Link> links = new ArrayList<>();

  /** The coordinates of each point in turn, with so many components each. */
  double[] points = {};

  int components = 3;

  /** Whether nodes lie at Gauss-Lobatto points, not evenly. */
  boolean lobatto;

  /** Whether the file may hold cells that are neither zones nor their faces. */
  boolean allowsStrays;

  /** Two points that a periodic mesh takes for one. */
  record Link(int point, int image) {}

  ParsedMesh(String file, String format, IntFunction<String> describePlace) {
    this.file = file;
    this.format = format;
    this.describePlace = describePlace;
  }

  /** Whether advice can name Gmsh's commands. */
  boolean isGmsh() {
    return format.startsWith("Gmsh");
  }

  void setPoints(double[] coordinates, int each) {
    points = coordinates;
    components = each;
  }

  /** Refuses a tagged cell that is no face of any zone, unless the format allows such cells. */
  void refuseStray(Cells faces, int cell) {
    if (!allowsStrays) {
      throw error(
          faces,
          cell,
          "boundary element %s (counting from 0) is not a face of any zone. Check its vertices.",
          cell);
    }
  }

  /** The groups of the cells of that dimension. */
  Groups groups(int dimension) {
    return groupings.get(dimension);
  }

  /** The list of the cells of that shape and order. */
  Cells cells(CellShape shape, int order) {
    for (Cells group : kinds) {
      if (group.shape == shape && group.order == order) {
        return group;
      }
    }
    kinds.add(new Cells(shape, order));
    return kinds.getLast();
  }

  List<Cells> ofDimension(int dimension) {
    return kinds.stream()
        .filter(group -> group.shape.dimension() == dimension && group.count() > 0)
        .toList();
  }

  void addToGroup(Cells cells, int cell, int group) {
    cells.setAttribute(cell, groups(cells.shape.dimension()).join(cells.attribute(cell), group));
  }

  /** Adds a face of a cell, with these of its vertices, to a group. */
  void addFace(Cells cells, int cell, int[] local, int group) {
    CellShape face = cells.shape.part(cells.shape.dimension() - 1, local.length);
    int[] vertices = Arrays.stream(local).map(vertex -> cells.vertex(cell, vertex)).toArray();
    cells(face, 1).addStraight(group, cells.place(cell), vertices);
  }

  /** The highest dimension of any cell. */
  int dimension() {
    for (int dimension = 3; dimension > 0; dimension--) {
      if (!ofDimension(dimension).isEmpty()) {
        return dimension;
      }
    }
    throw error("it has no zones. Mesh the geometry before you export it.");
  }

  /** The cells of the highest dimension, by shape. They must all have one order. */
  List<Cells> zones() {
    List<Cells> found = ofDimension(dimension());
    for (Cells other : found) {
      if (other.order != found.getFirst().order) {
        throw error(
            other,
            0,
            "zones of mixed orders (%s and %s) are not supported. Give all zones one order.",
            kind(found.getFirst()),
            kind(other));
      }
    }
    return found;
  }

  private static String kind(Cells cells) {
    return cells.shape.plural() + " of order " + cells.order;
  }

  /** Takes the cells of a dimension out of the mesh. */
  List<Cells> remove(int dimension) {
    List<Cells> removed = ofDimension(dimension);
    kinds.removeIf(cells -> cells.shape.dimension() == dimension);
    return removed;
  }

  /** Gives every cell other points in place of those that it has. */
  void renumber(IntUnaryOperator point) {
    links.replaceAll(link -> new Link(point.applyAsInt(link.point), point.applyAsInt(link.image)));
    kinds.forEach(cells -> cells.renumber(point));
  }

  /**
   * Refuses a cell that names a point beyond the last, or a zone that names a vertex twice.
   *
   * @param first the number that the file gives its first point
   */
  void checkNumbers(int pointCount, int first) {
    List<Cells> zones = zones();
    for (Cells group : kinds) {
      for (int cell = 0; cell < group.count(); cell++) {
        for (int node = 0; node < group.nodesEach; node++) {
          if (group.point(cell, node) >= pointCount) {
            throw error(
                group,
                cell,
                "vertex %d is out of range: there are only %d, counting from %d. Correct the number.",
                group.point(cell, node) + first,
                pointCount,
                first);
          }
        }
      }
    }
    zones.forEach(this::refuseRepeatedVertices);
  }

  private void refuseRepeatedVertices(Cells zones) {
    for (int zone = 0; zone < zones.count(); zone++) {
      for (int vertex = 1; vertex < zones.shape.vertexCount(); vertex++) {
        for (int earlier = 0; earlier < vertex; earlier++) {
          if (zones.vertex(zone, vertex) == zones.vertex(zone, earlier)) {
            throw error(
                zones,
                zone,
                "zone %s (counting from 0) is tangled or flat: it has one vertex twice. Correct its vertices.",
                zone);
          }
        }
      }
    }
  }

  BadInputException error(String complaint, Object... values) {
    return new BadInputException(file + ": " + Text.message(complaint, values));
  }

  BadInputException error(int place, String complaint, Object... values) {
    return new BadInputException(
        file + ", " + describePlace.apply(place) + ": " + Text.message(complaint, values));
  }

  BadInputException error(Cells group, int cell, String complaint, Object... values) {
    return error(group.place(cell), complaint, values);
  }
}
