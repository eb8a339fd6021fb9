package rankine.io.internal.probe;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import rankine.fem.Rule;
import rankine.fem.Spaces;
import rankine.fem.ZoneMap;
import rankine.linalg.DenseMatrix;
import rankine.physics.Symmetry;

/**
 * The density of the field files, for a few zones: (Σ w W det J ψ_i ψ_j) ρ = Σ m_q ψ_i, with the
 * symmetry's weight W. A table has a row for each item and a column for each zone, so that all
 * loops run across the zones, in SIMD.
 */
final class ZoneDensities {
  /** The squared residual, as a share of the first, at which conjugate gradients stop. */
  private static final double TOLERANCE = 1e-28;

  private static final int MOST_ITERATIONS = 1000;

  private final Rule rule;
  private final ZoneMap toMoments;
  private final ZoneMap toDiagonal;
  private final Symmetry symmetry;
  private final int dimension;
  private final int nodes;
  private final int locals;

  /** Rows of the present width. The first {@link #used} are taken. */
  private final List<double[]> pool = new ArrayList<>();

  private int used;
  private int width;

  ZoneDensities(Spaces spaces, Symmetry symmetry) {
    this.symmetry = symmetry;
    rule = spaces.rule();
    toMoments = rule.localValues().transposed();
    toDiagonal = toMoments.squared();
    dimension = spaces.dimension();
    nodes = spaces.shape().nodes();
    locals = spaces.shape().locals();
  }

  /**
   * The density's unknowns by zone.
   *
   * @param zones each begins with its nodes, by component, and ends with its moments
   */
  double[][] of(List<double[]> zones) {
    begin(zones.size());
    return project(zones, columns(zones, zones.getFirst().length - locals, locals));
  }

  /**
   * The same for the internal energy in a unit of volume, with Σ m_q e ψ_i on the right.
   *
   * @param zones each has its energies before its moments
   * @param massesAt where each has its points' masses
   */
  double[][] ofEnergy(List<double[]> zones, int massesAt) {
    begin(zones.size());
    double[][] atPoints =
        apply(rule.localValues(), columns(zones, zones.getFirst().length - 2 * locals, locals));
    double[][] weights = columns(zones, massesAt, rule.points());
    for (int point = 0; point < atPoints.length; point++) {
      multiply(atPoints[point], atPoints[point], weights[point]);
    }
    return project(zones, apply(toMoments, atPoints));
  }

  private void begin(int zones) {
    if (zones != width) {
      pool.clear();
      width = zones;
    }
    used = 0;
  }

  private double[][] project(List<double[]> zones, double[][] moments) {
    double[][] density = solve(volumes(zones), moments);
    double[][] byZone = new double[width][locals];
    for (int k = 0; k < width * locals; k++) {
      byZone[k / locals][k % locals] = density[k % locals][k / locals];
    }
    return byZone;
  }

  private double[][] table(int rows) {
    double[][] table = new double[rows][];
    for (int row = 0; row < rows; row++) {
      if (used == pool.size()) {
        pool.add(new double[width]);
      }
      table[row] = pool.get(used++);
    }
    return table;
  }

  private double[][] columns(List<double[]> zones, int first, int count) {
    double[][] table = table(count);
    for (int zone = 0; zone < width; zone++) {
      double[] values = zones.get(zone);
      for (int item = 0; item < count; item++) {
        table[item][zone] = values[first + item];
      }
    }
    return table;
  }

  private double[][] apply(ZoneMap map, double[][] values) {
    double[][] current = values;
    int inner = 1;
    for (DenseMatrix factor : map.factors()) {
      double[][] next = table(current.length / factor.columns() * factor.rows());
      factor.applyAlong(current, next, inner);
      inner *= factor.rows();
      current = next;
    }
    return current;
  }

