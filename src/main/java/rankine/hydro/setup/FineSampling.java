package rankine.hydro.setup;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import rankine.device.cpu.HostProgram;
import rankine.fem.basis.ZoneMap;
import rankine.fem.space.Spaces;
import rankine.linalg.DenseMatrix;
import rankine.linalg.SmallMatrices;
import rankine.physics.Symmetry;
import rankine.support.Ints;
import rankine.support.Text;

/**
 * Integrates a region's formulas over a zone in which they jump. The points form a Kronecker
 * sequence, so no two share a coordinate, and a layer along an axis is met as often as its
 * thickness deserves. Each point comes with all its images under the cube's symmetries, so a
 * symmetric problem stays symmetric. A simplex is a collapsed cube.
 */
final class FineSampling {
  /** The zone's map is taken as multilinear in so many cells along each axis. */
  private static final int CELLS = 8;

  /** The points of one batch: a multiple of the 2, 8 or 48 symmetries. */
  private static final int BATCH = 768;

  /**
   * The count of batches doubles from the least to the most, until twice in a row the totals change
   * by less than this share.
   */
  private static final double SETTLED = 2e-3;

  private static final int LEAST_BATCHES = 2;
  private static final int MOST_BATCHES = 128;

  /**
   * By dimension, the root above 1 of x^(d + 1) = x + 1, whose inverse powers spread points evenly.
   */
  private static final double[] RATIOS = {1.618033988749895, 1.324717957244746, 1.2207440846057596};

  private final int dimension;
  private final Symmetry symmetry;

  /** From the zone's nodes to the cells' vertices. */
  private final ZoneMap toVertices;

  /** By axis and point, in cells. */
  private final double[][] points;

  FineSampling(Spaces spaces, Symmetry symmetry) {
    this.symmetry = symmetry;
    dimension = spaces.dimension();
    double[][] vertices = new double[Ints.power(CELLS + 1, dimension)][dimension];
    for (int vertex = 0; vertex < vertices.length; vertex++) {
      for (int axis = 0; axis < dimension; axis++) {
        double along = (double) (vertex / Ints.power(CELLS + 1, axis) % (CELLS + 1)) / CELLS;
        vertices[vertex][axis] = along;
        for (int lower = 0; spaces.isSimplicial() && lower < axis; lower++) {
          vertices[vertex][lower] *= 1 - along;
        }
      }
    }
    toVertices = new ZoneMap(List.of(DenseMatrix.of(spaces.continuousBasis(vertices))));
    List<String> orders =
        Text.words(List.of("0", "01 10", "012 021 102 120 201 210").get(dimension - 1));
    points = new double[dimension][MOST_BATCHES * BATCH];
    for (int axis = 0; axis < dimension; axis++) {
      double[] steps =
          IntStream.rangeClosed(1, dimension)
              .mapToDouble(power -> StrictMath.pow(RATIOS[dimension - 1], -power))
              .toArray();
      for (int point = 0; point < points[axis].length; point++) {
        int image = point % (orders.size() << dimension);
        int number = 1 + point / (orders.size() << dimension);
        double along = number * steps[orders.get(image >> dimension).charAt(axis) - '0'] % 1 / 2;
        points[axis][point] = CELLS * ((image >> axis) % 2 == 0 ? along : 1 - along);
      }
    }
  }

  /**
   * The totals of a zone of that volume.
   *
   * @param nodes by component
   */
  ZoneTotals totals(
      double[][] nodes, double volume, RegionKernel kernel, HostProgram.Worker formulas) {
    double[][] vertices = Arrays.stream(nodes).map(toVertices::apply).toArray(double[][]::new);
    double[] cellVolumes = new double[vertices[0].length];
    double[][] places = new double[dimension][BATCH];
    double[] weights = new double[BATCH];
    double[][] values = new double[kernel.formulas.size()][BATCH];
    ZoneTotals sum = new ZoneTotals(dimension);
    ZoneTotals last = new ZoneTotals(dimension);
    for (int batch = 1, calm = 0; batch <= MOST_BATCHES && calm < 2; batch++) {
      place((batch - 1) * BATCH, vertices, cellVolumes, places, weights);
      formulas.evaluate(places, BATCH, values);
      sum.add(weights, values, BATCH, kernel.region.isPressure());
      if (batch >= LEAST_BATCHES && Integer.bitCount(batch) == 1) {
        ZoneTotals now = sum.scaledTo(volume);
        calm = now.holdsSame(last, SETTLED) && now.movesSame(last, SETTLED) ? calm + 1 : 0;
        last = now;
      }
    }
    return last;
  }

  /**
   * A batch's places and weights. A cell's volume is kept at its first vertex, once it is known.
   */
  private void place(
      int first, double[][] vertices, double[] cellVolumes, double[][] places, double[] weights) {
    double[] shares = new double[1 << dimension];
    for (int k = 0; k < BATCH; k++) {
      int cell = 0;
      shares[0] = 1;
      for (int axis = 0, stride = 1; axis < dimension; axis++, stride *= CELLS + 1) {
        int index = Math.min((int) points[axis][first + k], CELLS - 1);
        double rest = points[axis][first + k] - index;
        cell += stride * index;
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
      weights[k] = cellVolumes[cell] * symmetry.weight(places[symmetry.radialAxis()][k]);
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
