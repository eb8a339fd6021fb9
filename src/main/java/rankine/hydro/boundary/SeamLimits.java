package rankine.hydro.boundary;

import java.util.Arrays;
import rankine.comm.Communicator;
import rankine.fem.space.BoundaryFace;
import rankine.hydro.Scenario;
import rankine.mesh.Periods;
import rankine.physics.Symmetry;
import rankine.physics.formula.Profile;
import rankine.support.BadInputException;

/** Refuses the cases whose symmetry or pistons would tear a periodic mesh at its seams. */
final class SeamLimits {
  /** A piston's formulas are compared at so many times. */
  private static final int TIMES = 16;

  /** The share of a piston's top speed by which a node's images may differ. */
  private static final double ALIKE = 1e-8;

  private SeamLimits() {}

  /** Collective. */
  static void check(Faces boundary, double finalTime) {
    Periods periods = boundary.spaces().periods();
    Scenario scenario = boundary.scenario();
    if (periods.isEmpty()) {
      return;
    }
    if (scenario.symmetry() != Symmetry.PLANAR
        && periods.movesAlong(scenario.symmetry().radialAxis())) {
      throw new BadInputException(
          "%s: the mesh is periodic along %c, but under its symmetry that is the radius. Drop one of the two.",
          scenario.where(), "xy".charAt(scenario.symmetry().radialAxis()));
    }
    for (BoundaryCondition condition : scenario.conditions()) {
      for (int c = 0; c < condition.velocity().size(); c++) {
        if ((condition.velocity().get(c).formula().uses() & ((1 << boundary.dimension()) - 1))
            != 0) {
          compareImages(boundary, condition, condition.velocity().get(c), finalTime);
        }
      }
    }
  }

  private static void compareImages(
      Faces boundary, BoundaryCondition piston, Profile velocity, double finalTime) {
    int[] rows = BoundaryFace.rows(boundary.where(piston::equals)).distinct().toArray();
    // The top speed, and the greatest difference.
    double[] largest = new double[2];
    for (int k = 0; k < TIMES; k++) {
      double[] own = new double[boundary.spaces().rows()];
      Arrays.fill(own, Double.NEGATIVE_INFINITY);
      for (int row : rows) {
        double[] event = Arrays.copyOf(boundary.position(row), boundary.dimension() + 1);
        // The golden ratio keeps the times out of step with any frequency.
        event[boundary.dimension()] = finalTime * (k * 0.6180339887 % 1);
        own[row] = velocity.at(event);
      }
      double[] greatest = own.clone();
      boundary.spaces().shared().merge(greatest, Math::max);
      for (int row : rows) {
        largest[0] = Math.max(largest[0], Math.abs(own[row]));
        largest[1] = Math.max(largest[1], greatest[row] - own[row]);
      }
    }
    boundary.machine().comm().allReduce(largest, largest.length, Communicator.Reduction.MAX);
    if (largest[1] > ALIKE * largest[0]) {
      throw new BadInputException(
          "%s differs by %.3g between the mesh's periodic sides, which would tear them apart. Give it the mesh's period.",
          velocity.where(), largest[1]);
    }
  }
}
