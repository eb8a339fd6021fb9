package rankine.io.format;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A kind of cell in a mesh file.
 *
 * @param layout for each node as the file lists it, its place in {@link CellShape}'s order
 */
public record CellKind(CellShape shape, int order, int[] layout) {
  /** The highest order of a curved zone. */
  public static final int MAX_ORDER = 10;

  /**
   * A cell with its vertices and then a node at the centre of each of these parts, if there are
   * any.
   */
  public static CellKind withCentres(CellShape shape, String parts) {
    int[][] lists = CellShape.lists(parts);
    int order = lists.length == 0 ? 1 : 2;
    IntArrayList layout = IntArrayList.from(shape.vertexNodes(order));
    for (int[] part : lists) {
      int[] centre = new int[3];
      Arrays.setAll(
          centre,
          axis -> Arrays.stream(part).map(v -> shape.vertexPoint(2, v)[axis]).sum() / part.length);
      layout.add(shape.node(2, centre));
    }
    return new CellKind(shape, order, layout.toArray());
  }

  /**
   * A straight or quadratic cell with the first so many of these nodes; nothing if they are not its
   * vertices, those with its edges, or all.
   */
  public static Optional<CellKind> ofSize(CellShape shape, String parts, int size) {
    CellKind full = withCentres(shape, parts);
    return Stream.of(withCentres(shape, ""), full, full.serendipity())
        .filter(kind -> kind.layout.length == size)
        .findFirst();
  }

  /** This kind with only the nodes at vertices and on edges, which all formats list first. */
  CellKind serendipity() {
    return new CellKind(
        shape,
        order,
        Arrays.copyOf(layout, shape.vertexCount() + shape.edges().length * (order - 1)));
  }

  /**
   * Nodes listed shell by shell: vertices, edges, faces, and then the interior as a smaller cell of
   * the same shape. The inside of a face is likewise a smaller face.
   *
   * @param edges a solid's edges, as for {@link CellShape#lists}
   * @param faces a solid's faces
   */
  static CellKind nested(CellShape shape, int order, String edges, String faces) {
    return new CellKind(shape, order, nestedLayout(shape, order, edges, faces));
  }

  private static int[] nestedLayout(CellShape shape, int order, String edges, String faces) {
    if (order <= 0) {
      return order == 0 ? new int[] {0} : new int[0];
    }
    IntArrayList layout = IntArrayList.from(shape.vertexNodes(order));
    for (int[] edge : shape.dimension() == 3 ? CellShape.lists(edges) : shape.edges()) {
      layout.add(shape.nodesInside(order, 1, edge));
    }
    for (int[] face : CellShape.lists(shape.dimension() == 3 ? faces : "")) {
      layout.add(nestedInside(shape, order, 2, face, edges, faces));
    }
    if (shape == CellShape.PRISM && order > 2) {
      // A column along the third axis stands on each node inside the triangle.
      int[] inside = shape.nodesInside(order, 3, shape.allVertices());
      for (int foot : nestedLayout(CellShape.TRIANGLE, order - 3, edges, faces)) {
        for (int layer : nestedLayout(CellShape.SEGMENT, order - 2, edges, faces)) {
          layout.add(inside[foot + layer * CellShape.TRIANGLE.nodeCount(order - 3)]);
        }
      }
    } else if (shape != CellShape.PRISM && shape.dimension() > 1) {
      layout.add(nestedInside(shape, order, shape.dimension(), shape.allVertices(), edges, faces));
    }
    return layout.toArray();
  }

  /** The nodes inside a face or the cell, listed as those of a smaller one. */
  private static int[] nestedInside(
      CellShape shape, int order, int dimension, int[] vertices, String edges, String faces) {
    CellShape part = shape.part(dimension, vertices.length);
    int[] inside = shape.nodesInside(order, dimension, vertices);
    int smaller = order - (part.isSimplex() ? dimension + 1 : 2);
    return Arrays.stream(nestedLayout(part, smaller, edges, faces)).map(k -> inside[k]).toArray();
  }

  /**
   * Nodes listed by vertices, edges, faces and interior, each with its first axis running fastest.
   */
  static CellKind rowByRow(CellShape shape, int order, String edges, String faces) {
    IntArrayList layout = IntArrayList.from(shape.vertexNodes(order));
    for (int[] edge : CellShape.lists(edges)) {
      layout.add(shape.nodesInside(order, 1, edge));
    }
    for (int[] face : CellShape.lists(faces)) {
      layout.add(shape.nodesInside(order, 2, face));
    }
    layout.add(shape.nodesInside(order, shape.dimension(), shape.allVertices()));
    return new CellKind(shape, order, layout.toArray());
  }
}
