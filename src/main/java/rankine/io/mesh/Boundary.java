package rankine.io.mesh;

import com.carrotsearch.hppc.LongArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import rankine.linalg.SmallMatrices;
import rankine.mesh.topology.StoredMesh;
import rankine.support.BadInputException;

/** The faces that have a zone on one side only, and the checks that the zones fit together. */
final class Boundary {
  /** A share of an edge's length, within which a vertex lies on it. */
  private static final double ON_EDGE = 1e-6;

  private static final int UNSEEN = -1;

  private final NodalZones zones;
  private final Cells cells;
  private final int[][] localFaces;
  private final int[][] faceNodes;

  /** Each as its zone times the faces of a zone, plus its place in {@link CellShape#faces}. */
  private int[] faces;

  /** The zones must be right-handed. Refuses zones that overlap, and hanging nodes. */
  Boundary(NodalZones zones, StoredMesh mesh) {
    this.zones = zones;
    cells = zones.cells;
    localFaces = cells.shape.faces();
    faceNodes =
        Arrays.stream(localFaces)
            .map(face -> cells.shape.nodesOn(cells.order, mesh.dimension() - 1, face))
            .toArray(int[][]::new);
    int[] meshFaces = cells.shape.meshFaces();
    // By the mesh's number for a face: its first mention.
    int[] firsts = new int[Math.toIntExact(mesh.entityCount(mesh.dimension() - 1))];
    Arrays.fill(firsts, UNSEEN);
    BitSet paired = new BitSet();
    for (int zone = 0, face = 0; zone < cells.count(); zone++) {
      for (int side = 0; side < meshFaces.length; side++, face++) {
        int number = mesh.face(zone, meshFaces[side]);
        int first = firsts[number];
        if (first == UNSEEN) {
          firsts[number] = face;
        } else if (paired.get(number) || sense(zone(first), side(first)) == sense(zone, side)) {
          throw overlap(face, first);
        } else {
          paired.set(number);
        }
      }
    }
    faces =
        IntStream.range(0, firsts.length)
            .filter(number -> !paired.get(number))
            .map(number -> firsts[number])
            .sorted()
            .toArray();
    refuseHangingNodes();
  }

  private BadInputException overlap(int face, int first) {
    return zones.error(
        zone(face),
        "zone %d overlaps zone %d (counting from 0) or its neighbour, at %s: the mesh is tangled, or lists a zone twice. Check their vertices.",
        zone(face),
        zone(first),
        zones.describe(vertex(face, 0)));
  }

  int[] faces() {
    return faces;
  }

  void drop(BitSet joined) {
    faces = Arrays.stream(faces).filter(face -> !joined.get(face)).toArray();
  }

  int zone(int face) {
    return face / localFaces.length;
  }

  /** A face's place in {@link CellShape#faces}. */
  int side(int face) {
    return face % localFaces.length;
  }

  /** The point at one of a face's vertices. */
  int vertex(int face, int index) {
    int[] local = localFaces[side(face)];
    return cells.vertex(zone(face), local[index % local.length]);
  }

  /** The points that go round a face. */
  IntStream vertices(int face) {
    return Arrays.stream(localFaces[side(face)]).map(local -> cells.vertex(zone(face), local));
  }

  /** Those of all faces in turn. */
  IntStream vertices() {
    return Arrays.stream(faces).flatMap(this::vertices);
  }

  /** The positions of all nodes on a face. */
  List<double[]> nodes(int face) {
    return Arrays.stream(faceNodes[side(face)])
        .mapToObj(node -> zones.point(cells.point(zone(face), node)))
        .toList();
  }

  /** Which way round its zone sees a face. Neighbours see it opposite ways. */
  private boolean sense(int zone, int side) {
    int[] local = localFaces[side];
    if (local.length == 1) {
      return side == 0;
    }
    int a = cells.vertex(zone, local[0]);
    int b = cells.vertex(zone, local[1]);
    if (local.length == 2) {
      return a < b;
    }
    // The parity of a triangle's vertices, or of a quadrilateral's diagonals, turns with the face.
    int c = cells.vertex(zone, local[2]);
    if (local.length == 3) {
      return (a < b) ^ (b < c) ^ (a < c);
    }
    int d = cells.vertex(zone, local[3]);
    return (a < c) ^ (b < d) ^ (Math.min(a, c) < Math.min(b, d));
  }

  /**
   * Round a hanging node the faces find no partners, so it shows as two boundary edges that set off
   * from one vertex in the same direction, with different lengths.
   */
  private void refuseHangingNodes() {
    int size = localFaces[0].length;
    LongArrayList edges = new LongArrayList();
    for (int face : faces) {
      for (int k = 0; size > 1 && k < size; k++) {
        edges.add(((long) vertex(face, k) << 32) | (face * (long) size + k));
      }
    }
    long[] sorted = edges.toArray();
    Arrays.sort(sorted);
    for (int i = 0; i < sorted.length; i++) {
      int from = (int) (sorted[i] >> 32);
      // No real vertex has this many edges; the cap keeps a damaged file's cost linear.
      for (int j = i + 1; j < Math.min(sorted.length, i + 32) && sorted[j] >> 32 == from; j++) {
        int one = end((int) sorted[i], size);
        int other = end((int) sorted[j], size);
        if (liesInside(one, from, other) || liesInside(other, from, one)) {
          throw zones.error(
              zone((int) sorted[i] / size),
              "hanging nodes are not supported, and there is one next to %s. Use a conforming mesh.",
              zones.describe(from));
        }
      }
    }
  }

  private int end(int edge, int size) {
    return vertex(edge / size, edge % size + 1);
  }

  private boolean liesInside(int point, int from, int to) {
    double[] toPoint = SmallMatrices.plus(zones.point(point), -1, zones.point(from));
    double[] toEnd = SmallMatrices.plus(zones.point(to), -1, zones.point(from));
    double along = SmallMatrices.dot(toPoint, toEnd);
    double edge = SmallMatrices.dot(toEnd, toEnd);
    return along > 0.1 * edge
        && along < 0.9 * edge
        && SmallMatrices.dot(toPoint, toPoint) - along * along / edge < ON_EDGE * ON_EDGE * edge;
  }
}
