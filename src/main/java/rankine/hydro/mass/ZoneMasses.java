package rankine.hydro.mass;

import java.util.Arrays;
import rankine.device.Batching;
import rankine.fem.space.Spaces;
import rankine.support.Ints;
import rankine.support.threads.Team;

/** Each zone's mass, and how it is spread along each of the zone's axes. */
final class ZoneMasses {
  /** The point weights that are fetched from the device at a time. */
  private static final int CHUNK = 1 << 19;

  final double[] logMasses;
  private final int dimension;
  private final double[] weights;

  /** By zone, axis and point along it: the share of the mass. Empty if all zones are even. */
  private final double[] shares;

  /** Equal and even zones, for masses that will change. */
  ZoneMasses(Spaces spaces) {
    dimension = spaces.dimension();
    weights = spaces.shape().weights();
    logMasses = new double[spaces.zoneCount()];
    shares = new double[0];
  }

  /** A zone is even if ρ0 det J0 is constant in it. */
  ZoneMasses(Spaces spaces, MassWeights masses, boolean allEven, Team team) {
    dimension = spaces.dimension();
    weights = spaces.shape().weights();
    int zones = spaces.zoneCount();
    logMasses = new double[zones];
    shares = new double[allEven ? 0 : zones * dimension * weights.length];
    if (allEven) {
      Arrays.setAll(logMasses, zone -> StrictMath.log(masses.greatestDensities()[zone]));
      return;
    }
    Batching batching = spaces.batching();
    int points = spaces.shape().points();
    int step = Ints.roundUp(Math.min(zones, Math.ceilDiv(CHUNK, points)), batching.lanes());
    double[] chunk = new double[step * points];
    for (int first = 0; first < zones; first += step) {
      int count = Math.min(step, zones - first);
      masses.weights().read((long) first * points, chunk, (int) batching.length(count, points));
      int start = first;
      team.forRanges(
          count,
          (_, from, to) -> {
            for (int zone = from; zone < to; zone++) {
              measure(start + zone, chunk, batching.at(zone, points, 0), batching.lanes());
            }
          });
    }
  }

  private void measure(int zone, double[] chunk, int first, int lanes) {
    int count = weights.length;
    int at = zone * dimension * count;
    double mass = 0;
    for (int k = 0, place = first; k < (dimension > 2 ? count : 1); k++) {
      for (int j = 0; j < (dimension > 1 ? count : 1); j++) {
        double line = 0;
        for (int i = 0; i < count; i++, place += lanes) {
          shares[at + i] += chunk[place];
          line += chunk[place];
        }
        for (int axis = 1; axis < dimension; axis++) {
          shares[at + axis * count + (axis == 1 ? j : k)] += line;
        }
        mass += line;
      }
    }
    for (int i = 0; i < dimension * count; i++) {
      shares[at + i] /= mass;
    }
    logMasses[zone] = StrictMath.log(mass);
  }

  /** Adds the zone's shares, point by point from that face to the opposite one. */
  void addShares(int zone, int face, double[] sums) {
    int first = (zone * dimension + (face >> 1)) * weights.length;
    for (int i = 0; i < sums.length; i++) {
      sums[i] +=
          shares.length == 0
              ? weights[i]
              : shares[first + ((face & 1) == 0 ? i : sums.length - 1 - i)];
    }
  }
}
