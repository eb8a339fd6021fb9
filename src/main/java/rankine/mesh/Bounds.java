package rankine.mesh;

import java.util.Arrays;
import java.util.stream.Stream;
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

  /** The inverse of {@link #bits}. */
  public static Bounds ofBits(long[] bits) {
    double[] both = Arrays.stream(bits).mapToDouble(Double::longBitsToDouble).toArray();
    return new Bounds(
        Arrays.copyOf(both, both.length / 2),
        Arrays.copyOfRange(both, both.length / 2, both.length));
  }

  /** The two corners, as a message carries them. */
  public long[] bits() {
    return Stream.of(low, high)
        .flatMapToDouble(Arrays::stream)
        .mapToLong(Double::doubleToLongBits)
        .toArray();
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
    return new Bounds(
        SmallMatrices.scaled(-1, Arrays.copyOf(ends, low.length)),
        Arrays.copyOfRange(ends, low.length, ends.length));
  }
}
