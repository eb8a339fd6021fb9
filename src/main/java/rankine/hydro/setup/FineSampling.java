package rankine.hydro.setup;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import rankine.device.cpu.HostProgram;
import rankine.fem.basis.ZoneMap;
import rankine.fem.space.Spaces;
import rankine.linalg.SmallMatrices;
import rankine.mesh.topology.Simplex;
import rankine.physics.Symmetry;
import rankine.support.Text;

/**
 * Integrates a region's formulas over a zone in which they jump. The points form a Kronecker
 * sequence, so no two share a coordinate, and a layer along an axis is met as often as its
 * thickness deserves. Each point comes with all its images under the cube's symmetries, so a
 * symmetric problem stays symmetric. A simplex is a collapsed cube.
 */
final class FineSampling {
  /** The zone's map is taken as multilinear in so many cells along each axis. */
  private static final int CELLS = 4;

  /** The points of one batch: a multiple of the 2, 8 or 48 symmetries. */
  private static final int BATCH = 768;

  /**
   * The count of batches doubles until twice in a row the totals change by less than this share.
   * The quadrature's own count as the first two.
   */
  private static final double SETTLED = 2e-3;

  private static final int MOST_BATCHES = 128;

  /**
   * By dimension, the root above 1 of x^(d + 1) = x + 1, whose inverse powers spread points evenly.
   */
  private static final double[] RATIOS = {1.618033988749895, 1.324717957244746, 1.2207440846057596};

  private final int dimension;
  private final boolean collapsed;
  private final Symmetry symmetry;

  /** From the zone's nodes to the cells' vertices. */
  private final ZoneMap toVertices;

  private final List<String> orders;
  private final double[] steps;
  private final Map<Integer, double[][]> batches = new ConcurrentHashMap<>();

  FineSampling(Spaces spaces, Symmetry symmetry) {
    this.symmetry = symmetry;
    dimension = spaces.dimension();
    collapsed = spaces.isSimplicial();
    double[] line = IntStream.rangeClosed(0, CELLS).mapToDouble(k -> (double) k / CELLS).toArray();
    double[][] vertices = SmallMatrices.grid(line, dimension);
    if (collapsed) {
      Arrays.stream(vertices).forEach(Simplex::collapse);
    }
    toVertices = spaces.element().continuousBasis().toPoints(vertices);

    orders = Text.words(List.of("0", "01 10", "012 021 102 120 201 210").get(dimension - 1));
    steps =
        IntStream.rangeClosed(1, dimension)
            .mapToDouble(power -> StrictMath.pow(RATIOS[dimension - 1], -power))
            .toArray();
  }

  /** A batch's points by axis, in cells. */
  private double[][] points(int batch) {
    int images = orders.size() << dimension;
    double[][] points = new double[dimension][BATCH];
    for (int axis = 0; axis < dimension; axis++) {
      for (int k = 0; k < BATCH; k++) {
        int number = 1 + (batch * BATCH + k) / images;
        double along =
            number * steps[orders.get((k % images) >> dimension).charAt(axis) - '0'] % 1 / 2;
        points[axis][k] = CELLS * (((k % images) >> axis) % 2 == 0 ? along : 1 - along);
      }
    }
    return points;
  }

  /**
   * A zone's totals, given those of its quadrature points.
   *
   * @param nodes by component
   */
  ZoneTotals totals(
      double[][] nodes, ZoneTotals ofPoints, RegionKernel kernel, HostProgram.Worker formulas) {
    double[][] vertices = Arrays.stream(nodes).map(toVertices::apply).toArray(double[][]::new);
    double[] cellVolumes = new double[vertices[0].length];
    double[][] places = new double[dimension][BATCH];
    double[] weights = new double[BATCH];
    double[][] values = new double[kernel.formulas.size()][BATCH];
    ZoneTotals sum = new ZoneTotals(dimension);
    ZoneTotals last = ofPoints;
    for (int batch = 1, calm = 1; batch <= MOST_BATCHES && calm < 2; batch++) {
      place(
          batches.computeIfAbsent(batch - 1, this::points), vertices, cellVolumes, places, weights);
      formulas.evaluate(places, BATCH, values);
      sum.add(weights, values, BATCH, kernel.region.isPressure());
      if (Integer.bitCount(batch) == 1) {
        ZoneTotals now = sum.scaledTo(ofPoints.volume);
        calm =
            now.holdsSame(last, SETTLED)
                    && now.movesSame(last, SETTLED, kernel.negligible[RegionKernel.VELOCITY])
                ? calm + 1
                : 0;
        last = now;
      }
    }
    return last;
  }

