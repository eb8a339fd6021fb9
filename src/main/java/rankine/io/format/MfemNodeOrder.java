package rankine.io.format;

import com.carrotsearch.hppc.IntObjectHashMap;
import rankine.mesh.topology.SharedParts;

/**
 * MFEM's numbering of the nodes of a continuous (H1) space: vertices first, then the nodes inside
 * edges, faces and zones.
 *
 * <p>Edges and faces count in the order in which the zones first name them. An edge runs from its
 * lower vertex to its higher, and a face lies as its first zone sees it.
 *
 * @param numbers for each zone in turn, the number of each of its nodes, in {@link CellShape}'s
 *     order
 * @param count the nodes of the space
 */
public record MfemNodeOrder(int[] numbers, int count) {
  /**
   * Numbers the nodes of a mesh.
   *
   * @param vertexCount the vertices that the file declares, used or not
   * @param zoneVertices each zone's vertices, as its line in the file lists them
   */
  public static MfemNodeOrder of(CellShape shape, int order, int vertexCount, int[] zoneVertices) {
    Walk walk = new Walk(shape, order, vertexCount, zoneVertices);
    if (order > 1 && shape.dimension() > 1) {
      walk.numberShared(1, shape.edges());
    }
    if (order > 1 && shape.dimension() > 2) {
      walk.numberShared(2, shape.faces());
    }
    walk.numberInteriors();
    return new MfemNodeOrder(walk.numbers, walk.next);
  }

  /** One pass over the zones for each kind of entity. */
  private static final class Walk {
    private final CellShape shape;
    private final int order;
    private final int[] vertices;
    private final int vertexCount;
    private final int zones;
    private final int nodes;
    private final int[] numbers;
    private int next;

    /** The nodes inside an entity, by the list of its local vertices. */
    private final IntObjectHashMap<int[]> insideByFrame = new IntObjectHashMap<>();

    Walk(CellShape shape, int order, int vertexCount, int[] vertices) {
      this.shape = shape;
      this.order = order;
      this.vertices = vertices;
      this.vertexCount = vertexCount;
      zones = vertices.length / shape.vertexCount();
      nodes = shape.nodeCount(order);
      numbers = new int[Math.multiplyExact(zones, nodes)];
      next = vertexCount;
      int[] vertexNodes = shape.vertexNodes(order);
      for (int k = 0; k < vertices.length; k++) {
        numbers[k / vertexNodes.length * nodes + vertexNodes[k % vertexNodes.length]] = vertices[k];
      }
    }

    private int vertex(int zone, int local) {
      return vertices[zone * shape.vertexCount() + local];
    }

    void numberShared(int dimension, int[][] parts) {
      SharedParts shared = new SharedParts(vertexCount, shape.vertexCount(), vertices, parts);
      // By entity: the first zone that names it, times the parts of a zone, plus the part.
      int[] firsts = new int[shared.count()];
      int each = inside(dimension, parts[0]).length;
      for (int k = 0, seen = 0; k < zones * parts.length; k++) {
        int zone = k / parts.length;
        int entity = shared.number(zone, k % parts.length);
        if (entity == seen) {
          firsts[seen++] = k;
        }
        int first = firsts[entity];
        int[] inside =
            inside(
                dimension,
                frame(
                    zone,
                    parts[k % parts.length],
                    first / parts.length,
                    parts[first % parts.length]));
        for (int i = 0; i < each; i++) {
          numbers[zone * nodes + inside[i]] = next + entity * each + i;
        }
      }
      next += shared.count() * each;
    }

    /** A zone's local vertices on an entity, in the entity's own order. */
    private int[] frame(int zone, int[] part, int firstZone, int[] firstPart) {
      if (part.length == 2) {
        return vertex(zone, part[0]) < vertex(zone, part[1]) ? part : new int[] {part[1], part[0]};
      }
      int[] frame = new int[part.length];
      for (int i = 0; i < frame.length; i++) {
        for (int local : part) {
          frame[i] = vertex(zone, local) == vertex(firstZone, firstPart[i]) ? local : frame[i];
        }
      }
      return frame;
    }

    private int[] inside(int dimension, int[] frame) {
      int key = dimension;
      for (int local : frame) {
        key = 8 * key + local;
      }
      if (!insideByFrame.containsKey(key)) {
        insideByFrame.put(key, shape.nodesInside(order, dimension, frame));
      }
      return insideByFrame.get(key);
    }

    void numberInteriors() {
      int[] inside = shape.nodesInside(order, shape.dimension(), shape.allVertices());
      for (int zone = 0; zone < zones; zone++) {
        for (int node : inside) {
          numbers[zone * nodes + node] = next++;
        }
      }
    }
  }
}
