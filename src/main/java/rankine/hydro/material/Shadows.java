package rankine.hydro.material;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.fem.space.Spaces;
import rankine.linalg.SmallMatrices;
import rankine.mesh.Periods;
import rankine.physics.burn.Detonator;
import rankine.physics.burn.ProgrammedBurn;
import rankine.support.Text;

/**
 * Refuses a case whose straight rays would light an explosive at the wrong time. At the corners of
 * the explosive's zones it finds the detour u that a front within the explosive needs beyond the
 * ray. With n as the ray's direction at x,
 *
 * <pre>u(x) = the least over y of u(y) + |y - x| + n · (y - x)</pre>
 *
 * <p>where y lies between the corners next to x in any of those zones. A ray that arrives through
 * one of them adds nothing. So u is raised from 0, and a charge without a shadow takes one sweep.
 */
final class Shadows {
  /**
   * A detour may be so many diameters of a zone, and this share of the ray's length. The steps of a
   * slanted stick of whole zones, four across, seem to add about as much.
   */
  private static final double ZONES = 2;

  private static final double SHARE = 0.03;

  /** A detour that grows by less than this share of the shortest edge has settled. */
  private static final double SETTLED = 0.01;

  private final Spaces spaces;
  private final double[][] positions;

  /** The rows of each explosive zone's corners, and for each corner those at its edges' ends. */
  private final int[][] corners;

  private final int[][] beside;

  /** By row: the largest diameter and the shortest edge of its zones, and their speeds' range. */
  private final double[] diameter;

  private final double[] edge;
  private final double[] fastest;
  private final double[] slowest;

  /** By row; null at one that is no corner of the explosive. */
  private final @Nullable Arrival[] arrivals;

  /**
   * The first ray to reach a corner.
   *
   * @param most the detour, if a detonator beside the corner lights it; else infinite
   */
  private record Arrival(Detonator source, double[] direction, double length, double most) {}

  /**
   * Collective.
   *
   * @param positions by component and row
   * @param speeds by zone; 0 without an explosive
   */
  Shadows(Spaces spaces, ProgrammedBurn burn, double[][] positions, IntToDoubleFunction speeds) {
    this.spaces = spaces;
    this.positions = positions;
    double[][] points = spaces.element().nodePoints();
    int[] nodes =
        IntStream.range(0, points.length)
            .filter(
                node ->
                    Arrays.stream(points[node]).allMatch(x -> Math.abs(x - Math.rint(x)) < 1e-9))
            .toArray();
    beside = new int[nodes.length][];
    Arrays.setAll(
        beside,
        own ->
            IntStream.range(0, nodes.length)
                .filter(k -> spaces.isSimplicial() ? k != own : Integer.bitCount(k ^ own) == 1)
                .toArray());
    int[] zones =
        IntStream.range(0, spaces.zoneCount())
            .filter(zone -> speeds.applyAsDouble(zone) > 0)
            .toArray();
    corners = new int[zones.length][];
    diameter = filled(0);
    fastest = filled(0);
    edge = filled(Double.POSITIVE_INFINITY);
    slowest = filled(Double.POSITIVE_INFINITY);
    for (int k = 0; k < zones.length; k++) {
      int[] rows = spaces.nodeRows(zones[k]);
      corners[k] = Arrays.stream(nodes).map(node -> rows[node]).toArray();
      measure(corners[k], speeds.applyAsDouble(zones[k]));
    }
    List.of(diameter, fastest).forEach(each -> spaces.shared().merge(each, Math::max));
    List.of(edge, slowest).forEach(each -> spaces.shared().merge(each, Math::min));
    arrivals = new Arrival[spaces.rows()];
    Arrays.setAll(arrivals, row -> fastest[row] > 0 ? arrival(burn, row) : null);
  }

  private double[] filled(double value) {
    double[] values = new double[spaces.rows()];
    Arrays.fill(values, value);
    return values;
  }