  /** Takes the points of a zone. */
  @FunctionalInterface
  interface Visitor {
    /** The arrays are used again. The weights are a fixed multiple of the points' volumes. */
    void visit(double[] reference, double[] place, double weight);
  }

  /** Visits so many batches of points in the zone with these nodes, which come by component. */
  void visit(double[][] nodes, int count, Visitor visitor) {
    double[][] vertices = Arrays.stream(nodes).map(toVertices::apply).toArray(double[][]::new);
    double[] cellVolumes = new double[vertices[0].length];
    double[][] places = new double[dimension][BATCH];
    double[] weights = new double[BATCH];
    double[] reference = new double[dimension];
    double[] place = new double[dimension];
    for (int batch = 0; batch < count; batch++) {
      double[][] points = batches.computeIfAbsent(batch, this::points);
      place(points, vertices, cellVolumes, places, weights);
      for (int k = 0; k < BATCH; k++) {
        for (int c = 0; c < dimension; c++) {
          reference[c] = points[c][k] / CELLS;
          place[c] = places[c][k];
        }
        visitor.visit(reference, place, weights[k]);
      }
    }
  }

  /**
   * A batch's places and weights. A cell's volume is kept at its first vertex, once it is known.
   */
  private void place(
      double[][] points,
      double[][] vertices,
      double[] cellVolumes,
      double[][] places,
      double[] weights) {
    double[] shares = new double[1 << dimension];
    for (int k = 0; k < BATCH; k++) {
      int cell = 0;
      double taper = 1;
      shares[0] = 1;
      for (int axis = 0, stride = 1; axis < dimension; axis++, stride *= CELLS + 1) {
        int index = Math.min((int) points[axis][k], CELLS - 1);
        double rest = points[axis][k] - index;
        cell += stride * index;
        // A collapsed cube's det J has the factor (1 - ξ)^axis, which varies much within a cell.
        for (int power = 0; collapsed && power < axis; power++) {
          taper *= (CELLS - index - rest) / (CELLS - index - 0.5);
        }
        for (int corner = 0; corner < 1 << axis; corner++) {
          shares[corner + (1 << axis)] = shares[corner] * rest;
          shares[corner] *= 1 - rest;
        }
      }
      for (int c = 0; c < dimension; c++) {
        double x = 0;
        for (int corner = 0; corner < shares.length; corner++) {
          x += shares[corner] * vertices[c][cell + offset(corner)];
        }
        places[c][k] = x;
      }
      if (cellVolumes[cell] == 0) {
        cellVolumes[cell] = cellVolume(vertices, cell);
      }
      weights[k] = taper * cellVolumes[cell] * symmetry.weight(places[symmetry.radialAxis()][k]);
    }
  }

  private static int offset(int corner) {
    return (corner & 1) + (CELLS + 1) * (((corner >> 1) & 1) + (CELLS + 1) * (corner >> 2));
  }

  /** A fixed multiple of det J at the cell's centre. */
  private double cellVolume(double[][] vertices, int cell) {
    double[][] tangents = new double[dimension][dimension];
    for (int axis = 0; axis < dimension; axis++) {
      for (int c = 0; c < dimension; c++) {
        for (int corner = 0; corner < 1 << dimension; corner++) {
          tangents[axis][c] +=
              ((corner >> axis) % 2 == 0 ? -1 : 1)
                  * (vertices[c][cell + offset(corner)] - vertices[c][cell]);
        }
      }
    }
    return Math.abs(
        SmallMatrices.dot(
            tangents[0], SmallMatrices.cross(Arrays.copyOfRange(tangents, 1, dimension))));
  }
}
