package rankine.mesh;

import com.carrotsearch.hppc.LongIntHashMap;
import java.util.Arrays;
import java.util.stream.Stream;
import rankine.support.Ints;

/**
 * The vertices, edges and faces of a mesh of tensor-product zones, and the numbering of lattice
 * points on them.
 *
 * <p>A zone has 3^d slots. Digit a of a slot, in base 3, says where its entity lies along axis a: 0
 * at the low end, 1 all along, 2 at the high end. Corners are numbered with bit a for axis a.
 */
final class Entities {
  private final int dimension;
  private final int[] corners;

  /** By zone and slot: the entity's number among those of its dimension. */
  private final int[] numbers;

  private final long[] counts;

  /** By dimension below the zones': an entity's number by its key. */
  private final LongIntHashMap[] byKey;

  Entities(int dimension, int[] corners) {
    this.dimension = dimension;
    this.corners = corners;
    int zones = corners.length >> dimension;
    int slots = Ints.power(3, dimension);
    numbers = new int[Math.multiplyExact(zones, slots)];
    byKey = Stream.generate(LongIntHashMap::new).limit(dimension).toArray(LongIntHashMap[]::new);
    for (int slot = 0; slot < slots; slot++) {
      int along = axesWith(slot, 1);
      int high = axesWith(slot, 2);
      int entityDimension = Integer.bitCount(along);
      for (int zone = 0; zone < zones; zone++) {
        int number = zone;
        if (entityDimension < dimension) {
          int origin = origin(zone, along, high);
          long key = key(vertex(zone, origin), vertex(zone, origin ^ along));
          LongIntHashMap known = byKey[entityDimension];
          known.putIfAbsent(key, known.size());
          number = known.get(key);
        }
        numbers[zone * slots + slot] = number;
      }
    }
    counts = new long[dimension + 1];
    Arrays.setAll(counts, d -> d < dimension ? byKey[d].size() : zones);
  }

  /** The axes, as bits, on which a slot has that digit. */
  private int axesWith(int slot, int digit) {
    int axes = 0;
    for (int axis = 0, rest = slot; axis < dimension; axis++, rest /= 3) {
      axes |= rest % 3 == digit ? 1 << axis : 0;
    }
    return axes;
  }

  /** An entity is known by its lowest vertex and the vertex opposite. */
  private static long key(int lowest, int opposite) {
    return ((long) lowest << 32) | opposite;
  }

  private int vertex(int zone, int corner) {
    return corners[(zone << dimension) + corner];
  }

  /** The corner at which an entity has its lowest vertex. */
  private int origin(int zone, int along, int high) {
    int best = high;
    for (int bits = along; bits != 0; bits = (bits - 1) & along) {
      best = vertex(zone, high | bits) < vertex(zone, best) ? high | bits : best;
    }
    return best;
  }

  long count(int entityDimension) {
    return counts[entityDimension];
  }

  /** The number of a zone's face. */
  int face(int zone, int face) {
    int slots = Ints.power(3, dimension);
    return numbers[zone * slots + slots / 2 + (face % 2 * 2 - 1) * Ints.power(3, face / 2)];
  }

  /** The number of the face with these vertices, in the order of corners; -1 if there is none. */
  int findFace(int[] vertices) {
    int origin = 0;
    for (int corner = 1; corner < vertices.length; corner++) {
      origin = vertices[corner] < vertices[origin] ? corner : origin;
    }
    return byKey[dimension - 1].getOrDefault(
        key(vertices[origin], vertices[vertices.length - 1 - origin]), -1);
  }

  /**
   * Points on vertices come first, then those inside edges, faces and zones. Within a shared entity
   * they count from its lowest vertex, first towards the lower of that vertex's neighbours.
   */
  long latticeNumber(int zone, long intervals, long[] point) {
    int along = 0;
    int high = 0;
    int slot = 0;
    int slots = 1;
    for (int axis = 0; axis < dimension; axis++, slots *= 3) {
      int digit = point[axis] == 0 ? 0 : point[axis] == intervals ? 2 : 1;
      along |= (digit & 1) << axis;
      high |= (digit >> 1) << axis;
      slot += digit * slots;
    }
    int entityDimension = Integer.bitCount(along);
    long first = 0;
    long perEntity = 1;
    for (int lower = 0; lower < entityDimension; lower++, perEntity *= intervals - 1) {
      first += counts[lower] * perEntity;
    }
    int origin = entityDimension == dimension ? 0 : origin(zone, along, high);
    int lowAxis = Integer.lowestOneBit(along);
    boolean swapped =
        entityDimension == 2
            && vertex(zone, origin ^ lowAxis) > vertex(zone, origin ^ along ^ lowAxis);
    long within = 0;
    for (int k = 0; k < dimension; k++) {
      int axis = swapped ? k : dimension - 1 - k;
      if (((along >> axis) & 1) != 0) {
        within =
            within * (intervals - 1)
                + (((origin >> axis) & 1) == 0 ? point[axis] : intervals - point[axis])
                - 1;
      }
    }
    return first + numbers[zone * slots + slot] * perEntity + within;
  }
}