  private void measure(int[] rows, double speed) {
    for (int row : rows) {
      fastest[row] = Math.max(fastest[row], speed);
      slowest[row] = Math.min(slowest[row], speed);
      for (int other : rows) {
        double length = SmallMatrices.norm(way(row, other));
        diameter[row] = Math.max(diameter[row], length);
        edge[row] = other == row ? edge[row] : Math.min(edge[row], length);
      }
    }
  }

  private double[] way(int from, int to) {
    double[] way = new double[positions.length];
    for (int c = 0; c < way.length; c++) {
      way[c] = positions[c][to] - positions[c][from];
    }
    return way;
  }

  /** Times count as the lengths that the front runs in them. */
  private Arrival arrival(ProgrammedBurn burn, int row) {
    double[] place = SmallMatrices.column(positions, row);
    Detonator source = burn.detonators().getFirst();
    double[] ray = place;
    double first = Double.POSITIVE_INFINITY;
    double direct = Double.POSITIVE_INFINITY;
    for (Detonator detonator : burn.detonators()) {
      double[] own = ray(detonator, place);
      double length = SmallMatrices.norm(own);
      double time = detonator.time() * fastest[row] + length;
      if (time < first) {
        first = time;
        source = detonator;
        ray = own;
      }
      direct = detonator.through() || length <= diameter[row] ? Math.min(direct, time) : direct;
    }
    return new Arrival(source, SmallMatrices.unit(ray), SmallMatrices.norm(ray), direct - first);
  }

  private double[] ray(Detonator detonator, double[] place) {
    double[] offset = SmallMatrices.plus(place, -1, detonator.position());
    Periods periods = spaces.periods();
    double[] least =
        periods.isEmpty() ? offset : SmallMatrices.plus(offset, -1, periods.nearest(offset));
    return detonator
        .normal()
        .map(n -> SmallMatrices.scaled(SmallMatrices.dot(least, n), n))
        .orElse(least);
  }

  private Arrival at(int row) {
    return Objects.requireNonNull(arrivals[row]);
  }

  /** Collective. */
  void refuse(Communicator comm) {
    int[] rows = IntStream.range(0, arrivals.length).filter(row -> fastest[row] > 0).toArray();
    refuse(
        comm,
        rows,
        row -> at(row).source.through() ? 0 : at(row).length * (fastest[row] / slowest[row] - 1),
        "passes at %s between explosives of different speeds, but each is lit as if it filled the whole way. Give them one detonation_speed");
    double[] detours = filled(0);
    double[] isDue = shaded();
    while (comm.max(Arrays.stream(rows).anyMatch(row -> isDue[row] > 0) ? 1 : 0) > 0) {
      sweep(detours, isDue);
      refuse(
          comm,
          rows,
          row -> detours[row],
          "would reach %s too early, as its straight ray crosses a gap or another material, or cuts a corner. Add a detonator that lights that part first");
    }
  }

  private void refuse(Communicator comm, int[] rows, IntToDoubleFunction error, String fault) {
    comm.refuse(
        Arrays.stream(rows)
            .filter(
                row -> error.applyAsDouble(row) > ZONES * diameter[row] + SHARE * at(row).length)
            .mapToObj(
                row ->
                    at(row).source.where()
                        + ": the front from this detonator "
                        + Text.format(
                            fault, SmallMatrices.text(SmallMatrices.column(positions, row)))
                        + ", or accept such rays with through = true in this [[detonator]].")
            .findFirst()
            .orElse(""));
  }

  /** 1 at the corners whose rays arrive through no zone of explosive. Collective. */
  private double[] shaded() {
    double[] isShaded = filled(1);
    for (int[] rows : corners) {
      for (int corner = 0; corner < rows.length; corner++) {
        int row = rows[corner];
        if (isShaded[row] > 0
            && (at(row).most == 0 || comesBetween(edges(rows, corner), at(row).direction))) {
          isShaded[row] = 0;
        }
      }
    }
    spaces.shared().merge(isShaded, Math::min);
    return isShaded;
  }

  private double[][] edges(int[] rows, int corner) {
    double[][] edges = new double[positions.length][];
    Arrays.setAll(edges, k -> way(rows[corner], rows[beside[corner][k]]));
    return edges;
  }

