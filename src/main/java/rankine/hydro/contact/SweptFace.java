package rankine.hydro.contact;

import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import rankine.linalg.SmallMatrices;
import rankine.mesh.Bounds;

/**
 * A free face in a few states, between which its nodes are taken to move straight. Each node has a
 * probe just inside the zone.
 */
final class SweptFace {
  /** A probe lies this share of the way to its zone's middle, so surfaces may touch and slide. */
  private static final double DEPTH = 0.1;

  /** It is also drawn toward its face's middle, off the faces beside that. */
  private static final double INSET = 0.01;

  /** A probe may miss a facet by this share of its size, so that none slips between two. */
  private static final double SLACK = 1e-6;

  /**
   * Of the normals in a notch of 45°, which two turns by {@link SurfaceNodes#TURN} cannot close.
   */
  private static final double NARROW = -0.7;

  private static final int BISECTIONS = 40;

  final SweptBox box;

  private final int[][] facets;
  private final long[] corners;
  private final double outward;
  private final double[][] points;
  private final int dimension;
  private final int nodes;

  /** By state, of unit length. */
  private final double[][] normals;

  /** A probe's entry through another face. The moment counts the states, from 0. */
  record Crossing(double moment, double[] place) {
    static final Crossing NONE = new Crossing(Double.POSITIVE_INFINITY, new double[0]);
  }

  /**
   * Takes the arrays over.
   *
   * @param facets the nodes of its flat pieces
   * @param corners the global numbers of its zone's corners, alike on both sides of a seam
   * @param outward the sign that makes the cross product of its tangents point out of the zone
   * @param points by state, one after the other: its nodes, their mean, and the mean of its zone's
   *     nodes
   */
  SweptFace(int[][] facets, long[] corners, double outward, double[][] points) {
    this.facets = facets;
    this.corners = corners;
    this.outward = outward;
    this.points = points;
    dimension = facets[0].length;
    nodes = points[0].length / dimension - 2;
    normals = new double[points.length][];
    Bounds all = Bounds.empty((points.length + 1) * dimension);
    for (int state = 0; state < points.length; state++) {
      double[] sum = new double[dimension];
      for (int[] facet : facets) {
        sum = SmallMatrices.plus(sum, 1, normal(facet, state));
      }
      normals[state] = SmallMatrices.unit(sum);
      for (int node = 0; node < nodes; node++) {
        include(all, state, at(node, state));
        include(all, state, probe(node, state));
      }
    }
    include(all, points.length, normals[points.length - 1]);
    box = new SweptBox(dimension, points.length, all);
  }

  private static void include(Bounds all, int state, double[] point) {
    for (int c = 0, axis = state * point.length; c < point.length; c++, axis++) {
      all.low()[axis] = Math.min(all.low()[axis], point[c]);
      all.high()[axis] = Math.max(all.high()[axis], point[c]);
    }
  }

  /** Its nodes in the last state. */
  Stream<double[]> nodes() {
    return IntStream.range(0, nodes).mapToObj(node -> at(node, points.length - 1));
  }

  double[] middle(int state) {
    return at(nodes, state);
  }

  /** Its image under a translation, as words for a message. */
  LongStream packed(double[] shift) {
    DoubleStream numbers =
        Arrays.stream(points)
            .flatMapToDouble(
                all ->
                    IntStream.range(0, all.length).mapToDouble(k -> all[k] + shift[k % dimension]));
    return LongStream.concat(
        Arrays.stream(corners),
        DoubleStream.concat(DoubleStream.of(outward), numbers)
            .mapToLong(Double::doubleToRawLongBits));
  }

  /** Reads the next {@link #packed} face, which has this one's shape. */
  SweptFace another(LongBuffer words) {
    long[] numbers = new long[corners.length];
    words.get(numbers);
    double sign = Double.longBitsToDouble(words.get());
    double[][] places = new double[points.length][points[0].length];
    for (double[] ofState : places) {
      Arrays.setAll(ofState, _ -> Double.longBitsToDouble(words.get()));
    }
    return new SweptFace(facets, numbers, sign, places);
  }

  /** Whether their zones share a corner. */
  private boolean adjoins(SweptFace other) {
    for (long own : corners) {
      for (long theirs : other.corners) {
        if (own == theirs) {
          return true;
        }
      }
    }
    return false;
  }

  private double cosine(SweptFace other, int state) {
    return SmallMatrices.dot(normals[state], other.normals[state]);
  }

