package rankine.mesh.topology;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rankine.linalg.SmallMatrices;
import rankine.mesh.BaseMesh;
import rankine.mesh.Bounds;
import rankine.mesh.Periods;
import rankine.mesh.ZoneGeometry;
import rankine.support.DisjointSets;

/** A mesh given by its vertices, straight-sided or curved, with its edges and faces numbered. */
public abstract sealed class StoredMesh implements BaseMesh permits SimplexMesh, TensorMesh {
  /** The bounds of a curved mesh come from a lattice with these coordinates on its outer faces. */
  private static final double[] SAMPLES = {0, 0.25, 0.5, 0.75, 1};

  private final int dimension;
  private final double[] vertices;
  private final int[] corners;
  private final int cornersEach;
  private final @Nullable ZoneGeometry curved;

  /** The edges, and in 3D the faces. */
  private final List<SharedParts> parts;

  /** By set of corners, as bits: which of a zone's edges or faces it is. */
  private final int[] partOfSet;

  /** By face: its set of corners. */
  private final int[] faceSets;

  private final int[] faceAttributes;
  private @Nullable Bounds bounds;
  private Periods periods = Periods.NONE;

  /**
   * By dimension, below the zones': each entity's number when its images count as one, and the
   * count of those.
   */
  private int[][] joinedNumbers = {};

  private int[] joinedCounts = {};

  /**
   * Two faces on a seam, by their vertices. These go round each, and an image has the same place in
   * both.
   */
  public record FacePair(int[] one, int[] other) {}

  /**
   * Takes zones that are right-handed and not tangled, as the mesh readers leave them.
   *
   * @param vertices the coordinates of each vertex in turn; every vertex belongs to a zone
   * @param corners the vertices of each zone in turn, in the order of {@link
   *     RefinedMesh#referenceCorners}
   * @param curved the zones' shapes; null for straight sides
   */
  public static StoredMesh of(
      int dimension,
      boolean simplicial,
      double[] vertices,
      int[] corners,
      @Nullable ZoneGeometry curved) {
    return simplicial
        ? new SimplexMesh(dimension, vertices, corners, curved)
        : new TensorMesh(dimension, vertices, corners, curved);
  }

  /** {@code local} lists the corners of a zone's vertices, edges and so on, up to its faces. */
  StoredMesh(double[] vertices, int[] corners, @Nullable ZoneGeometry curved, int[][][] local) {
    this.vertices = vertices;
    this.corners = corners;
    this.curved = curved;
    dimension = local.length;
    cornersEach = local[0].length;
    partOfSet = new int[1 << cornersEach];
    int vertexCount = vertices.length / dimension;
    List<int[][]> shared = List.of(local).subList(1, dimension);
    parts =
        shared.parallelStream()
            .map(lists -> new SharedParts(vertexCount, local[0].length, corners, lists))
            .toList();
    for (int[][] lists : shared) {
      for (int part = 0; part < lists.length; part++) {
        partOfSet[set(lists[part])] = part;
      }
    }
    faceSets = Arrays.stream(local[dimension - 1]).mapToInt(StoredMesh::set).toArray();
    faceAttributes = new int[parts.isEmpty() ? vertexCount : parts.getLast().count()];
  }

  private static int set(int[] corners) {
    return Arrays.stream(corners).map(corner -> 1 << corner).sum();
  }

  final int vertex(int zone, int corner) {
    return corners[zone * cornersEach + corner];
  }

  final double coordinate(int zone, int corner, int axis) {
    return vertices[vertex(zone, corner) * dimension + axis];
  }

  /**
   * Makes the mesh periodic. The vertices must be numbered so that those of a face, and their
   * images, are in the same order.
   */
  public final void join(Periods given, List<FacePair> pairs) {
    periods = given;
    joinedNumbers = new int[dimension][];
    for (int part = 0; part < dimension; part++) {
      DisjointSets sets = new DisjointSets(Math.toIntExact(entityCount(part)));
      for (FacePair pair : pairs) {
        for (int k = 0; k < pair.one.length; k++) {
          sets.join(entityOfFace(pair.one, part, k), entityOfFace(pair.other, part, k));
        }
      }
      joinedNumbers[part] = sets.numbers();
    }
    joinedCounts =
        Arrays.stream(joinedNumbers)
            .mapToInt(numbers -> Arrays.stream(numbers).max().orElseThrow() + 1)
            .toArray();
  }

