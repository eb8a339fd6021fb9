package rankine.io.format;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import rankine.mesh.topology.SharedParts;

/**
 * Numbers the edges or the faces of cells of any shapes, in the order in which they are first
 * named.
 */
public final class MixedParts {
  private final int size;
  private final SharedParts shared;

  /**
   * Numbers the parts of a dimension, 1 or 2.
   *
   * @param vertices those of each cell in turn, all below {@code vertexCount}
   */
  public MixedParts(int vertexCount, List<CellShape> shapes, int[] vertices, int dimension) {
    size = 2 * dimension;
    Map<CellShape, int[][]> parts = new EnumMap<>(CellShape.class);
    IntArrayList mentions = new IntArrayList();
    int first = 0;
    for (CellShape shape : shapes) {
      for (int[] part : parts.computeIfAbsent(shape, _ -> shape.parts(dimension))) {
        int[] own = new int[part.length];
        for (int k = 0; k < own.length; k++) {
          own[k] = vertices[first + part[k]];
        }
        mentions.add(padded(own));
      }
      first += shape.vertexCount();
    }
    shared =
        new SharedParts(
            vertexCount,
            size,
            mentions.toArray(),
            new int[][] {IntStream.range(0, size).toArray()});
  }

  /** A triangle stands among quadrilaterals as one that has its highest vertex twice. */
  private int[] padded(int[] vertices) {
    if (vertices.length == size) {
      return vertices;
    }
    int[] sorted = Arrays.copyOf(vertices, size);
    Arrays.sort(sorted, 0, vertices.length);
    sorted[size - 1] = sorted[size - 2];
    return sorted;
  }

  public int count() {
    return shared.count();
  }

  /** The number of a part, by its place among the parts of each cell in turn. */
  public int number(int mention) {
    return shared.number(mention, 0);
  }

  /** The number of the part with these vertices, which go round it; -1 if there is none. */
  public int find(int... vertices) {
    return shared.find(padded(vertices));
  }
}
