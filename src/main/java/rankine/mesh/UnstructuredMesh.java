package rankine.mesh;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import rankine.support.Ints;

/** Segments, quadrilaterals or hexahedra given by their vertices, straight-sided or curved. */
public final class UnstructuredMesh implements BaseMesh {
  /**
   * The bounds of a curved mesh come from a lattice of this many intervals on its boundary faces.
   */
  private static final int SAMPLES = 4;

  private final int dimension;
  private final double[] vertices;
  private final int[] corners;
  private final @Nullable ZoneGeometry curved;
  private final Entities entities;
  private final int[] faceAttributes;
  private final Bounds bounds;

  /**
   * Takes zones that are right-handed and not tangled, as the mesh readers leave them.
   *
   * @param vertices the coordinates of each vertex in turn
   * @param corners each zone's vertices; corner c is at the high end of axis a if bit a is set
   * @param curved the zones' shapes; null for straight sides
   */
  public UnstructuredMesh(
      int dimension, double[] vertices, int[] corners, @Nullable ZoneGeometry curved) {
    this.dimension = dimension;
    this.vertices = vertices;
    this.corners = corners;
    this.curved = curved;
    entities = new Entities(dimension, corners);
    faceAttributes = new int[(int) entities.count(dimension - 1)];
    bounds = new Bounds(new double[dimension], new double[dimension]);
    Arrays.fill(bounds.low(), Double.POSITIVE_INFINITY);
    Arrays.fill(bounds.high(), Double.NEGATIVE_INFINITY);
    for (int vertex : corners) {
      include(vertices, vertex * dimension);
    }
    if (curved != null) {
      includeBoundary();
    }
  }

  private void include(double[] coordinates, int first) {
    for (int axis = 0; axis < dimension; axis++) {
      bounds.low()[axis] = Math.min(bounds.low()[axis], coordinates[first + axis]);
      bounds.high()[axis] = Math.max(bounds.high()[axis], coordinates[first + axis]);
    }
  }

  private void includeBoundary() {
    int faces = 2 * dimension;
    int total = Math.toIntExact(zoneCount() * faces);
    BitSet outer = new BitSet();
    for (int k = 0; k < total; k++) {
      outer.flip(entities.face(k / faces, k % faces));
    }
    double[] reference = new double[dimension];
    double[] image = new double[dimension];
    int points = Ints.power(SAMPLES + 1, dimension - 1);
    for (int k = 0; k < total; k++) {
      int face = k % faces;
      for (int point = 0; point < points && outer.get(entities.face(k / faces, face)); point++) {
        reference[face / 2] = face % 2;
        for (int step = 1, rest = point; step < dimension; step++, rest /= SAMPLES + 1) {
          reference[(face / 2 + step) % dimension] = (double) (rest % (SAMPLES + 1)) / SAMPLES;
        }
        position(k / faces, reference, image);
        include(image, 0);
      }
    }
  }

  /** Tags the face with these vertices, in the order of corners; false if no zone has that face. */
  public boolean tagFace(int[] faceVertices, int attribute) {
    int face = entities.findFace(faceVertices);
    if (face >= 0) {
      faceAttributes[face] = attribute;
    }
    return face >= 0;
  }

  @Override
  public int dimension() {
    return dimension;
  }

  @Override
  public long zoneCount() {
    return entities.count(dimension);
  }

  @Override
  public long entityCount(int entityDimension) {
    return entities.count(entityDimension);
  }

  @Override
  public Bounds bounds() {
    return bounds;
  }

  @Override
  public void position(long zone, double[] reference, double[] image) {
    if (curved != null) {
      curved.position((int) zone, reference, image);
      return;
    }
    for (int c = 0; c < dimension; c++) {
      image[c] = blend((int) zone << dimension, dimension - 1, reference, c);
    }
  }

  /** Interpolates axis by axis, which keeps a coordinate exact where the corners agree on it. */
  private double blend(int firstCorner, int axis, double[] reference, int component) {
    if (axis < 0) {
      return vertices[corners[firstCorner] * dimension + component];
    }
    double low = blend(firstCorner, axis - 1, reference, component);
    double high = blend(firstCorner + (1 << axis), axis - 1, reference, component);
    return reference[axis] == 1 ? high : Math.fma(reference[axis], high - low, low);
  }

  @Override
  public Lattice lattice(long zone, long intervals) {
    return point -> entities.latticeNumber((int) zone, intervals, point);
  }

  @Override
  public int boundaryAttribute(long zone, int face) {
    return faceAttributes[entities.face((int) zone, face)];
  }
}