  /** A face's vertex k, the edge that begins there, or the whole. */
  private int entityOfFace(int[] face, int entityDimension, int k) {
    return switch (entityDimension) {
      case 0 -> face[k];
      case 1 -> parts.getFirst().find(new int[] {face[k], face[(k + 1) % face.length]});
      default -> findFace(face);
    };
  }

  @Override
  public final Periods periods() {
    return periods;
  }

  @Override
  public final long joinedCount(int entityDimension) {
    return entityDimension < joinedCounts.length
        ? joinedCounts[entityDimension]
        : entityCount(entityDimension);
  }

  final long count(int entityDimension, boolean joined) {
    return joined ? joinedCount(entityDimension) : entityCount(entityDimension);
  }

  final int entity(int zone, int entityDimension, int set, boolean joined) {
    int number = entity(zone, entityDimension, set);
    return joined && entityDimension < joinedNumbers.length
        ? joinedNumbers[entityDimension][number]
        : number;
  }

  /** The number, among those of its dimension, of the entity with this set of a zone's corners. */
  private int entity(int zone, int entityDimension, int set) {
    if (entityDimension == 0) {
      return vertex(zone, Integer.numberOfTrailingZeros(set));
    }
    return entityDimension == dimension
        ? zone
        : parts.get(entityDimension - 1).number(zone, partOfSet[set]);
  }

  /** A number for a zone's face, which the zone across it shares. */
  public final int face(int zone, int face) {
    return entity(zone, dimension - 1, faceSets[face]);
  }

  /** The number of the face with these vertices, which go round it; -1 if no zone has it. */
  public final int findFace(int[] faceVertices) {
    if (Arrays.stream(faceVertices).anyMatch(vertex -> vertex < 0)) {
      return -1;
    }
    return parts.isEmpty() ? faceVertices[0] : parts.getLast().find(faceVertices);
  }

  /** Sets the boundary attribute of the face with that number. */
  public final void tagFace(int face, int attribute) {
    faceAttributes[face] = attribute;
  }

  @Override
  public final int boundaryAttribute(long zone, int face) {
    return faceAttributes[face((int) zone, face)];
  }

  @Override
  public final int dimension() {
    return dimension;
  }

  @Override
  public final long zoneCount() {
    return corners.length / cornersEach;
  }

  @Override
  public final long entityCount(int entityDimension) {
    if (entityDimension == 0) {
      return vertices.length / dimension;
    }
    return entityDimension == dimension ? zoneCount() : parts.get(entityDimension - 1).count();
  }

  @Override
  public final void position(long zone, double[] reference, double[] image) {
    if (curved != null) {
      curved.position((int) zone, reference, image);
      return;
    }
    for (int axis = 0; axis < dimension; axis++) {
      image[axis] = straightPosition((int) zone, reference, axis);
    }
  }

  /** One coordinate of a reference point's image in a zone with straight sides. */
  abstract double straightPosition(int zone, double[] reference, int axis);

  /** Whether a reference point lies on a face. */
  abstract boolean isOnFace(double[] reference, int face);

  @Override
  public final synchronized Bounds bounds() {
    if (bounds == null) {
      bounds = Bounds.empty(dimension);
      for (int first = 0; first < vertices.length; first += dimension) {
        bounds.include(vertices, first);
      }
      if (curved != null) {
        includeOuterFaces(bounds);
      }
    }
    return bounds;
  }

  private void includeOuterFaces(Bounds box) {
    int faces = faceSets.length;
    int total = Math.toIntExact(zoneCount() * faces);
    BitSet outer = new BitSet();
    for (int k = 0; k < total; k++) {
      outer.flip(face(k / faces, k % faces));
    }
    List<List<double[]>> samples = IntStream.range(0, faces).mapToObj(this::samplesOn).toList();
    double[] image = new double[dimension];
    for (int k = 0; k < total; k++) {
      if (outer.get(face(k / faces, k % faces))) {
        for (double[] reference : samples.get(k % faces)) {
          position(k / faces, reference, image);
          box.include(image, 0);
        }
      }
    }
  }

  private List<double[]> samplesOn(int face) {
    return Arrays.stream(SmallMatrices.grid(SAMPLES, dimension))
        .filter(reference -> isOnFace(reference, face))
        .toList();
  }
}
