package rankine.io.mesh;

import java.util.stream.IntStream;

/** Disjoint sets of points, by union-find. */
final class PointSets {
  private final int[] parents;

  PointSets(int points) {
    parents = IntStream.range(0, points).toArray();
  }

  /** Joins two sets, which keep the first one's root. */
  void join(int one, int other) {
    parents[root(other)] = root(one);
  }

  /** The point that stands for a set. Halves the path on the way. */
  int root(int point) {
    int at = point;
    while (parents[at] != at) {
      parents[at] = parents[parents[at]];
      at = parents[at];
    }
    return at;
  }
}
