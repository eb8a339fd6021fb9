package rankine.io.format;

import com.carrotsearch.hppc.IntObjectHashMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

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
  /** Numbers the nodes of a mesh whose zones all have one shape. */
  public static MfemNodeOrder of(CellShape shape, int order, int vertexCount, int[] zoneVertices) {
    int zones = zoneVertices.length / shape.vertexCount();
    return of(Collections.nCopies(zones, shape), order, vertexCount, zoneVertices);
  }

  /**
   * Numbers the nodes of a mesh.
   *
   * @param vertexCount the vertices that the file declares, used or not
   * @param zoneVertices each zone's vertices, as its line in the file lists them
   */
  public static MfemNodeOrder of(
      List<CellShape> shapes, int order, int vertexCount, int[] zoneVertices) {
    Walk walk = new Walk(shapes, order, vertexCount, zoneVertices);
    for (int dimension = 1;
        order > 1 && !shapes.isEmpty() && dimension <= shapes.getFirst().dimension();
        dimension++) {
      walk.number(dimension);
    }
    return new MfemNodeOrder(walk.numbers, walk.next);
  }

  /** One pass over the zones for each dimension of entity. */
  private static final class Walk {
    private final List<CellShape> shapes;
    private final int order;
    private final int[] vertices;
    private final int vertexCount;

    /** By zone: where its vertices and its nodes begin. */
    private final int[] firstVertex;

    private final int[] firstNode;
    private final int[] numbers;
    private int next;

    /** The nodes inside an entity, by the zone's shape and the list of its local vertices. */
    private final IntObjectHashMap<int[]> insideByFrame = new IntObjectHashMap<>();

    Walk(List<CellShape> shapes, int order, int vertexCount, int[] vertices) {
      this.shapes = shapes;
      this.order = order;
      this.vertices = vertices;
      this.vertexCount = vertexCount;
      firstVertex = new int[shapes.size() + 1];
      firstNode = new int[shapes.size() + 1];
      for (int zone = 0; zone < shapes.size(); zone++) {
        firstVertex[zone + 1] = firstVertex[zone] + shapes.get(zone).vertexCount();
        firstNode[zone + 1] = Math.addExact(firstNode[zone], shapes.get(zone).nodeCount(order));
      }
      numbers = new int[firstNode[shapes.size()]];
      next = vertexCount;
      Map<CellShape, int[]> vertexNodes = new EnumMap<>(CellShape.class);
      for (int zone = 0; zone < shapes.size(); zone++) {
        int[] nodes =
            vertexNodes.computeIfAbsent(shapes.get(zone), shape -> shape.vertexNodes(order));
        for (int k = 0; k < nodes.length; k++) {
          numbers[firstNode[zone] + nodes[k]] = vertex(zone, k);
        }
      }
    }

    private int vertex(int zone, int local) {
      return vertices[firstVertex[zone] + local];
    }

    /** Where an entity is first named, and the number of its first node. */
    private record Entity(int zone, int[] part, int start) {}

    void number(int dimension) {
      boolean interior = dimension == shapes.getFirst().dimension();
      MixedParts shared =
          interior ? null : new MixedParts(vertexCount, shapes, vertices, dimension);
      Map<CellShape, int[][]> parts = new EnumMap<>(CellShape.class);
      List<Entity> entities = new ArrayList<>();
      for (int zone = 0, mention = 0; zone < shapes.size(); zone++) {
        CellShape shape = shapes.get(zone);
        for (int[] part : parts.computeIfAbsent(shape, _ -> shape.parts(dimension))) {
          int number = shared == null ? zone : shared.number(mention++);
          if (number == entities.size()) {
            entities.add(new Entity(zone, part, next));
            next += inside(shape, dimension, part).length;
          }
          Entity entity = entities.get(number);
          int[] inside = inside(shape, dimension, interior ? part : frame(zone, part, entity));
          for (int i = 0; i < inside.length; i++) {
            numbers[firstNode[zone] + inside[i]] = entity.start() + i;
          }
        }
      }
    }

    /** A zone's local vertices on an entity, in the entity's own order. */
    private int[] frame(int zone, int[] part, Entity entity) {
      if (part.length == 2) {
        return vertex(zone, part[0]) < vertex(zone, part[1]) ? part : new int[] {part[1], part[0]};
      }
      int[] frame = new int[part.length];
      for (int i = 0; i < frame.length; i++) {
        for (int local : part) {
          frame[i] =
              vertex(zone, local) == vertex(entity.zone(), entity.part()[i]) ? local : frame[i];
        }
      }
      return frame;
    }

    private int[] inside(CellShape shape, int dimension, int[] frame) {
      int key = 8 + shape.mfemGeometry();
      for (int k = 0; k < Math.min(frame.length, 5); k++) {
        key = 8 * key + frame[k];
      }
      if (!insideByFrame.containsKey(key)) {
        insideByFrame.put(key, shape.nodesInside(order, dimension, frame));
      }
      return insideByFrame.get(key);
    }
  }
}
