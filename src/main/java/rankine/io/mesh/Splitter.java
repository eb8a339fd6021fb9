package rankine.io.mesh;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import rankine.io.format.CellShape;
import rankine.io.format.MixedParts;
import rankine.io.format.ShapeFunctions;
import rankine.linalg.SmallMatrices;

/**
 * Splits zones of any shapes into quadrilaterals or hexahedra, one at each vertex.
 *
 * <p>A piece reaches from its vertex to the centres of the edges, faces and zone that meet there.
 * Its map is the zone's after a multilinear one, which has the same order, so no shape changes.
 */
final class Splitter {
  /** An edge, a face or the whole of a cell, by its local vertices; or one vertex. */
  private record Part(int dimension, int[] vertices) {}

  private final ParsedMesh mesh;
  private final int dimension;
  private final DoubleArrayList points;

  /**
   * By dimension from 1, below the zones': the parts that they share, and the point at the first
   * one's centre.
   */
  private final List<MixedParts> shared = new ArrayList<>();

  private final IntArrayList firstCentre = new IntArrayList();

  private Splitter(ParsedMesh mesh) {
    this.mesh = mesh;
    dimension = mesh.dimension();
    points = DoubleArrayList.from(mesh.points);
    List<CellShape> shapes = new ArrayList<>();
    IntArrayList vertices = new IntArrayList();
    for (Cells zones : mesh.zones()) {
      shapes.addAll(Collections.nCopies(zones.count(), zones.shape));
      vertices.add(zones.vertices());
    }
    int given = points.size() / dimension;
    for (int part = 1; part < dimension; part++) {
      shared.add(new MixedParts(given, shapes, vertices.toArray(), part));
      firstCentre.add(newPoints(shared.getLast().count()));
    }
  }

  /**
   * Splits the zones and their tagged faces. Zones must be complete, and points have their
   * dimension.
   */
  static void split(ParsedMesh mesh) {
    long nodes =
        mesh.zones().stream()
            .mapToLong(
                zones ->
                    (long) zones.count()
                        * zones.shape.vertexCount()
                        * CellShape.of(mesh.dimension(), false).nodeCount(zones.order))
            .sum();
    if (nodes > Math.min(Integer.MAX_VALUE / 8, Runtime.getRuntime().maxMemory() / 100)) {
      throw mesh.error(
          "it is too large to split in one process. Give a coarser mesh, and refine it with -rs and -rp.");
    }
    Splitter splitter = new Splitter(mesh);
    mesh.remove(splitter.dimension).forEach(splitter::splitZones);
    mesh.remove(splitter.dimension - 1).forEach(splitter::splitFaces);
    mesh.setPoints(splitter.points.toArray(), splitter.dimension);
  }

  /** Makes room for points, and returns the first. */
  private int newPoints(int count) {
    int first = points.size() / dimension;

    points.resize(points.size() + count * dimension);
    return first;
  }

  private static Part[][] corners(CellShape shape) {
    return Arrays.stream(shape.allVertices())
        .mapToObj(v -> corners(shape, v))
        .toArray(Part[][]::new);
  }

  /** For each corner of the piece at a vertex: the part at whose centre it lies. */
  private static Part[] corners(CellShape shape, int vertex) {
    int[] ends =
        Arrays.stream(shape.edges())
            .filter(edge -> edge[0] == vertex || edge[1] == vertex)
            .mapToInt(edge -> edge[0] + edge[1] - vertex)
            .toArray();
    if (ends.length > 1 && !isRightHanded(shape, vertex, ends)) {
      ends =
          IntStream.concat(IntStream.of(ends[1], ends[0]), Arrays.stream(ends).skip(2)).toArray();
    }
    Part[] corners = new Part[1 << ends.length];
    corners[0] = new Part(0, new int[] {vertex});
    for (int corner = 1; corner < corners.length; corner++) {
      int spanned = 1 << vertex;
      for (int axis = 0; axis < ends.length; axis++) {
        spanned |= ((corner >> axis) & 1) << ends[axis];
      }
      for (int[] part : shape.parts(Integer.bitCount(corner))) {
        if ((Arrays.stream(part).map(v -> 1 << v).sum() & spanned) == spanned) {
          corners[corner] = new Part(Integer.bitCount(corner), part);
        }
      }
    }
    return corners;
  }

  private static boolean isRightHanded(CellShape shape, int vertex, int[] ends) {
    double[][] edges = {new double[3], new double[3], {0, 0, 1}};
    for (int k = 0; k < ends.length; k++) {
      int[] end = shape.vertexPoint(1, ends[k]);
      Arrays.setAll(edges[k], axis -> end[axis] - shape.vertexPoint(1, vertex)[axis]);
    }
    return SmallMatrices.dot(edges[0], SmallMatrices.cross(edges[1], edges[2])) > 0;
  }

