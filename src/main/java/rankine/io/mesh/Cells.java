package rankine.io.mesh;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import rankine.io.format.CellShape;

/** The cells of one shape and order in a file, with their nodes in {@link CellShape}'s order. */
final class Cells {
  /** In place of a node off the edges, which an incomplete cell leaves out. */
  static final int MISSING = -1;

  final CellShape shape;
  final int order;
  final int nodesEach;
  private final int[] vertexNodes;
  private final IntArrayList nodes = new IntArrayList();
  private final IntArrayList attributes = new IntArrayList();
  private final IntArrayList places = new IntArrayList();
  private boolean lacksNodes;

  Cells(CellShape shape, int order) {
    this.shape = shape;
    this.order = order;
    nodesEach = shape.nodeCount(order);
    vertexNodes = shape.vertexNodes(order);
  }

  int count() {
    return attributes.size();
  }

  /** Whether a cell came with {@link #MISSING} nodes. */
  boolean lacksNodes() {
    return lacksNodes;
  }

  /** The cell's label; see {@link Groups}. */
  int attribute(int cell) {
    return attributes.get(cell);
  }

  void setAttribute(int cell, int attribute) {
    attributes.set(cell, attribute);
  }

  /** Where the file has the cell, in whichever terms its reader chose. */
  int place(int cell) {
    return places.get(cell);
  }

  /** Adds a cell; {@code given[k]} becomes its node {@code layout[k]}. */
  void add(int attribute, int place, int[] layout, int[] given) {
    int first = nodes.size();
    for (int node = 0; node < nodesEach; node++) {
      nodes.add(MISSING);
    }
    for (int k = 0; k < layout.length; k++) {
      nodes.set(first + layout[k], given[k]);
    }
    lacksNodes |= layout.length < nodesEach;
    attributes.add(attribute);
    places.add(place);
  }

  /** Adds a cell whose nodes are in {@link CellShape}'s order already. */
  void add(int attribute, int place, int[] ordered) {
    nodes.add(ordered, 0, nodesEach);
    attributes.add(attribute);
    places.add(place);
  }

  /** Adds a straight cell by its vertices. */
  void addStraight(int attribute, int place, int[] vertices) {
    add(attribute, place, vertexNodes, vertices);
  }

  /** The number of the point at a cell's node. */
  int point(int cell, int node) {
    return nodes.buffer[cell * nodesEach + node];
  }

  void setPoint(int cell, int node, int point) {
    nodes.buffer[cell * nodesEach + node] = point;
  }

  /** Gives every node another point in place of the one that it has. */
  void renumber(IntUnaryOperator point) {
    Arrays.setAll(
        nodes.buffer,
        k ->
            k >= nodes.size() || nodes.get(k) == MISSING
                ? MISSING
                : point.applyAsInt(nodes.get(k)));
  }

  int vertex(int cell, int vertex) {
    return point(cell, vertexNodes[vertex]);
  }

  /** The points at the vertices of each cell in turn. */
  int[] vertices() {
    int each = vertexNodes.length;
    int[] vertices = new int[count() * each];
    Arrays.setAll(vertices, k -> vertex(k / each, k % each));
    return vertices;
  }

  /** Node k takes the point of node {@code from[k]}. */
  void permute(int cell, int[] from) {
    int[] before = Arrays.copyOfRange(nodes.buffer, cell * nodesEach, (cell + 1) * nodesEach);
    for (int node = 0; node < nodesEach; node++) {
      setPoint(cell, node, before[from[node]]);
    }
  }
}