  /** Whether the direction is a sum of the edges with no positive weight. */
  private static boolean comesBetween(double[][] edges, double[] direction) {
    for (int k = 0; k < edges.length; k++) {
      double[][] others = new double[edges.length - 1][];
      for (int j = 0; j < others.length; j++) {
        others[j] = edges[(k + 1 + j) % edges.length];
      }
      double[] normal = SmallMatrices.cross(others);
      if (SmallMatrices.dot(normal, direction) * SmallMatrices.dot(normal, edges[k]) > 0) {
        return false;
      }
    }
    return true;
  }

  /** Renews the detours that are due, and makes those due whose neighbours grew. Collective. */
  private void sweep(double[] detours, double[] isDue) {
    double[] next = filled(Double.POSITIVE_INFINITY);
    for (int[] rows : corners) {
      for (int corner = 0; corner < rows.length; corner++) {
        int row = rows[corner];
        if (isDue[row] > 0 && !hasSettled(row, next, detours)) {
          next[row] = Math.min(next[row], Math.min(at(row).most, through(rows, corner, detours)));
        }
      }
    }
    spaces.shared().merge(next, Math::min);
    BitSet grown = new BitSet();
    for (int row = 0; row < next.length; row++) {
      if (isDue[row] > 0 && fastest[row] > 0 && !hasSettled(row, next, detours)) {
        grown.set(row);
        detours[row] = next[row];
      }
      isDue[row] = 0;
    }
    for (int[] rows : corners) {
      for (int corner = 0; corner < rows.length; corner++) {
        for (int k = 0; grown.get(rows[corner]) && k < beside[corner].length; k++) {
          isDue[rows[beside[corner][k]]] = 1;
        }
      }
    }
    spaces.shared().merge(isDue, Math::max);
  }

  private boolean hasSettled(int row, double[] next, double[] detours) {
    return next[row] <= detours[row] + SETTLED * edge[row];
  }

  /** The least detour to a corner through one zone: along an edge, across a face or through it. */
  private double through(int[] rows, int corner, double[] detours) {
    double[][] edges = edges(rows, corner);
    double[] ends = new double[edges.length];
    Arrays.setAll(
        ends,
        k ->
            detours[rows[beside[corner][k]]]
                + SmallMatrices.dot(edges[k], at(rows[corner]).direction));
    double least = Double.POSITIVE_INFINITY;
    for (int chosen = 1; chosen < 1 << edges.length; chosen++) {
      int[] some = BitSet.valueOf(new long[] {chosen}).stream().toArray();
      least = Math.min(least, planeWave(edges, ends, some));
    }
    return least;
  }

  /**
   * The value t at a corner of a plane wave with the values b at some edges' ends: (t - b)ᵀ G⁻¹ (t
   * - b) = 1, with their Gram matrix G. It is infinite unless the wave comes from between them.
   */
  private static double planeWave(double[][] edges, double[] ends, int[] some) {
    double[][] gram =
        SmallMatrices.matrix(
            some.length, (i, j) -> SmallMatrices.dot(edges[some[i]], edges[some[j]]));
    double[][] adjugate = SmallMatrices.adjugate(gram);
    double[] ones = new double[some.length];
    double[] values = new double[some.length];
    Arrays.fill(ones, 1);
    Arrays.setAll(values, k -> ends[some[k]] - ends[some[0]]);
    double[] ofOnes = SmallMatrices.times(adjugate, ones);
    double[] ofValues = SmallMatrices.times(adjugate, values);
    double a = SmallMatrices.dot(ones, ofOnes);
    double b = SmallMatrices.dot(ones, ofValues);
    // The first row of the adjugate, which is symmetric, gives the determinant.
    double c = SmallMatrices.dot(values, ofValues) - SmallMatrices.dot(gram[0], adjugate[0]);
    double time = (b + Math.sqrt(b * b - a * c)) / a;
    for (int k = 0; k < some.length; k++) {
      if (!(time * ofOnes[k] >= ofValues[k])) {
        return Double.POSITIVE_INFINITY;
      }
    }
    return ends[some[0]] + time;
  }
}
