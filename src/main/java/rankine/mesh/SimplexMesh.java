package rankine.mesh;

import com.carrotsearch.hppc.LongIntHashMap;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rankine.support.BadInputException;

/** Triangles or tetrahedra given by their vertices, in any orientation; see {@link Simplex}. */
public final class SimplexMesh implements BaseMesh {
  /** A curved zone's bounds come from a lattice of this degree. */
  private static final int SAMPLES = 4;

  private final int dimension;
  private final double[] vertices;
  private final int[] corners;
  private final @Nullable ZoneGeometry curved;
  private final BitSet mirrored = new BitSet();

  /**
   * By dimension below the zones': an entity's number, by that of its lower vertices and its
   * highest vertex.
   */
  private final LongIntHashMap[] entities;

  /** By zone and set of corners, as bits: the entity's number among those of its dimension. */
  private final int[] numbers;

  private final int[] faceAttributes;
  private final Bounds bounds;

  /**
   * Turns mirrored zones right, and refuses flat ones.
   *
   * @param vertices the coordinates of each vertex in turn
   * @param corners each zone's d + 1 vertices
   * @param curved the zones' shapes, in the order of corners as given; null for straight sides
   */
  public SimplexMesh(
      int dimension, double[] vertices, int[] corners, @Nullable ZoneGeometry curved) {
    this.dimension = dimension;
    this.vertices = vertices;
    this.corners = corners.clone();
    this.curved = curved;
    int zones = corners.length / (dimension + 1);
    int sets = 2 << dimension;
    entities = Stream.generate(LongIntHashMap::new).limit(dimension).toArray(LongIntHashMap[]::new);
    numbers = new int[Math.multiplyExact(zones, sets)];
    for (int zone = 0; zone < zones; zone++) {
      orient(zone);
      for (int set = 1; set < sets - 1; set++) {
        numbers[zone * sets + set] = entity(verticesOf(zone, set), true);
      }
      numbers[zone * sets + sets - 1] = zone;
    }
    faceAttributes = new int[entities[dimension - 1].size()];
    bounds = measure(zones);
  }

  private int vertex(int zone, int corner) {
    return corners[zone * (dimension + 1) + corner];
  }

  private double edge(int zone, int edge, int axis) {
    return vertices[vertex(zone, edge + 1) * dimension + axis]
        - vertices[vertex(zone, 0) * dimension + axis];
  }

  private void orient(int zone) {
    double volume = Simplex.determinant(dimension, (edge, axis) -> edge(zone, edge, axis));
    if (!(Math.abs(volume) > 0)) {
      throw new BadInputException(
          "zone "
              + zone
              + " (counting from 0) is flat. Check the numbers and the coordinates of its vertices.");
    }
    if (volume < 0) {
      mirrored.set(zone);
      int last = zone * (dimension + 1) + dimension;
      int other = corners[last];
      corners[last] = corners[last - 1];
      corners[last - 1] = other;
    }
  }

  private int[] verticesOf(int zone, int set) {
    int[] chosen = new int[Integer.bitCount(set)];
    for (int k = 0, rest = set; rest != 0; k++, rest &= rest - 1) {
      chosen[k] = vertex(zone, Integer.numberOfTrailingZeros(rest));
    }
    return chosen;
  }

  /** The number of the entity with these vertices, which it sorts; -1 if there is none. */
  private int entity(int[] members, boolean create) {
    Arrays.sort(members);
    int number = 0;
    for (int k = 0; k < members.length && number >= 0; k++) {
      long key = ((long) number << 32) | Integer.toUnsignedLong(members[k]);
      if (create) {
        entities[k].putIfAbsent(key, entities[k].size());
      }
      number = entities[k].getOrDefault(key, -1);
    }
    return number;
  }

