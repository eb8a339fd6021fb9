package rankine.io.mesh;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rankine.io.format.CellShape;
import rankine.mesh.Periods;
import rankine.mesh.topology.StoredMesh;

/** How a file's zones are joined: the mesh, its outer faces, and the groups of each face. */
final class Topology {
  final ParsedMesh source;
  final NodalZones zones;
  final StoredMesh mesh;
  final Boundary boundary;

  /** Those of the faces. */
  final Groups groups;

  /** By the mesh's number for a face: its label in those groups. */
  final int[] labels;

  private final int[] meshFaces;

  /** The number of each point that is a vertex of a zone, and -1 for the others. */
  private final int[] vertexOfPoint;

  /**
   * Numbers the vertices in that order of their points, or else in the file's. The zones must be
   * right-handed.
   */
  Topology(NodalZones zones, @Nullable Comparator<Integer> order) {
    this.zones = zones;
    source = zones.source;
    CellShape shape = zones.shape;
    groups = source.groups(zones.dimension - 1);
    meshFaces = shape.meshFaces();
    vertexOfPoint = new int[zones.pointCount()];
    int[] points = zones.cells.vertices();
    double[] vertices = keepVertices(points, order);
    int size = shape.vertexCount();
    int[] corners = new int[points.length];
    Arrays.setAll(corners, k -> vertexOfPoint[points[k - k % size + shape.corner(k % size)]]);
    mesh =
        StoredMesh.of(
            shape.dimension(),
            shape.isSimplex(),
            vertices,
            corners,
            zones.cells.order > 1 ? zones : null);
    boundary = new Boundary(zones, mesh);
    labels = new int[Math.toIntExact(mesh.entityCount(shape.dimension() - 1))];
    listFacesOfPointSets();
    source.ofDimension(shape.dimension() - 1).forEach(this::label);
  }

  /** Numbers the points that are vertices of zones, and returns their coordinates. */
  private double[] keepVertices(int[] zoneVertices, @Nullable Comparator<Integer> order) {
    BitSet used = new BitSet();
    Arrays.stream(zoneVertices).forEach(used::set);
    int[] kept =
        (order == null
                ? used.stream()
                : used.stream().boxed().sorted(order).mapToInt(point -> point))
            .toArray();
    Arrays.fill(vertexOfPoint, -1);
    for (int vertex = 0; vertex < kept.length; vertex++) {
      vertexOfPoint[kept[vertex]] = vertex;
    }
    int dimension = zones.dimension;
    double[] vertices = new double[kept.length * dimension];
    Arrays.setAll(vertices, k -> zones.coordinate(kept[k / dimension], k % dimension));
    return vertices;
  }

  private void listFacesOfPointSets() {
    int[][] sides = zones.shape.faces();
    for (Map.Entry<Integer, BitSet> set : source.pointSets.entrySet()) {
      for (int face : boundary.faces()) {
        if (boundary.vertices(face).allMatch(set.getValue()::get)) {
          source.addFace(
              zones.cells, boundary.zone(face), sides[boundary.side(face)], set.getKey());
        }
      }
    }
    source.pointSets.clear();
  }

  private void label(Cells faces) {
    int[] vertices = new int[faces.shape.vertexCount()];
    for (int cell = 0; cell < faces.count(); cell++) {
      for (int k = 0; k < vertices.length; k++) {
        vertices[k] = vertexOfPoint[faces.vertex(cell, k)];
      }
      int face = faces.shape == zones.shape.face() ? mesh.findFace(vertices) : -1;
      if (face >= 0) {
        labels[face] = groups.join(labels[face], faces.attribute(cell));
      } else if (faces.attribute(cell) != 0) {
        source.refuseStray(faces, cell);
      }
    }
  }

  /** Joins these faces, which then are outer faces no more and belong to no group. */
  void join(Periods periods, List<FaceMatcher.Match> matches) {
    List<StoredMesh.FacePair> pairs = new ArrayList<>();
    BitSet joined = new BitSet();
    for (FaceMatcher.Match match : matches) {
      pairs.add(new StoredMesh.FacePair(vertices(match.vertices()), vertices(match.images())));
      for (int face : new int[] {match.one(), match.other()}) {
        joined.set(face);
        labels[number(face)] = 0;
      }
    }
    mesh.join(periods, pairs);
    boundary.drop(joined);
  }

  private int[] vertices(int[] points) {
    return Arrays.stream(points).map(point -> vertexOfPoint[point]).toArray();
  }

  /** The mesh's number for one of the {@link Boundary#faces}. */
  int number(int outerFace) {
    return mesh.face(boundary.zone(outerFace), meshFaces[boundary.side(outerFace)]);
  }
}
