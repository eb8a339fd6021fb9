package rankine.io.mesh;

import com.carrotsearch.hppc.DoubleArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import rankine.io.format.CellKind;
import rankine.io.format.CellShape;
import rankine.io.format.Decimals;
import rankine.io.format.GmshTypes;
import rankine.io.format.VtkTypes;
import rankine.support.Text;

/** Turns the cells of a VTK data set, from either of VTK's formats, into a mesh's. */
final class VtkCells {
  private static final int LAGRANGE_CURVE = VtkTypes.type(CellShape.SEGMENT, 2);
  private static final int LAGRANGE_QUADRILATERAL = VtkTypes.type(CellShape.QUADRILATERAL, 2);
  private static final int LAGRANGE_HEXAHEDRON = VtkTypes.type(CellShape.HEXAHEDRON, 2);

  /** The bits of vtkGhostType that blank a point or a cell. */
  private static final int HIDDEN_POINT = 2;

  private static final int HIDDEN_CELL = 32;

  private final ParsedMesh mesh;
  final VtkGrid grid;
  private final DoubleArrayList points;
  private final double[] attributes;
  private final double[] degrees;
  private final double[] cellFlags;
  private final double[] pointFlags;
  private final Map<Long, CellKind> kinds = new HashMap<>();
  private final Map<Integer, LagrangeBox> boxes = new HashMap<>();
  private final boolean polygonal;

  /** Gmsh gives some curved cells the type of a straight one, and lists their nodes its own way. */
  private final boolean byGmsh;

  /** Gathers the arrays of a data set of one of {@link VtkGrid#KINDS}. */
  VtkCells(
      String file,
      String format,
      String kind,
      boolean byGmsh,
      Function<String, Optional<double[]>> source) {
    this.byGmsh = byGmsh;
    mesh = new ParsedMesh(file, format, cell -> "cell " + cell + " (counting from 0)");
    mesh.allowsStrays = true;
    VtkArrays arrays = new VtkArrays(mesh, source);
    grid = VtkGrid.of(kind, arrays);
    polygonal = kind.equals("PolyData");
    points = DoubleArrayList.from(grid.points());
    attributes =
        VtkArrays.ATTRIBUTES.stream()
            .flatMap(key -> source.apply(key).map(values -> counted(key, values)).stream())
            .findFirst()
            .orElse(new double[0]);

    degrees = arrays.get(VtkArrays.DEGREES);
    cellFlags = arrays.get(VtkArrays.CELL_FLAGS);
    pointFlags = arrays.get(VtkArrays.POINT_FLAGS);
  }

  /** meshio numbers blocks from 0, which is no attribute. */
  private static double[] counted(String key, double[] values) {
    boolean fromZero =
        key.equals(VtkArrays.OBJECT_ID) && Arrays.stream(values).anyMatch(id -> id == 0);
    return fromZero ? Arrays.stream(values).map(id -> id + 1).toArray() : values;
  }

  ParsedMesh toMesh() {
    checkArrays();
    int count = grid.ends().length;
    int highest = 1;
    double newness = 0;
    for (int cell = 0; cell < count; cell++) {
      if (isBox(cell)) {
        int[] nodes = nodes(cell);
        LagrangeBox box = box(cell, nodes.length);
        highest = Math.max(highest, box.highestOrder());
        newness += Math.signum(box.newness(nodes, grid.points()));
      }
    }
    for (int cell = 0; cell < count; cell++) {
      int[] nodes = nodes(cell);
      if (isHidden(cell, nodes)) {
        continue;
      }
      if (isBox(cell)) {
        LagrangeBox box = box(cell, nodes.length);
        add(cell, box.kind(highest), box.raise(nodes, newness < 0, highest, points));
      } else {
        addPlain(cell, nodes);
      }
    }
    mesh.setPoints(points.size() == grid.points().length ? grid.points() : points.toArray(), 3);
    mesh.checkNumbers(points.size() / 3, 0);
    return mesh;
  }

  private void checkArrays() {
    int count = grid.ends().length;
    if (grid.types().length != count
        || misfits(attributes, count)
        || misfits(cellFlags, count)
        || misfits(degrees, 3 * count)
        || misfits(pointFlags, points.size() / 3)) {
      throw mesh.error("its arrays disagree on the number of cells or points. Export it again.");
    }
    for (int k = 0; k < points.size(); k++) {
      if (!Double.isFinite(points.get(k))) {
        throw mesh.error(
            "point %s (counting from 0) has a coordinate that is not a finite number. Correct it.",
            k / 3);
      }
    }
  }

  private static boolean misfits(double[] optional, int length) {
    return optional.length != 0 && optional.length != length;
  }

  private int[] nodes(int cell) {
    double start = cell == 0 ? 0 : grid.ends()[cell - 1];
    double end = grid.ends()[cell];
    if (!(start >= 0 && end >= start + 1 && end <= grid.connectivity().length)) {
      throw mesh.error(cell, "its offset is out of range. Export the file again.");
    }
    int[] nodes = new int[(int) end - (int) start];
    for (int k = 0; k < nodes.length; k++) {
      double point = grid.connectivity()[(int) start + k];
      nodes[k] = (int) point;
      if (nodes[k] < 0 || nodes[k] != point || nodes[k] >= grid.points().length / 3) {
        throw mesh.error(
            cell,
            "vertex %s is out of range: there are %d, counting from 0. Correct the number.",
            Decimals.isWhole(point) ? Long.toString((long) point) : Double.toString(point),
            grid.points().length / 3);
      }
    }
    return nodes;
  }

