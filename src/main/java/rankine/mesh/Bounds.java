package rankine.mesh;

import java.util.Arrays;
import rankine.comm.Communicator;
import rankine.linalg.SmallMatrices;

/** A box with sides along the axes. */
public record Bounds(double[] low, double[] high) {
  /** The bounds of no points yet. */
  public static Bounds empty(int dimension) {
    Bounds box = new Bounds(new double[dimension], new double[dimension]);
    Arrays.fill(box.low, Double.POSITIVE_INFINITY);
    Arrays.fill(box.high, Double.NEGATIVE_INFINITY);
    return box;
  }

  /** The inverse of {@link #corners}. */
  public static Bounds ofCorners(double[] both) {
    return new Bounds(
        Arrays.copyOf(both, both.length / 2),
        Arrays.copyOfRange(both, both.length / 2, both.length));
  }

  /** The two corners, as a message carries them. */
  public double[] corners() {
    return SmallMatrices.flat(low, high);
  }

  /** Whether the boxes have a point in common. */
  public boolean meets(Bounds other) {
    for (int axis = 0; axis < low.length; axis++) {
      if (!(low[axis] <= other.high[axis] && other.low[axis] <= high[axis])) {
        return false;
      }
    }
    return true;
  }

  /** Grows to hold the point whose coordinates start at {@code first}. */
  public void include(double[] coordinates, int first) {
    for (int axis = 0; axis < low.length; axis++) {
      low[axis] = Math.min(low[axis], coordinates[first + axis]);
      high[axis] = Math.max(high[axis], coordinates[first + axis]);
    }
  }

  public double width(int axis) {
    return high[axis] - low[axis];
  }

  public double longestSide() {
    double longest = 0;
    for (int axis = 0; axis < low.length; axis++) {
      longest = Math.max(longest, width(axis));
    }
    return longest;
  }

  /** How far a point lies outside it, along the axis where that is furthest. */
  public double distance(double[] point) {
    double distance = 0;
    for (int axis = 0; axis < low.length; axis++) {
      distance = Math.max(distance, Math.max(low[axis] - point[axis], point[axis] - high[axis]));
    }
    return distance;
  }

  /** The box round some rows of a field, which is given by component. */
  public static Bounds around(double[][] field, int[] rows) {
    Bounds box = empty(field.length);
    for (int axis = 0; axis < field.length; axis++) {
      for (int row : rows) {
        box.low[axis] = Math.min(box.low[axis], field[axis][row]);
        box.high[axis] = Math.max(box.high[axis], field[axis][row]);
      }
    }
    return box;
  }

  /** With a margin all round, which holds what curved zones bulge beyond their nodes. */
  public Bounds widened() {
    return widened(0.25);
  }

  /** With a margin of that share of its width on each side. */
  public Bounds widened(double share) {
    double[] widths = SmallMatrices.plus(high, -1, low);
    return new Bounds(
        SmallMatrices.plus(low, -share, widths), SmallMatrices.plus(high, share, widths));
  }

  public Bounds shifted(double[] shift) {
    return new Bounds(SmallMatrices.plus(low, 1, shift), SmallMatrices.plus(high, 1, shift));
  }

  /** The box round those of all ranks. Collective. */
  public Bounds overRanks(Communicator comm) {
    double[] ends = SmallMatrices.flat(SmallMatrices.scaled(-1, low), high);
    comm.allReduce(ends, ends.length, Communicator.Reduction.MAX);
    Bounds all = ofCorners(ends);
    return new Bounds(SmallMatrices.scaled(-1, all.low), all.high);
  }
}
