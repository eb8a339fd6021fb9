package rankine.io.mesh;

import java.util.Arrays;
import java.util.stream.Collectors;
import rankine.io.format.CellShape;
import rankine.io.format.ShapeFunctions;
import rankine.mesh.ZoneGeometry;
import rankine.support.BadInputException;

/** Zones as polynomial images of their reference cell, through the positions of their nodes. */
final class NodalZones implements ZoneGeometry {
  /** A Jacobian is singular if its determinant is below this share of its columns' product. */
  private static final double FLAT = 1e-12;

  final ParsedMesh source;
  final Cells cells;
  final CellShape shape;
  final int dimension;
  private final double[] points;
  private final ShapeFunctions functions;

  /** Set-up asks for millions of positions, whose garbage would stop all threads many times. */
  @SuppressWarnings("ThreadLocalUsage")
  private final ThreadLocal<ShapeFunctions.Sampler> samplers;

  /**
   * The source has zones of one shape, and points with as many coordinates as those have
   * dimensions.
   */
  NodalZones(ParsedMesh source) {
    this.source = source;
    cells = source.zones().getFirst();
    shape = cells.shape;
    points = source.points;
    dimension = shape.dimension();
    functions = new ShapeFunctions(shape, cells.order, source.lobatto);
    samplers = ThreadLocal.withInitial(() -> functions.new Sampler());
  }

  BadInputException error(int zone, String complaint, Object... values) {
    return source.error(cells, zone, complaint, values);
  }

  int pointCount() {
    return points.length / dimension;
  }

  double coordinate(int point, int axis) {
    return points[point * dimension + axis];
  }

  double[] point(int point) {
    return Arrays.copyOfRange(points, point * dimension, (point + 1) * dimension);
  }

  /** "(0.5, 1)", for a message. */
  String describe(int point) {
    return Arrays.stream(point(point))
        .mapToObj(x -> Float.toString((float) x).replaceAll("\\.0$", ""))
        .collect(Collectors.joining(", ", "(", ")"));
  }

  @Override
  public void position(int zone, double[] reference, double[] image) {
    double[] values = samplers.get().values(reference);
    for (int axis = 0; axis < dimension; axis++) {
      double sum = 0;
      for (int node = 0; node < values.length; node++) {
        sum += values[node] * coordinate(cells.point(zone, node), axis);
      }
      image[axis] = sum;
    }
  }

  /** By reference point: what {@link #jacobian} needs there. */
  double[][][] gradients(double[][] references) {
    return Arrays.stream(references).map(functions::gradients).toArray(double[][][]::new);
  }

  /**
   * The gradients at the corners of a straight zone, or on a lattice finer than the nodes in a
   * curved one.
   */
  double[][][] sampleGradients() {
    return gradients(ShapeFunctions.nodes(shape, cells.order == 1 ? 1 : cells.order + 1, false));
  }

  /** Fills in a zone's nodes relative to its first, with three coordinates each. */
  void gather(int zone, double[] nodes) {
    int origin = cells.point(zone, 0);
    for (int node = 0; node < cells.nodesEach; node++) {
      int point = cells.point(zone, node);
      for (int axis = 0; axis < dimension; axis++) {
        nodes[3 * node + axis] = coordinate(point, axis) - coordinate(origin, axis);
      }
    }
  }

  /** Fills a 3 by 3 matrix, column by column, padded with the identity; returns its determinant. */
  static double jacobian(double[] nodes, double[][] gradients, double[] j) {
    for (int axis = gradients.length; axis < 3; axis++) {
      j[4 * axis] = 1;
    }
    for (int column = 0; column < gradients.length; column++) {
      double[] slopes = gradients[column];
      double x = 0;
      double y = 0;
      double z = 0;
      for (int node = 1; node < slopes.length; node++) {
        x += slopes[node] * nodes[3 * node];
        y += slopes[node] * nodes[3 * node + 1];
        z += slopes[node] * nodes[3 * node + 2];
      }
      j[3 * column] = x;
      j[3 * column + 1] = y;
      j[3 * column + 2] = z;
    }
    return j[0] * (j[4] * j[8] - j[5] * j[7])
        + j[1] * (j[5] * j[6] - j[3] * j[8])
        + j[2] * (j[3] * j[7] - j[4] * j[6]);
  }

  /**
   * Mirrors the left-handed zones and counts them; refuses a zone whose Jacobian has no one sign.
   */
  int turnRight() {
    double[][][] samples = sampleGradients();
    int[] mirror = mirror();
    double[] jacobian = new double[9];
    double[] nodes = new double[3 * cells.nodesEach];
    int mirrored = 0;
    for (int zone = 0; zone < cells.count(); zone++) {
      gather(zone, nodes);
      boolean positive = false;
      boolean negative = false;
      for (double[][] gradients : samples) {
        double determinant = jacobian(nodes, gradients, jacobian);
        double noise = FLAT * length(jacobian, 0) * length(jacobian, 3) * length(jacobian, 6);
        positive |= determinant > noise;
        negative |= determinant < -noise;
      }
      if (positive == negative) {
        throw error(
            zone,
            "zone %d (counting from 0), with a vertex at %s, is tangled or flat. Check the order and the coordinates of its %s.",
            zone,
            describe(cells.point(zone, 0)),
            cells.order == 1 ? "vertices" : "nodes, or untangle them (gmsh -optimize_ho)");
      }
      if (negative) {
        cells.permute(zone, mirror);
        mirrored++;
      }
    }
    return mirrored;
  }

  private static double length(double[] j, int at) {
    return Math.sqrt(j[at] * j[at] + j[at + 1] * j[at + 1] + j[at + 2] * j[at + 2]);
  }

  /** The permutation of nodes that reverses the first axis, or on a simplex swaps the first two. */
  private int[] mirror() {

    return Arrays.stream(shape.lattice(cells.order))
        .map(
            p ->
                shape.isSimplex()
                    ? new int[] {p[1], p[0], p[2]}
                    : new int[] {cells.order - p[0], p[1], p[2]})
        .mapToInt(p -> shape.node(cells.order, p))
        .toArray();
  }
}