  private boolean isHidden(int cell, int[] nodes) {
    return (cellFlags.length > 0 && ((int) cellFlags[cell] & HIDDEN_CELL) != 0)
        || (pointFlags.length > 0
            && Arrays.stream(nodes).anyMatch(node -> ((int) pointFlags[node] & HIDDEN_POINT) != 0));
  }

  private boolean isBox(int cell) {
    int type = (int) grid.types()[cell];
    return type == LAGRANGE_QUADRILATERAL || type == LAGRANGE_HEXAHEDRON;
  }

  private LagrangeBox box(int cell, int size) {
    boolean solid = (int) grid.types()[cell] == LAGRANGE_HEXAHEDRON;
    int[] orders = new int[3];
    int key = 0;
    int needed = 1;
    for (int axis = 0; axis < (solid ? 3 : 2); axis++) {
      orders[axis] =
          degrees.length > 0 && degrees[3 * cell] > 0
              ? (int) degrees[3 * cell + axis]
              : kind(cell, (int) grid.types()[cell], size).order();
      if (orders[axis] < 1 || orders[axis] > CellKind.MAX_ORDER) {
        throw mesh.error(
            cell,
            "an order of %d is not supported. Use orders from 1 to %d.",
            orders[axis],
            CellKind.MAX_ORDER);
      }
      key = key * (CellKind.MAX_ORDER + 1) + orders[axis];
      needed *= orders[axis] + 1;
    }
    if (needed != size) {
      throw mesh.error(
          cell,
          "it has %s, and its HigherOrderDegrees ask for %d. Export the file again.",
          Text.count(size, "point"),
          needed);
    }
    return boxes.computeIfAbsent(key, _ -> new LagrangeBox(orders));
  }

  private void addPlain(int cell, int[] nodes) {
    int type = (int) grid.types()[cell];
    switch (type) {
      case VtkGrid.POLY_VERTEX, VtkGrid.POLY_LINE -> {
        // Polygonal data has no other kind of segment; elsewhere these are strays.
        if (polygonal) {
          addRuns(cell, type == VtkGrid.POLY_LINE ? CellShape.SEGMENT : CellShape.POINT, nodes);
        }
      }
      case VtkGrid.STRIP -> addRuns(cell, CellShape.TRIANGLE, nodes);
      default -> {
        boolean simple = type == VtkGrid.POLYGON && (nodes.length == 3 || nodes.length == 4);
        int as = simple ? VtkTypes.type(CellShape.of(2, nodes.length == 3), 1) : type;
        add(cell, kind(cell, as, nodes.length), nodes);
      }
    }
  }

  /** A cell for each run of neighbouring points. In a strip, every other triangle is mirrored. */
  private void addRuns(int cell, CellShape shape, int[] nodes) {
    int size = shape.vertexCount();
    CellKind kind = kind(cell, VtkTypes.type(shape, 1), size);
    for (int k = 0; k + size <= nodes.length; k++) {
      add(
          cell,
          kind,
          size == 3 && k % 2 == 1
              ? new int[] {nodes[k + 1], nodes[k], nodes[k + 2]}
              : Arrays.copyOfRange(nodes, k, k + size));
    }
  }

  private void add(int cell, CellKind kind, int[] nodes) {
    int attribute = attributes.length == 0 ? 0 : Math.max(0, (int) attributes[cell]);
    mesh.cells(kind.shape(), kind.order()).add(attribute, cell, kind.layout(), nodes);
  }

  private CellKind kind(int cell, int type, int size) {
    return kinds.computeIfAbsent(
        ((long) type << Integer.SIZE) | size,
        _ ->
            gmshKind(type, size)
                .orElseGet(() -> VtkTypes.kind(type, size, false, why -> mesh.error(cell, why))));
  }

  /**
   * A count of points may fit a complete cell and an incomplete one of a higher order. The file's
   * curves then tell the order, if it has any.
   */
  private Optional<CellKind> gmshKind(int type, int size) {
    Optional<CellKind> found = Optional.empty();
    for (CellShape shape : CellShape.values()) {
      boolean straightType =
          byGmsh
              && shape.dimension() > 0
              && shape != CellShape.PRISM
              && type == VtkTypes.type(shape, 1);
      for (int order = 3; straightType && order <= CellKind.MAX_ORDER; order++) {
        int onEdges = shape.vertexCount() + shape.edges().length * (order - 1);
        if ((size == shape.nodeCount(order) || size == onEdges)
            && (found.isEmpty() || hasCurve(order))) {
          int[] layout = Arrays.copyOf(GmshTypes.kind(shape, order).layout(), size);
          found = Optional.of(new CellKind(shape, order, layout));
        }
      }
    }
    return found;
  }

  private boolean hasCurve(int order) {
    for (int cell = 0; cell < grid.types().length; cell++) {
      int type = (int) grid.types()[cell];
      if (type == LAGRANGE_CURVE || type == VtkTypes.type(CellShape.SEGMENT, 1)) {
        return nodes(cell).length == order + 1;
      }
    }
    return false;
  }
}
