package rankine.device.kernel;

import rankine.device.expr.Program;
import rankine.support.Ints;

/**
 * A point function for arrays of points, with one strip for each input and output.
 *
 * @param function its first output is a rate, whose maximum is wanted
 * @param stride the distance between strips, from {@link #strideFor}
 */
public record PointProgram(Program function, int inputs, int stride) {
  /** Kernels may read and write up to the next multiple of this many points. */
  public static final int PADDING = 128;

  /** The odd cache lines keep the strips out of each other's cache sets. */
  public static int strideFor(int points) {
    return Ints.roundUp(points, PADDING) + 16;
  }

  public int outputs() {
    return function.outputs().size();
  }
}
