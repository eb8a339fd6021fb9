package rankine.hydro.contact;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import rankine.mesh.Bounds;

/**
 * The boxes round some faces in each of a few states, and round their unit normals in the last one.
 * The axes of its two corners are those of each state in turn, and then the normal's.
 */
record SweptBox(int dimension, int states, double[] low, double[] high) {
  /** Normals with a larger product, within 11°, are those of one smooth surface. */
  static final double ALIKE = 0.98;

  SweptBox(int dimension, int states, Bounds all) {
    this(dimension, states, all.low(), all.high());
  }

  Bounds all() {
    return new Bounds(low, high);
  }

  double width(int axis) {
    return high[axis] - low[axis];
  }

  /** The axis along which to halve the faces. It parts the two sides of a sheet first. */
  int widestAxis() {
    int last = (states - 1) * dimension;
    int widest = last;
    for (int axis = last; axis < last + dimension; axis++) {
      if (width(axis + dimension) > 1.2) {
        return axis + dimension;
      }
      widest = width(axis) > width(widest) ? axis : widest;
    }
    return widest;
  }

  /**
   * Whether the two may meet on the way from that state to the next. Things that move straight stay
   * apart if one is on the same side of the other at both ends.
   */
  boolean mayMeet(SweptBox other, int state) {
    for (int axis = state * dimension; axis < (state + 1) * dimension; axis++) {
      if ((gap(other, axis) > 0 && gap(other, axis + dimension) > 0)
          || (other.gap(this, axis) > 0 && other.gap(this, axis + dimension) > 0)) {
        return false;
      }
    }
    return true;
  }

  /** How far the other begins beyond its end. */
  private double gap(SweptBox other, int axis) {
    return other.low[axis] - high[axis];
  }

  /** In the last state. */
  double distance(SweptBox other) {
    double squared = 0;
    for (int axis = (states - 1) * dimension; axis < states * dimension; axis++) {
      double ahead = gap(other, axis);
      double gap = ahead > 0 ? ahead : other.gap(this, axis);
      squared += gap > 0 ? gap * gap : 0;
    }
    return Math.sqrt(squared);
  }

  /**
   * Whether a face of each may lie in front of the other in the last state, with unlike normals.
   */
  boolean mayFace(SweptBox other) {
    double cosine = 0;
    double ahead = 0;
    double behind = 0;
    for (int axis = states * dimension; axis < low.length; axis++) {
      double least = gap(other, axis - dimension);
      double most = -other.gap(this, axis - dimension);
      cosine -= largestProduct(axis, -other.high[axis], -other.low[axis]);
      ahead += largestProduct(axis, least, most);
      behind += other.largestProduct(axis, -most, -least);
    }
    return cosine < ALIKE && ahead > 0 && behind > 0;
  }

  private double largestProduct(int axis, double least, double most) {
    double byLow = low[axis] * (low[axis] < 0 ? least : most);
    double byHigh = high[axis] * (high[axis] < 0 ? least : most);
    return byLow > byHigh ? byLow : byHigh;
  }

  /** Whether the two may meet between any states, or end within that distance. */
  boolean reaches(SweptBox other, double distance) {
    return distance(other) <= distance
        || IntStream.range(0, states - 1).anyMatch(state -> mayMeet(other, state));
  }

  /** The box round all states, each seen from its own origin, with a margin. */
  Bounds hull(double[][] origins, double margin) {
    Bounds hull = Bounds.empty(dimension);
    for (int axis = 0; axis < states * dimension; axis++) {
      int c = axis % dimension;
      double origin = origins[axis / dimension][c];
      hull.low()[c] = Math.min(hull.low()[c], low[axis] - origin - margin);
      hull.high()[c] = Math.max(hull.high()[c], high[axis] - origin + margin);
    }
    return hull;
  }

  SweptBox shifted(double[] shift) {
    double[] all = new double[low.length];
    Arrays.setAll(all, axis -> axis < states * dimension ? shift[axis % dimension] : 0);
    return new SweptBox(dimension, states, all().shifted(all));
  }

  /** For at least one face. */
  static SweptBox around(List<SweptFace> faces) {
    SweptBox first = faces.getFirst().box;
    Bounds all = Bounds.empty(first.low.length);
    double[] low = all.low();
    double[] high = all.high();
    for (SweptFace face : faces) {
      for (int axis = 0; axis < low.length; axis++) {
        low[axis] = face.box.low[axis] < low[axis] ? face.box.low[axis] : low[axis];
        high[axis] = face.box.high[axis] > high[axis] ? face.box.high[axis] : high[axis];
      }
    }
    return new SweptBox(first.dimension, first.states, all);
  }
}
