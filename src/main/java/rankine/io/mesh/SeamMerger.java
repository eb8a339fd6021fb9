package rankine.io.mesh;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import rankine.io.format.CellShape;
import rankine.linalg.SmallMatrices;
import rankine.support.Notices;
import rankine.support.Text;

/** Joins zones whose outer faces coincide, as where two blocks were meshed one by one. */
final class SeamMerger {
  /** Points coincide within this share of their zones' shortest edge. */
  private static final double NEAR = 1e-4;

  /** Faces are sorted along this direction, which no plane of a real mesh is perpendicular to. */
  private static final double[] ASLANT = {0.7548776662, 0.5698402910, 0.3247179572};

  /**
   * An outer face, with the mean of its nodes, which tells curved faces with the same vertices
   * apart.
   */
  private record Face(int id, double[] centre, double along, double tolerance) {}

  private final ParsedMesh source;
  private final NodalZones zones;
  private final Topology topology;
  private final Boundary boundary;
  private final CellShape shape;
  private final int[][] edges;
  private final int[][] faceNodes;
  private final Set<Integer> keptGroups = new HashSet<>();

  /** Finds the groups with these names or numbers, whose faces stay apart. */
  SeamMerger(ParsedMesh source, NodalZones zones, Topology topology, Set<String> named) {
    this.source = source;
    this.zones = zones;
    this.topology = topology;
    boundary = topology.boundary;
    shape = zones.cells().shape();
    edges = shape.edges();
    faceNodes = zones.faceNodes();
    Map<String, Set<Integer>> sets = source.groups(shape.dimension() - 1).sets();
    for (String word : named) {
      keptGroups.addAll(
          sets.getOrDefault(
              word, word.matches("\\d{1,9}") ? Set.of(Integer.valueOf(word)) : Set.of()));
    }
  }

  /**
   * Gives the cells one point for each set of merged vertices, and returns whether there were any.
   */
  boolean merge(Notices notices) {
    List<Face> faces =
        Arrays.stream(boundary.faces())
            .mapToObj(this::face)
            .sorted(Comparator.comparingDouble(Face::along))
            .toList();
    PointSets merged = new PointSets(zones.pointCount());
    List<int[]> kept = new ArrayList<>();
    IntArrayList seam = new IntArrayList();
    for (int i = 0; i < faces.size(); i++) {
      Face one = faces.get(i);
      for (int j = i + 1;
          j < faces.size() && faces.get(j).along() - one.along() <= one.tolerance();
          j++) {
        int[] pairs = pairs(one, faces.get(j));
        if (pairs.length > 0 && (isKept(one) || isKept(faces.get(j)))) {
          kept.add(pairs);
        } else if (pairs.length > 0) {
          seam.add(pairs[0]);
          IntStream.range(0, pairs.length / 2)
              .forEach(k -> merged.join(pairs[2 * k], pairs[2 * k + 1]));
        }
      }
    }
    if (seam.isEmpty()) {
      return false;
    }
    kept.forEach(pairs -> refuseIfClosed(pairs, merged));
    source.renumber(merged::root);
    notices.note(
        Text.format(
            "%s has %s of coinciding faces, the first at %s, now merged. To keep a wall there, name those faces in a [[boundary]].",
            source.file(), Text.count(seam.size(), "pair"), zones.describe(seam.get(0))));
    return true;
  }

  private void refuseIfClosed(int[] pairs, PointSets merged) {
    if (IntStream.range(0, pairs.length / 2)
        .allMatch(k -> merged.root(pairs[2 * k]) == merged.root(pairs[2 * k + 1]))) {
      throw source.error(
          "the named boundary at "
              + zones.describe(pairs[0])
              + " lies within a seam and is only one face wide, so merging would close it. Give it two faces or more.");
    }
  }

  private boolean isKept(Face face) {
    return source
        .groups(shape.dimension() - 1)
        .members(topology.labels[topology.number(face.id())])
        .stream()
        .anyMatch(keptGroups::contains);
  }

  private Face face(int id) {
    int zone = boundary.zone(id);
    int[] nodes = faceNodes[boundary.side(id)];
    double[] centre = new double[shape.dimension()];
    double along = 0;
    for (int axis = 0; axis < centre.length; axis++) {
      for (int node : nodes) {
        centre[axis] += zones.coordinate(zones.cells().point(zone, node), axis) / nodes.length;
      }
      along += ASLANT[axis] * centre[axis];
    }
    double shortest = Double.POSITIVE_INFINITY;
    for (int[] edge : edges) {
      shortest =
          Math.min(
              shortest,
              distance(
                  zones.point(zones.cells().vertex(zone, edge[0])),
                  zones.point(zones.cells().vertex(zone, edge[1]))));
    }
    return new Face(id, centre, along, NEAR * shortest);
  }

  /** Each vertex of one face and then its twin on the other; none if the faces do not coincide. */
  private int[] pairs(Face one, Face other) {
    double tolerance = Math.min(one.tolerance(), other.tolerance());
    int size = shape.face().vertexCount();
    IntArrayList pairs = new IntArrayList();
    for (int k = 0; k < size * size && distance(one.centre(), other.centre()) <= tolerance; k++) {
      int vertex = boundary.vertex(one.id(), k / size);
      int twin = boundary.vertex(other.id(), k % size);
      if (distance(zones.point(vertex), zones.point(twin)) <= tolerance) {
        pairs.add(vertex, twin);
      }
    }
    return pairs.size() == 2 * size ? pairs.toArray() : new int[0];
  }

  private static double distance(double[] one, double[] other) {
    return SmallMatrices.norm(SmallMatrices.plus(one, -1, other));
  }
}