  /** For each node of a piece: the weight of each of its zone's nodes. */
  private double[][] weights(Cells zones, Part[] corners) {
    CellShape box = CellShape.of(dimension, false);
    ShapeFunctions multilinear = new ShapeFunctions(box, 1, false);
    ShapeFunctions functions = new ShapeFunctions(zones.shape, zones.order, mesh.lobatto);
    return Arrays.stream(ShapeFunctions.nodes(box, zones.order, mesh.lobatto))
        .map(multilinear::values)
        .map(
            shares -> {
              double[] reference = new double[dimension];
              for (int corner = 0; corner < corners.length; corner++) {
                for (int vertex : corners[corner].vertices()) {
                  for (int axis = 0; axis < dimension; axis++) {
                    reference[axis] +=
                        shares[corner]
                            * zones.shape.vertexPoint(1, vertex)[axis]
                            / corners[corner].vertices().length;
                  }
                }
              }
              return functions.values(reference);
            })
        .toArray(double[][]::new);
  }

  private void splitZones(Cells zones) {
    CellShape shape = zones.shape;
    Cells pieces = mesh.cells(CellShape.of(dimension, false), zones.order);
    Part[][] corners = corners(shape);
    double[][][] weights =
        Arrays.stream(corners).map(own -> weights(zones, own)).toArray(double[][][]::new);

    int[] vertexNodes = pieces.shape.vertexNodes(zones.order);
    int[][] faces = shape.faces();
    int[] nodes = new int[pieces.nodesEach];
    for (int zone = 0; zone < zones.count(); zone++) {
      refuseCutFaces(zones, zone, faces);
      int centre = newPoints(1);
      for (int vertex = 0; vertex < corners.length; vertex++) {
        Arrays.fill(nodes, Cells.MISSING);
        for (int k = 0; k < vertexNodes.length; k++) {
          Part part = corners[vertex][pieces.shape.corner(k)];
          nodes[vertexNodes[k]] =
              part.dimension() == dimension ? centre : centre(zones, zone, part);
          joinSets(zones, zone, part, nodes[vertexNodes[k]]);
        }
        // The first node is the zone's own vertex. Nodes that are no vertices need not be shared.
        for (int node = 1; node < nodes.length; node++) {
          nodes[node] = nodes[node] == Cells.MISSING ? newPoints(1) : nodes[node];
          place(zones, zone, weights[vertex][node], nodes[node]);
        }
        pieces.add(zones.attribute(zone), zones.place(zone), nodes);
      }
    }
  }

  /** Two triangles against one quadrilateral would leave a crack between the pieces. */
  private void refuseCutFaces(Cells zones, int zone, int[][] faces) {
    for (int[] face : faces) {
      for (int k = 0; face.length == 4 && k < 2; k++) {
        if (shared.getFirst().find(zones.vertex(zone, face[k]), zones.vertex(zone, face[k + 2]))
            >= 0) {
          throw mesh.error(
              zones,
              zone,
              "a face with four vertices meets triangles, so the mesh is not conforming. Put prisms between tetrahedra and hexahedra, or mesh with one shape.");
        }
      }
    }
  }

  /** The point at the centre of a part that zones share; -1 if no zone has that part. */
  private int centre(Cells cells, int cell, Part part) {
    int[] vertices = new int[part.vertices().length];
    Arrays.setAll(vertices, k -> cells.vertex(cell, part.vertices()[k]));
    if (part.dimension() == 0) {
      return vertices[0];
    }
    int number = shared.get(part.dimension() - 1).find(vertices);
    return number < 0 ? number : firstCentre.get(part.dimension() - 1) + number;
  }

  /** A centre belongs to each set of points that holds all of its part's vertices. */
  private void joinSets(Cells zones, int zone, Part part, int centre) {
    for (BitSet set : mesh.pointSets.values()) {
      if (Arrays.stream(part.vertices()).allMatch(vertex -> set.get(zones.vertex(zone, vertex)))) {
        set.set(centre);
      }
    }
  }

  /** Sums differences from the first node, which keeps the digits of a zone far from the origin. */
  private void place(Cells zones, int zone, double[] weights, int point) {
    for (int axis = 0; axis < dimension; axis++) {
      double origin = points.get(zones.point(zone, 0) * dimension + axis);
      double sum = 0;
      for (int node = 1; node < weights.length; node++) {
        sum += weights[node] * (points.get(zones.point(zone, node) * dimension + axis) - origin);
      }
      points.set(point * dimension + axis, origin + sum);
    }
  }

  private void splitFaces(Cells faces) {
    CellShape shape = faces.shape;
    Cells pieces = mesh.cells(CellShape.of(dimension - 1, false), 1);
    Part[][] corners = corners(shape);

    for (int face = 0; face < faces.count(); face++) {
      int cell = face;
      for (Part[] own : corners) {
        int[] nodes = Arrays.stream(own).mapToInt(part -> centre(faces, cell, part)).toArray();
        if (nodes[nodes.length - 1] >= 0) {
          pieces.add(faces.attribute(face), faces.place(face), nodes);
        } else {
          mesh.refuseStray(faces, face);
        }
      }
    }
  }
}