  private Bounds measure(int zones) {
    Bounds box = new Bounds(new double[dimension], new double[dimension]);
    Arrays.fill(box.low(), Double.POSITIVE_INFINITY);
    Arrays.fill(box.high(), Double.NEGATIVE_INFINITY);
    int degree = curved == null ? 1 : SAMPLES;
    double[] reference = new double[dimension];
    double[] image = new double[dimension];
    for (int[] index : Simplex.indices(dimension, degree)) {
      Arrays.setAll(reference, axis -> (double) index[axis + 1] / degree);
      for (int zone = 0; zone < zones; zone++) {
        position(zone, reference, image);
        for (int axis = 0; axis < dimension; axis++) {
          box.low()[axis] = Math.min(box.low()[axis], image[axis]);
          box.high()[axis] = Math.max(box.high()[axis], image[axis]);
        }
      }
    }
    return box;
  }

  /** How many zones were given as mirror images. */
  public int mirroredZones() {
    return mirrored.cardinality();
  }

  /** Tags the face with these vertices, in any order; false if no zone has that face. */
  public boolean tagFace(int[] faceVertices, int attribute) {
    int face = faceVertices.length == dimension ? entity(faceVertices.clone(), false) : -1;
    if (face >= 0) {
      faceAttributes[face] = attribute;
    }
    return face >= 0;
  }

  @Override
  public boolean isSimplicial() {
    return true;
  }

  @Override
  public int dimension() {
    return dimension;
  }

  @Override
  public long zoneCount() {
    return corners.length / (dimension + 1);
  }

  @Override
  public long entityCount(int entityDimension) {
    return entityDimension == dimension ? zoneCount() : entities[entityDimension].size();
  }

  @Override
  public Bounds bounds() {
    return bounds;
  }

  @Override
  public void position(long zone, double[] reference, double[] image) {
    int number = (int) zone;
    if (curved != null) {
      double[] asGiven = reference.clone();
      if (mirrored.get(number)) {
        asGiven[dimension - 2] = reference[dimension - 1];
        asGiven[dimension - 1] = reference[dimension - 2];
      }
      curved.position(number, asGiven, image);
      return;
    }
    for (int axis = 0; axis < dimension; axis++) {
      image[axis] = vertices[vertex(number, 0) * dimension + axis];
      for (int edge = 0; edge < dimension; edge++) {
        image[axis] = Math.fma(reference[edge], edge(number, edge, axis), image[axis]);
      }
    }
  }

  /**
   * Points on vertices come first, then those inside edges, faces and zones. Within an entity they
   * count by the combinatorial number system, over its vertices in ascending order.
   */
  @Override
  public Lattice lattice(long zone, long intervals) {
    int[] ascending =
        IntStream.rangeClosed(0, dimension)
            .boxed()
            .sorted(Comparator.comparingInt(corner -> vertex((int) zone, corner)))
            .mapToInt(Integer::intValue)
            .toArray();
    return point -> {
      long atOrigin = intervals;
      for (long coordinate : point) {
        atOrigin -= coordinate;
      }
      int set = 0;
      long passed = 0;
      long within = 0;
      long first = 0;
      for (int corner : ascending) {
        long weight = corner == 0 ? atOrigin : point[corner - 1];
        if (weight > 0) {
          int lower = Integer.bitCount(set);
          set |= 1 << corner;
          passed += weight;
          if (passed < intervals) {
            within += choose(passed - 1, lower + 1);
            first += entityCount(lower) * choose(intervals - 1, lower);
          }
        }
      }
      return first
          + numbers[((int) zone << (dimension + 1)) + set]
              * choose(intervals - 1, Integer.bitCount(set) - 1)
          + within;
    };
  }

  private static long choose(long n, int k) {
    long result = 1;
    for (int i = 1; i <= k; i++) {
      result = result * (n + 1 - i) / i;
    }
    return result;
  }

  @Override
  public BigInteger latticeSize(BigInteger intervals) {
    BigInteger size = BigInteger.ZERO;
    BigInteger inside = BigInteger.ONE;
    for (int entity = 0; entity <= dimension; entity++) {
      size = size.add(inside.multiply(BigInteger.valueOf(entityCount(entity))));
      BigInteger next = BigInteger.valueOf(entity + 1L);
      inside = inside.multiply(intervals.subtract(next)).divide(next);
    }
    return size;
  }

  @Override
  public int boundaryAttribute(long zone, int face) {
    int all = (2 << dimension) - 1;
    return faceAttributes[numbers[((int) zone << (dimension + 1)) + (all ^ (1 << face))]];
  }
}
