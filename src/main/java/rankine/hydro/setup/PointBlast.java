package rankine.hydro.setup;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import rankine.comm.Communicator;
import rankine.fem.space.Spaces;
import rankine.hydro.Scenario;
import rankine.linalg.SmallMatrices;
import rankine.support.BadInputException;

/**
 * Puts a blast's energy into the zones that hold its point. In each, the profile blends the
 * corners' Bernstein functions by their nearness to the point, so at a vertex it is that of Laghos.
 */
record PointBlast(Spaces spaces, double[][] positions, Scenario.Blast blast) {
  /** A point this near to a face, in reference coordinates, lies on it. */
  private static final double NEAR = 1e-8;

  private static final double STEP = 1e-6;
  private static final int NEWTON_STEPS = 30;

  /**
   * Collective.
   *
   * @param moments the mass that goes with each energy unknown
   */
  void deposit(double[] moments, double[] energy, Communicator comm) {
    double[][] nodes = spaces.element().localPoints();
    Map<Integer, Double> profile = new TreeMap<>();
    for (double[] point : spaces.mesh().base().images(blast.position())) {
      for (int zone = 0; zone < spaces.zoneCount(); zone++) {
        double[] shares =
            isNear(zone, point) ? cornerShares(spaces.globalZone(zone), point) : new double[0];
        for (int corner = 0; corner < shares.length; corner++) {
          for (int item = 0; item < nodes.length; item++) {
            profile.merge(
                spaces.batching().at(zone, nodes.length, item),
                shares[corner] * spaces.element().cornerFunction(corner, nodes[item]),
                Double::sum);
          }
        }
      }
    }
    double integral =
        comm.sum(
            profile.entrySet().stream()
                .mapToDouble(entry -> entry.getValue() * moments[entry.getKey()])
                .sum());
    if (!(integral > 0)) {
      throw new BadInputException(
          "%s: the blast at %s lies outside the mesh. Move it inside.",
          blast.where(), SmallMatrices.text(blast.position()));
    }
    profile.forEach((at, value) -> energy[at] += blast.energy() / integral * value);
  }

  /** Whether the point is in the box around the zone's nodes, widened by half its longest side. */
  private boolean isNear(int zone, double[] point) {
    int nodes = spaces.shape().nodes();
    double longest = 0;
    double distance = 0;
    for (int c = 0; c < positions.length; c++) {
      double low = Double.POSITIVE_INFINITY;
      double high = Double.NEGATIVE_INFINITY;
      for (int node = 0; node < nodes; node++) {
        double offset =
            positions[c][spaces.restriction().nodeRows()[spaces.batching().at(zone, nodes, node)]]
                - point[c];
        low = Math.min(low, offset);
        high = Math.max(high, offset);
      }
      longest = Math.max(longest, high - low);
      distance = Math.max(distance, Math.max(low, -high));
    }
    return distance <= longest / 2;
  }

  /** The point's multilinear or barycentric coordinates; none if it is outside the zone. */
  private double[] cornerShares(long zone, double[] point) {
    double[] reference = locate(zone, point);
    double[][] corners = spaces.mesh().referenceCorners();
    double[] shares = new double[corners.length];
    for (int corner = 0; corner < shares.length; corner++) {
      double share = 1;
      if (spaces.isSimplicial()) {
        share = corner == 0 ? 1 - Arrays.stream(reference).sum() : reference[corner - 1];
      } else {
        for (int axis = 0; axis < reference.length; axis++) {
          share *= corners[corner][axis] == 0 ? 1 - reference[axis] : reference[axis];
        }
      }
      if (!(share > -NEAR)) {
        return new double[0];
      }
      shares[corner] = share < NEAR ? 0 : share;
    }
    return shares;
  }

  /** The point's reference coordinates, by Newton's method; not numbers if that fails. */
  private double[] locate(long zone, double[] point) {
    double[] reference = new double[positions.length];
    Arrays.fill(reference, 0.25);
    for (int iteration = 0;
        iteration < NEWTON_STEPS && SmallMatrices.norm(reference) < 10;
        iteration++) {
      double[] image = image(zone, reference);
      double[][] columns = new double[image.length][];
      for (int axis = 0; axis < columns.length; axis++) {
        double[] moved = reference.clone();
        moved[axis] += STEP;
        columns[axis] = SmallMatrices.plus(image(zone, moved), -1, image);
      }
      double[] change =
          SmallMatrices.solve(
              SmallMatrices.matrix(image.length, (c, axis) -> columns[axis][c] / STEP),
              SmallMatrices.plus(point, -1, image));
      reference = SmallMatrices.plus(reference, 1, change);
      if (SmallMatrices.norm(change) < NEAR / 10) {
        return reference;
      }
    }
    Arrays.fill(reference, Double.NaN);
    return reference;
  }

  private double[] image(long zone, double[] reference) {
    double[] image = new double[reference.length];
    spaces.mesh().position(zone, reference, image);
    return image;
  }
}
