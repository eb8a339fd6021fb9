package rankine.hydro.setup;

import java.util.Arrays;
import rankine.fem.space.Spaces;
import rankine.physics.formula.Interval;

/**
 * Tells whether a zone's points and nodes show all of a region's formulas. It serves one thread.
 */
final class Roughness {
  /**
   * The share of a formula's size by which its bounds or its interpolant may differ from its
   * samples.
   */
  private static final double ALLOWED = 0.015;

  /**
   * Bounds may reach this share further where the samples vary as much. A layer of a tenth of the
   * zone then errs by less than 1%.
   */
  private static final double MOST_HIDDEN = 0.06;

  private final RegionKernel kernel;
  private final Spaces spaces;
  private final int points;
  private final int samples;
  private final double[] interpolated;
  private final double[] work;

  /** At the quadrature points, summed over a quantity's components. */
  private final double[] squares;

  private final double[] missedSquares;

  enum Verdict {
    SMOOTH,
    /**
     * Bounds leave room for something between the samples. They depend on the axes, so only finer
     * samples can tell.
     */
    SUSPECT,
    /** The nodes' interpolant misses the quadrature points. */
    ROUGH
  }

  Roughness(RegionKernel kernel, Spaces spaces) {
    this.kernel = kernel;
    this.spaces = spaces;
    points = spaces.shape().points();
    samples = points + spaces.shape().nodes();
    interpolated = new double[points];
    squares = new double[points];
    missedSquares = new double[points];
    work = new double[spaces.rule().values().workDoubles()];
  }

  static Interval range(double[] values, int from, int to) {
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;
    for (int k = from; k < to; k++) {
      low = values[k] < low ? values[k] : low;
      high = values[k] > high ? values[k] : high;
    }
    return new Interval(low, high);
  }

  /** Takes the tables of a {@link ZoneFit}. */
  Verdict judge(double[][] places, double[][] values) {
    Interval[] box = new Interval[places.length];
    for (int c = 0; c < box.length; c++) {
      box[c] = range(places[c], 0, samples);
    }
    Verdict worst = Verdict.SMOOTH;
    for (int first = 0; first <= RegionKernel.VELOCITY; first++) {
      Verdict own =
          judge(box, values, first, first < RegionKernel.VELOCITY ? first + 1 : values.length);
      worst = own.compareTo(worst) > 0 ? own : worst;
    }
    return worst;
  }

  /** Of the quantity whose components are that range of the formulas. */
  private Verdict judge(Interval[] box, double[][] values, int from, int to) {
    if (!kernel.varies(from, to)) {
      return Verdict.SMOOTH;
    }
    Arrays.fill(squares, 0);
    Arrays.fill(missedSquares, 0);
    for (int k = from; k < to; k++) {
      spaces.rule().values().apply(values[k], points, interpolated, work);
      for (int q = 0; q < points; q++) {
        squares[q] += values[k][q] * values[k][q];
        missedSquares[q] += (interpolated[q] - values[k][q]) * (interpolated[q] - values[k][q]);
      }
    }
    double size = kernel.negligible[from];
    double missed = 0;
    for (int q = 0; q < points; q++) {
      size += Math.sqrt(squares[q]) / points;
      missed = Math.max(missed, missedSquares[q]);
    }
    if (!(Math.sqrt(missed) <= ALLOWED * size)) {
      return Verdict.ROUGH;
    }
    for (int k = from; k < to; k++) {
      Interval found = range(values[k], 0, samples);
      Interval sampled =
          new Interval(found.low() + kernel.offset(k), found.high() + kernel.offset(k));
      // The box around a slanted zone reaches beyond it, and so do the bounds of a smooth formula.
      double hidden = Math.max(ALLOWED * size, Math.min(found.width(), MOST_HIDDEN * size));
      if (!(kernel.formulas.get(k).bounds(box).excess(sampled) <= hidden)) {
        return Verdict.SUSPECT;
      }
    }
    return Verdict.SMOOTH;
  }
}
