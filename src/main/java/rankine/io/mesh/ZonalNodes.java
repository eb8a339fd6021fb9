package rankine.io.mesh;

import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rankine.fem.basis.Gauss;
import rankine.io.format.CellShape;
import rankine.io.format.ShapeFunctions;

/**
 * Joins the zones of an MFEM mesh whose nodes are stored by zone, in a discontinuous (L2) space. In
 * a periodic mesh the zones at a seam put one vertex in several places. Each becomes a point of its
 * own, linked to the others.
 */
final class ZonalNodes {
  /**
   * Zones agree on a vertex if they put it within this share of their size. Files have 8 digits.
   */
  private static final double AGREE = 1e-3;

  /** Those of a corner of a box that is periodic along all axes. */
  private static final int MOST_IMAGES = 8;

  /** The points of each vertex that has several. */
  private final Map<Integer, List<Integer>> images = new HashMap<>();

  private final ParsedMesh mesh;
  private final String collection;
  private final int order;
  private final int each;
  private final double[] given;
  private final Map<CellShape, double[][]> conversions = new EnumMap<>(CellShape.class);

  /** Takes a mesh whose points are the nodes of each zone in turn. */
  ZonalNodes(ParsedMesh mesh, String collection, int order) {
    this.mesh = mesh;
    this.collection = collection;
    this.order = order;
    each = mesh.components;
    given = mesh.points;
    if (collection.startsWith("L2_T1")) {
      mesh.lobatto = true;
    }
  }

  /**
   * Gives the mesh its vertices as its first points, and returns the points of each zone's nodes.
   */
  int[] join(List<CellShape> shapes, int[] vertices, int vertexCount) {
    double[] points =
        new double[Math.addExact(Math.multiplyExact(vertexCount, each), given.length)];
    int[] numbers = IntStream.range(vertexCount, vertexCount + given.length / each).toArray();
    BitSet placed = new BitSet();
    Map<CellShape, int[]> vertexNodes = new EnumMap<>(CellShape.class);
    int first = 0;
    int mention = 0;
    int[] chosen = new int[vertices.length];
    for (CellShape shape : shapes) {
      double[] nodes = nodes(shape, first);
      System.arraycopy(nodes, 0, points, (vertexCount + first) * each, nodes.length);
      double size = 0;
      for (int k = 0; k < nodes.length; k++) {
        size = Math.max(size, Math.abs(nodes[k] - nodes[k % each]));
      }
      for (int node : vertexNodes.computeIfAbsent(shape, _ -> shape.vertexNodes(order))) {
        int vertex = vertices[mention];
        double[] place = Arrays.copyOfRange(nodes, node * each, (node + 1) * each);
        int point =
            placed.get(vertex)
                ? image(vertex, place, AGREE * size, points, numbers[first + node])
                : vertex;
        System.arraycopy(place, 0, points, point * each, each);
        placed.set(vertex);
        numbers[first + node] = point;
        chosen[mention++] = point;
      }
      first += shape.nodeCount(order);
    }
    mesh.setPoints(points, each);
    if (!images.isEmpty()) {
      moveTaggedFaces(shapes, vertices, chosen);
    }
    return numbers;
  }

  /** The vertex's point at that place; the spare one if it has none there yet. */
  private int image(int vertex, double[] place, double tolerance, double[] points, int spare) {
    List<Integer> known = images.getOrDefault(vertex, List.of(vertex));
    for (int point : known) {
      if (IntStream.range(0, each)
          .allMatch(axis -> Math.abs(points[point * each + axis] - place[axis]) <= tolerance)) {
        return point;
      }
    }
    if (known.size() == MOST_IMAGES) {
      throw mesh.error(
          "the mesh is torn: its zones give vertex %d more than %d positions. Give them the same vertices.",
          vertex, MOST_IMAGES);
    }
    known.forEach(point -> mesh.links.add(new ParsedMesh.Link(point, spare)));
    images.put(vertex, Stream.concat(known.stream(), Stream.of(spare)).toList());
    return spare;
  }

  /** Gives each boundary element at a seam the points that a zone with that face has chosen. */
  private void moveTaggedFaces(List<CellShape> shapes, int[] vertices, int[] chosen) {
    Map<Set<Integer>, Map<Integer, Integer>> byFace = new HashMap<>();
    int first = 0;
    for (CellShape shape : shapes) {
      for (int[] face : shape.faces()) {
        Map<Integer, Integer> points = new HashMap<>();
        for (int local : face) {
          points.put(vertices[first + local], chosen[first + local]);
        }
        if (points.keySet().stream().anyMatch(images::containsKey)) {
          byFace.put(points.keySet(), points);
        }
      }
      first += shape.vertexCount();
    }
    for (Cells faces : mesh.ofDimension(mesh.dimension() - 1)) {
      for (int cell = 0; cell < faces.count(); cell++) {
        int own = cell;
        List<Integer> given =
            IntStream.range(0, faces.nodesEach).mapToObj(node -> faces.point(own, node)).toList();
        Map<Integer, Integer> points = byFace.getOrDefault(Set.copyOf(given), Map.of());
        for (int node = 0; node < given.size(); node++) {
          faces.setPoint(cell, node, points.getOrDefault(given.get(node), given.get(node)));
        }
      }
    }
  }

  /** A zone's nodes, moved to even spacing if the file has them at Gauss-Legendre points. */
  private double[] nodes(CellShape shape, int first) {
    int count = shape.nodeCount(order);
    if (collection.startsWith("L2_T1") || collection.startsWith("L2_T4")) {
      return Arrays.copyOfRange(given, first * each, (first + count) * each);
    }
    double[][] weights =
        conversions.computeIfAbsent(
            shape,
            _ ->
                Arrays.stream(ShapeFunctions.nodes(shape, order, false))
                    .map(new ShapeFunctions(shape, Gauss.points(order + 1))::values)
                    .toArray(double[][]::new));
    double[] nodes = new double[count * each];
    for (int k = 0; k < nodes.length; k++) {
      for (int from = 0; from < count; from++) {
        nodes[k] += weights[k / each][from] * given[(first + from) * each + k % each];
      }
    }
    return nodes;
  }
}
