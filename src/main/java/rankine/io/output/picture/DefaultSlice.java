package rankine.io.output.picture;

import java.util.Arrays;
import rankine.comm.Communicator;
import rankine.hydro.LaghosConventions;
import rankine.hydro.Scenario;
import rankine.io.plot.Range;

/** Chooses the plane z = constant of a 3D picture, if the user has chosen none. */
final class DefaultSlice {
  /** A plane gives way only to one that shows this many times as much, so that a series is calm. */
  private static final double BETTER = 1.5;

  private DefaultSlice() {}

  /** Collective. */
  static Slice of(Scenario scenario, Drawing drawing) {
    Range zs = drawing.extent(2);
    double origin = Math.clamp(0.0, zs.low(), zs.high());
    if (!scenario.isCase()) {
      boolean blast = scenario.laghos().flatMap(LaghosConventions::blastWave).isPresent();
      return new Slice(2, blast ? origin : zs.at(0.5));
    }
    if (!scenario.blasts().isEmpty()) {
      return new Slice(
          2, Math.clamp(scenario.blasts().getFirst().position()[2], zs.low(), zs.high()));
    }
    // A mesh is often a half or an eighth of a problem, whose centre then lies on one of its ends.
    double[] planes = {zs.at(0.5), origin, zs.low(), zs.high()};
    double[] contrasts =
        Arrays.stream(planes).map(at -> contrast(drawing, FieldMap.offFaces(at, zs))).toArray();
    int best = 0;
    for (int k = 1; k < planes.length; k++) {
      best = contrasts[k] > BETTER * contrasts[best] ? k : best;
    }
    return new Slice(2, planes[best]);
  }

  /** The standard deviation of the density beside a plane; round-off counts as none. */
  private static double contrast(Drawing drawing, double plane) {
    double[] moments = new double[3];
    for (int tile = 0; tile < drawing.tiles(); tile++) {
      double[] z = drawing.coordinate(tile, 2);
      if (FieldMap.crosses(z, plane)) {
        double[] density = drawing.quantity(tile, 0);
        for (int[] simplex : drawing.simplices) {
          int one = simplex[0];
          int other = simplex[simplex.length - 1];
          if ((z[one] > plane) != (z[other] > plane)) {
            double value = (density[one] + density[other]) / 2;
            moments[0]++;
            moments[1] += value;
            moments[2] += value * value;
          }
        }
      }
    }
    drawing.snapshot.comm().allReduce(moments, moments.length, Communicator.Reduction.SUM);
    double mean = moments[1] / moments[0];
    return moments[0] == 0
        ? 0
        : Math.sqrt(Math.max(moments[2] / moments[0] - mean * mean, 1e-8 * mean * mean));
  }
}
