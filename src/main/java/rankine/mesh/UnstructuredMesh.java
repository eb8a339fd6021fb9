package rankine.mesh;

import java.util.Arrays;
import rankine.support.BadInputException;

/** Straight-sided zones given by their vertices, in any orientation. */
public final class UnstructuredMesh implements BaseMesh {
  private final int dimension;
  private final double[] vertices;
  private final int[] corners;
  private final Entities entities;
  private final int[] faceAttributes;
  private final Bounds bounds;
  private int mirroredZones;

  /**
   * Turns mirrored zones right, and refuses tangled ones.
   *
   * @param vertices the coordinates of each vertex in turn
   * @param corners each zone's vertices; corner c is at the high end of axis a if bit a is set
   */
  public UnstructuredMesh(int dimension, double[] vertices, int[] corners) {
    this.dimension = dimension;
    this.vertices = vertices;
    this.corners = corners.clone();
    for (int zone = 0; zone < corners.length >> dimension; zone++) {
      orient(zone);
    }
    entities = new Entities(dimension, this.corners);
    faceAttributes = new int[(int) entities.count(dimension - 1)];
    bounds = new Bounds(new double[dimension], new double[dimension]);
    for (int axis = 0; axis < dimension; axis++) {
      int a = axis;
      var range =
          Arrays.stream(corners)
              .mapToDouble(vertex -> vertices[vertex * dimension + a])
              .summaryStatistics();
      bounds.low()[axis] = range.getMin();
      bounds.high()[axis] = range.getMax();
    }
  }

  private void orient(int zone) {
    int first = zone << dimension;
    int positive = 0;
    int negative = 0;
    for (int corner = 0; corner < 1 << dimension; corner++) {
      double[][] edges = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
      for (int axis = 0; axis < dimension; axis++) {
        int head = corners[first + (corner | (1 << axis))] * dimension;
        int tail = corners[first + (corner & ~(1 << axis))] * dimension;
        for (int c = 0; c < dimension; c++) {
          edges[axis][c] = vertices[head + c] - vertices[tail + c];
        }
      }
      double volume = 0;
      for (int c = 0; c < 3; c++) {
        volume +=
            edges[0][c]
                * (edges[1][(c + 1) % 3] * edges[2][(c + 2) % 3]
                    - edges[1][(c + 2) % 3] * edges[2][(c + 1) % 3]);
      }
      positive += volume > 0 ? 1 : 0;
      negative += volume < 0 ? 1 : 0;
    }
    if ((positive > 0) == (negative > 0)) {
      throw new BadInputException(
          "zone "
              + zone
              + " (counting from 0) is tangled or flat. Check the order and the coordinates of its vertices.");
    }
    if (negative > 0) {
      mirroredZones++;
      for (int at = first; at < first + (1 << dimension); at += 2) {
        int other = corners[at + 1];
        corners[at + 1] = corners[at];
        corners[at] = other;
      }
    }
  }

  /** How many zones were given as mirror images. */
  public int mirroredZones() {
    return mirroredZones;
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
