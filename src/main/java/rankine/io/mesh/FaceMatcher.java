package rankine.io.mesh;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import rankine.linalg.SmallMatrices;
import rankine.mesh.Periods;
import rankine.support.DisjointSets;

/** Finds the outer faces that coincide, as they lie or after a translation. */
final class FaceMatcher {
  /** Points coincide within this share of their zones' shortest edge. */
  private static final double NEAR = 1e-4;

  /**
   * An outer face, with the mean of its nodes, which tells curved faces with the same vertices
   * apart.
   */
  private record Face(int id, double[] centre, double along, double tolerance) {}

  /**
   * Two of the {@link Boundary#faces}.
   *
   * @param vertices the points that go round the first
   * @param images the second's point at each of those
   * @param isOpposite whether the two zones would lie on either side of the face, and not overlap
   */
  record Match(int one, int other, int[] vertices, int[] images, boolean isOpposite) {
    /** Puts each vertex into one set with its image. */
    void join(DisjointSets points) {
      IntStream.range(0, images.length).forEach(k -> points.join(vertices[k], images[k]));
    }
  }

  private final NodalZones zones;
  private final Boundary boundary;

  private final int[][] edges;

  /** In the order of {@link Periods#along}. */
  private final List<Face> faces;

  FaceMatcher(Topology topology) {
    zones = topology.zones;
    boundary = topology.boundary;
    edges = zones.shape.edges();
    faces =
        Arrays.stream(boundary.faces())
            .mapToObj(this::face)
            .sorted(Comparator.comparingDouble(Face::along))
            .toList();
  }

  /** The faces that this shift takes onto others. Without a shift, each pair is listed once. */
  List<Match> matches(double[] shift) {
    List<Match> found = new ArrayList<>();
    double[] keys = faces.stream().mapToDouble(Face::along).toArray();
    boolean stays = SmallMatrices.norm(shift) == 0;
    for (int i = 0; i < keys.length; i++) {
      Face one = faces.get(i);
      double wanted = one.along() + Periods.along(shift);
      int first = stays ? i + 1 : Arrays.binarySearch(keys, wanted - one.tolerance());
      for (int j = first < 0 ? -first - 1 : first;
          j < keys.length && keys[j] - wanted <= one.tolerance();
          j++) {
        match(one, faces.get(j), shift).ifPresent(found::add);
      }
    }
    return found;
  }

  private Face face(int id) {
    List<double[]> nodes = boundary.nodes(id);
    double[] centre = new double[zones.dimension];
    for (double[] node : nodes) {
      Arrays.setAll(centre, axis -> centre[axis] + node[axis] / nodes.size());
    }
    IntFunction<double[]> corner =
        vertex -> zones.point(zones.cells.vertex(boundary.zone(id), vertex));
    double shortest =
        Arrays.stream(edges)
            .mapToDouble(edge -> distance(corner.apply(edge[0]), corner.apply(edge[1])))
            .min()
            .orElseThrow();
    return new Face(id, centre, Periods.along(centre), NEAR * shortest);
  }

  private Optional<Match> match(Face one, Face other, double[] shift) {
    double tolerance = Math.min(one.tolerance(), other.tolerance());
    if (distance(SmallMatrices.plus(one.centre(), 1, shift), other.centre()) > tolerance) {
      return Optional.empty();
    }
    int[] vertices = boundary.vertices(one.id()).toArray();
    int[] theirs = boundary.vertices(other.id()).toArray();
    int size = vertices.length;
    IntArrayList twins = new IntArrayList();
    for (int k = 0; k < size * size; k++) {
      double[] moved = SmallMatrices.plus(zones.point(vertices[k / size]), 1, shift);
      if (distance(moved, zones.point(theirs[k % size])) <= tolerance) {
        twins.add(k % size);
      }
    }
    if (twins.size() != size) {
      return Optional.empty();
    }
    boolean isOpposite =
        switch (size) {
          case 1 -> boundary.side(one.id()) != boundary.side(other.id());
          case 2 -> twins.get(0) == 1;
          default -> (twins.get(1) + 1) % size == twins.get(0);
        };
    int[] images = Arrays.stream(twins.toArray()).map(place -> theirs[place]).toArray();
    return Optional.of(new Match(one.id(), other.id(), vertices, images, isOpposite));
  }

  private static double distance(double[] one, double[] other) {
    return SmallMatrices.norm(SmallMatrices.plus(one, -1, other));
  }
}
