package rankine.io.cell;

import com.carrotsearch.hppc.LongIntHashMap;
import java.util.Arrays;

/** Finds the edges or faces that zones have in common. */
public final class SharedParts {
  private SharedParts() {}

  /**
   * For each part of each zone in turn, the index in that sequence of the first part with the same
   * vertices. Parts are bucketed by their lowest vertex, which keeps the search in cache.
   *
   * @param parts the local vertices of a zone's parts; those of a quadrilateral go round it
   */
  public static int[] firsts(int zoneSize, int[] vertices, int[][] parts) {
    int total = Math.multiplyExact(vertices.length / zoneSize, parts.length);
    int[] starts = new int[Arrays.stream(vertices).max().orElse(0) + 2];
    int[] lowest = new int[total];
    for (int k = 0; k < total; k++) {
      int base = k / parts.length * zoneSize;
      int[] part = parts[k % parts.length];
      lowest[k] = vertices[base + part[lowestAt(vertices, base, part)]];
      starts[lowest[k]]++;
    }
    for (int vertex = 1; vertex < starts.length; vertex++) {
      starts[vertex] += starts[vertex - 1];
    }
    int[] sorted = new int[total];
    for (int k = total - 1; k >= 0; k--) {
      sorted[--starts[lowest[k]]] = k;
    }
    int[] firsts = lowest;
    LongIntHashMap seen = new LongIntHashMap();
    for (int vertex = 0; vertex + 1 < starts.length; vertex++) {
      seen = seen.size() > 64 ? new LongIntHashMap() : seen;
      seen.clear();
      for (int i = starts[vertex]; i < starts[vertex + 1]; i++) {
        int k = sorted[i];
        long key = neighbours(vertices, k / parts.length * zoneSize, parts[k % parts.length]);
        int first = seen.putIfAbsent(key, k) ? k : seen.get(key);
        // Three vertices give the key; a quadrilateral's fourth must agree too.
        firsts[k] =
            sum(vertices, zoneSize, parts, first) == sum(vertices, zoneSize, parts, k) ? first : k;
      }
    }
    return firsts;
  }

  private static long sum(int[] vertices, int zoneSize, int[][] parts, int k) {
    long sum = 0;
    for (int local : parts[k % parts.length]) {
      sum += vertices[k / parts.length * zoneSize + local];
    }
    return sum;
  }

  /** Where in a part its lowest vertex is. */
  public static int lowestAt(int[] vertices, int base, int[] part) {
    int at = 0;
    for (int i = 1; i < part.length; i++) {
      at = vertices[base + part[i]] < vertices[base + part[at]] ? i : at;
    }
    return at;
  }

  /** The two neighbours of the lowest vertex, which with it identify a part. */
  private static long neighbours(int[] vertices, int base, int[] part) {
    int at = lowestAt(vertices, base, part);
    int after = vertices[base + part[(at + 1) % part.length]];
    int before = vertices[base + part[(at + part.length - 1) % part.length]];
    return ((long) Math.min(after, before) << 32) | Math.max(after, before);
  }
}