  /** w W det J at each point. */
  private double[][] volumes(List<double[]> zones) {
    double[][] volumes = table(rule.points());
    int mark = used;
    double[][][] jacobian = new double[dimension * dimension][][];
    for (int c = 0; c < dimension; c++) {
      double[][] x = columns(zones, c * nodes, nodes);
      for (int axis = 0; axis < dimension; axis++) {
        jacobian[c * dimension + axis] = apply(rule.gradients().get(axis), x);
      }
    }
    for (int point = 0; point < volumes.length; point++) {
      Arrays.fill(volumes[point], 0);
      addDeterminant(volumes[point], rule.weights()[point], jacobian, point);
    }
    if (symmetry != Symmetry.PLANAR) {
      // The radius is the last coordinate.
      double[][] radii = apply(rule.values(), columns(zones, (dimension - 1) * nodes, nodes));
      double[] x = new double[dimension];
      for (int k = 0; k < volumes.length * width; k++) {
        x[dimension - 1] = radii[k / width][k % width];
        volumes[k / width][k % width] *= symmetry.weight(x);
      }
    }
    used = mark;
    return volumes;
  }

  /** Expands along the first row. */
  private void addDeterminant(double[] sum, double weight, double[][][] j, int point) {
    for (int axis = 0; axis < dimension; axis++) {
      double[] top = j[axis][point];
      if (dimension == 1) {
        Arrays.setAll(sum, zone -> weight * top[zone]);
      } else if (dimension == 2) {
        addProducts(sum, axis == 0 ? weight : -weight, top, j[3 - axis][point]);
      } else {
        int next = (axis + 1) % 3;
        int last = (axis + 2) % 3;
        double[] minor = table(1)[0];
        multiply(minor, j[3 + next][point], j[6 + last][point]);
        addProducts(minor, -1, j[3 + last][point], j[6 + next][point]);
        addProducts(sum, weight, top, minor);
        used--;
      }
    }
  }

  /** By conjugate gradients with the diagonal. The right side becomes the residual. */
  private double[][] solve(double[][] volumes, double[][] residual) {
    double[][] inverse = apply(toDiagonal, volumes);
    double[][] density = table(locals);
    double[][] scaled = table(locals);
    double[][] direction = table(locals);
    for (int item = 0; item < locals; item++) {
      double[] row = inverse[item];
      Arrays.setAll(row, zone -> 1 / row[zone]);
      Arrays.fill(density[item], 0);
      multiply(direction[item], row, residual[item]);
    }
    double[] first = dots(residual, direction);
    double[] current = first;
    double[] step = new double[width];
    for (int k = 0, mark = used; k < MOST_ITERATIONS; k++, used = mark) {
      double[][] atPoints = apply(rule.localValues(), direction);
      for (int point = 0; point < atPoints.length; point++) {
        multiply(atPoints[point], atPoints[point], volumes[point]);
      }
      double[][] image = apply(toMoments, atPoints);
      setRatios(step, current, dots(direction, image), current, first);
      for (int item = 0; item < locals; item++) {
        addProducts(density[item], 1, step, direction[item]);
        addProducts(residual[item], -1, step, image[item]);
        multiply(scaled[item], inverse[item], residual[item]);
      }
      double[] next = dots(residual, scaled);
      if (!setRatios(step, next, current, next, first)) {
        break;
      }
      for (int item = 0; item < locals; item++) {
        double[] before = direction[item];
        addProducts(scaled[item], 1, step, before);
        direction[item] = scaled[item];
        scaled[item] = before;
      }
      current = next;
    }
    return density;
  }

  /** A zone that has converged gets 0, and so rests. Returns whether any has not. */
  private static boolean setRatios(
      double[] ratios, double[] above, double[] below, double[] residual, double[] first) {
    boolean any = false;
    for (int zone = 0; zone < ratios.length; zone++) {
      boolean open = residual[zone] > TOLERANCE * first[zone];
      ratios[zone] = open ? above[zone] / below[zone] : 0;
      any |= open;
    }
    return any;
  }

  private double[] dots(double[][] left, double[][] right) {
    double[] sums = new double[width];
    for (int item = 0; item < left.length; item++) {
      addProducts(sums, 1, left[item], right[item]);
    }
    return sums;
  }

  private static void multiply(double[] product, double[] left, double[] right) {
    for (int zone = 0; zone < product.length; zone++) {
      product[zone] = left[zone] * right[zone];
    }
  }

  private static void addProducts(double[] sum, double scale, double[] left, double[] right) {
    for (int zone = 0; zone < sum.length; zone++) {
      sum[zone] += scale * left[zone] * right[zone];
    }
  }
}
