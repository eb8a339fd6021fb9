package rankine.hydro.setup;

import java.util.Arrays;
import rankine.linalg.SmallMatrices;

/** The integrals of a region's formulas over one zone. */
final class ZoneTotals {
  double volume;
  double mass;

  /** Of the pressure, or of ρ e if the region gives e; and of that quantity's size. */
  double heat;

  double heatSize;
  final double[] momentum;

  /** Of ρ |v|. */
  double momentumSize;

  double kinetic;

  ZoneTotals(int dimension) {
    momentum = new double[dimension];
  }

  /**
   * Adds so many points. One that is not finite is left out, as it may lie just outside a curved
   * zone.
   *
   * @param values by a {@link RegionKernel}'s formula, and by point
   */
  void add(double[] volumes, double[][] values, int count, boolean isPressure) {
    for (int q = 0; q < count; q++) {
      double own = volumes[q] * values[RegionKernel.DENSITY][q];
      double held = (isPressure ? volumes[q] : own) * values[RegionKernel.HEAT][q];
      double square = 0;
      for (int c = 0; c < momentum.length; c++) {
        square += values[RegionKernel.VELOCITY + c][q] * values[RegionKernel.VELOCITY + c][q];
      }
      if (Double.isFinite(own + held + square)) {
        volume += volumes[q];
        mass += own;
        heat += held;
        heatSize += Math.abs(held);
        for (int c = 0; c < momentum.length && square > 0; c++) {
          momentum[c] += own * values[RegionKernel.VELOCITY + c][q];
        }
        momentumSize += square > 0 ? own * Math.sqrt(square) : 0;
        kinetic += own * square / 2;
      }
    }
  }

  /** The totals of another volume with the same means. */
  ZoneTotals scaledTo(double other) {
    double factor = other / volume;
    ZoneTotals scaled = new ZoneTotals(momentum.length);
    scaled.volume = other;
    scaled.mass = factor * mass;
    scaled.heat = factor * heat;
    scaled.heatSize = factor * heatSize;
    Arrays.setAll(scaled.momentum, c -> factor * momentum[c]);
    scaled.momentumSize = factor * momentumSize;
    scaled.kinetic = factor * kinetic;
    return scaled;
  }

  /** Whether the other's mass and heat are within that share of these. */
  boolean holdsSame(ZoneTotals other, double share) {
    return Math.abs(other.mass - mass) <= share * mass
        && Math.abs(other.heat - heat) <= share * heatSize;
  }

  /**
   * Whether the other's momentum and kinetic energy are within that share of these, or of those at
   * the least speed.
   */
  boolean movesSame(ZoneTotals other, double share, double leastSpeed) {
    return SmallMatrices.norm(SmallMatrices.plus(other.momentum, -1, momentum))
            <= share * (momentumSize + mass * leastSpeed)
        && Math.abs(other.kinetic - kinetic)
            <= share * (2 * kinetic + mass * leastSpeed * leastSpeed);
  }
}
