package rankine.hydro.boundary;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import rankine.hydro.Scenario;
import rankine.linalg.SmallMatrices;

/**
 * A node of a piston. Its velocity in the directions that are held is the w that best meets n · w =
 * n · V on all its faces, which is linear in the faces' velocities V.
 *
 * @param bound the projector on those directions
 * @param steady the part of w from the pistons whose velocity is constant
 */
record DrivenNode(int row, double[][] bound, double[] steady, List<Share> shares) {
  /**
   * The part of w from a piston with a formula.
   *
   * @param responses w for a unit velocity along each axis
   */
  record Share(Scenario.Piston piston, double[][] responses) {}

  /**
   * The other arguments are by the contacts' places. Collective.
   *
   * @param speeds above 0 for a node of a piston
   * @param free the projectors on the directions that are not held
   * @param spreads Σ n nᵀ
   */
  static List<DrivenNode> all(
      Scenario scenario,
      WallContacts contacts,
      double[] speeds,
      double[][][] free,
      double[][][] spreads) {
    int[] places = IntStream.range(0, speeds.length).filter(i -> speeds[i] > 0).toArray();
    double[] counts = contacts.fold(_ -> 1, Double::sum);
    double[][] velocities = contacts.sum(contact -> contact.wall().velocity());
    double[][] pushes =
        contacts.sum(
            contact ->
                SmallMatrices.scaled(
                    SmallMatrices.dot(contact.normal(), contact.wall().velocity()),
                    contact.normal()));
    List<DrivenNode> nodes = new ArrayList<>();
    for (int i : places) {
      double[] steady =
          fit(free[i], spreads[i], pushes[i], SmallMatrices.scaled(1 / counts[i], velocities[i]));
      nodes.add(new DrivenNode(contacts.rows[i], bound(free[i]), steady, new ArrayList<>()));
    }
    for (Map.Entry<Integer, Scenario.Condition> entry :
        new TreeMap<>(scenario.conditions()).entrySet()) {
      if (entry.getValue() instanceof Scenario.Piston piston) {
        int tag = entry.getKey();
        double[] own = contacts.fold(contact -> contact.piston() == tag ? 1 : 0, Double::sum);
        double[][][] ownSpreads = contacts.spreads(contact -> contact.piston() == tag);
        for (int k = 0; k < places.length; k++) {
          int i = places[k];
          if (own[i] > 0) {
            double[][] means =
                SmallMatrices.matrix(free[i].length, (a, b) -> a == b ? own[i] / counts[i] : 0);
            double[][] responses = new double[means.length][];
            Arrays.setAll(responses, b -> fit(free[i], spreads[i], ownSpreads[i][b], means[b]));
            nodes.get(k).shares().add(new Share(piston, responses));
          }
        }
      }
    }
    return nodes;
  }

  /** I - P, without the round-off that a projector along the axes may have off its diagonal. */
  private static double[][] bound(double[][] free) {
    double[][] bound = SmallMatrices.matrix(free.length, (a, b) -> (a == b ? 1 : 0) - free[a][b]);
    return Slip.followsAxes(free)
        ? SmallMatrices.matrix(free.length, (a, b) -> Math.rint(bound[a][b]))
        : bound;
  }

  /** w for push = Σ n n · V and the faces' mean V. */
  private static double[] fit(double[][] free, double[][] spread, double[] push, double[] mean) {
    double[][] bound = bound(free);
    // The small shift settles the directions that no normal has a part in, as at the tip of a slit.
    double[][] system =
        SmallMatrices.matrix(
            free.length,
            (a, b) ->
                SmallMatrices.dot(bound[a], SmallMatrices.times(spread, bound[b]))
                    + free[a][b]
                    + (a == b ? 1e-13 : 0));
    double[] rest =
        SmallMatrices.times(bound, SmallMatrices.plus(push, -1, SmallMatrices.times(spread, mean)));
    return SmallMatrices.times(
        bound,
        SmallMatrices.norm(rest) > 1e-12 * SmallMatrices.norm(mean)
            ? SmallMatrices.plus(mean, 1, SmallMatrices.solve(system, rest))
            : mean);
  }

  /** w, if the node is at x at that time. */
  double[] velocity(double[] x, double time, BoundaryFormulas formulas) {
    double[] w = steady;
    for (Share share : shares) {
      for (int axis = 0; axis < x.length; axis++) {
        double speed = formulas.at(share.piston().velocity().get(axis), x, time);
        w = SmallMatrices.plus(w, speed, share.responses()[axis]);
      }
    }
    return w;
  }
}