  /** Whether they look at each other in the last state, so that they could meet by small turns. */
  boolean faces(SweptFace other) {
    int last = points.length - 1;
    return cosine(other, last) < (adjoins(other) ? NARROW : SweptBox.ALIKE)
        && height(at(nodes + 1, last), other.middle(last), other.normals[last]) > 0
        && height(other.at(nodes + 1, last), middle(last), normals[last]) > 0;
  }

  /**
   * Each entry of one of its probes into the other, on the way from that state to the next.
   *
   * <p>A skewed zone's probe may stray through the face beside it and come back. So between zones
   * that share a corner only the two sides of a notch count: their normals are opposed, and the
   * middle of the probe's zone is still outside, which it is not at a sharp edge.
   */
  void enter(SweptFace other, int state, Consumer<Crossing> found) {
    boolean adjoins = adjoins(other);
    if (adjoins && Math.min(cosine(other, state), cosine(other, state + 1)) > NARROW) {
      return;
    }
    double[][] from = probes(state);
    double[][] to = probes(state + 1);
    for (int[] facet : facets) {
      double[][] first = {other.at(facet[0], state), other.normal(facet, state)};
      double[][] last = {other.at(facet[0], state + 1), other.normal(facet, state + 1)};
      for (int node = 0; node < nodes; node++) {
        if (height(from[node], first[0], first[1]) > 0 && height(to[node], last[0], last[1]) <= 0) {
          double moment = arrival(node, other, facet, state);
          if (other.covers(facet, moment, probe(node, moment))
              && (!adjoins || other.height(facet, moment, at(nodes + 1, moment)) > 0)) {
            found.accept(new Crossing(moment, probe(node, moment)));
          }
        }
      }
    }
  }

  private static double height(double[] place, double[] corner, double[] normal) {
    double height = 0;
    for (int c = 0; c < place.length; c++) {
      height += (place[c] - corner[c]) * normal[c];
    }
    return height;
  }

  private double height(int[] facet, double moment, double[] place) {
    return height(place, at(facet[0], moment), normal(facet, moment));
  }

  private double arrival(int node, SweptFace other, int[] facet, int state) {
    double outside = state;
    double inside = state + 1;
    for (int bisection = 0; bisection < BISECTIONS; bisection++) {
      double moment = (outside + inside) / 2;
      if (other.height(facet, moment, probe(node, moment)) > 0) {
        outside = moment;
      } else {
        inside = moment;
      }
    }
    return inside;
  }

  private double coordinate(int point, int c, double moment) {
    int state = (int) moment;
    double first = points[state][point * dimension + c];
    return moment == state
        ? first
        : first + (moment - state) * (points[state + 1][point * dimension + c] - first);
  }

  private double[] at(int point, double moment) {
    double[] place = new double[dimension];
    for (int c = 0; c < dimension; c++) {
      place[c] = coordinate(point, c, moment);
    }
    return place;
  }

  private double[][] probes(int state) {
    double[][] probes = new double[nodes][];
    Arrays.setAll(probes, node -> probe(node, state));
    return probes;
  }

  private double[] probe(int node, double moment) {
    double[] probe = at(node, moment);
    for (int c = 0; c < dimension; c++) {
      double middle = coordinate(nodes, c, moment);
      probe[c] += DEPTH * (coordinate(nodes + 1, c, moment) - middle) + INSET * (middle - probe[c]);
    }
    return probe;
  }

  private double[][] tangents(int[] facet, double moment) {
    double[][] tangents = new double[facet.length - 1][];
    for (int t = 0; t < tangents.length; t++) {
      tangents[t] = SmallMatrices.plus(at(facet[t + 1], moment), -1, at(facet[0], moment));
    }
    return tangents;
  }

  private double[] normal(int[] facet, double moment) {
    return SmallMatrices.scaled(outward, SmallMatrices.cross(tangents(facet, moment)));
  }

  /** Whether a place in a facet's plane lies within the facet. */
  private boolean covers(int[] facet, double moment, double[] place) {
    double[][] tangents = tangents(facet, moment);
    if (tangents.length == 0) {
      return true;
    }
    double[] weights =
        SmallMatrices.solve(
            SmallMatrices.matrix(
                tangents.length, (i, j) -> SmallMatrices.dot(tangents[i], tangents[j])),
            SmallMatrices.times(tangents, SmallMatrices.plus(place, -1, at(facet[0], moment))));
    return Arrays.stream(weights).allMatch(weight -> weight > -SLACK)
        && Arrays.stream(weights).sum() < 1 + SLACK;
  }
}
