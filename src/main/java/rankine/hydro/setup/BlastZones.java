package rankine.hydro.setup;

import com.carrotsearch.hppc.LongIntHashMap;
import java.util.Map;
import java.util.TreeMap;
import rankine.comm.Communicator;
import rankine.fem.space.Spaces;
import rankine.mesh.partition.Subdomain;
import rankine.mesh.topology.RefinedMesh;
import rankine.support.BadInputException;

/** The zones with a vertex at the origin, where a blast's energy goes. */
final class BlastZones {
  /**
   * How far a curved zone may reach beyond the box around its corners, in lengths of that box's
   * longest side.
   */
  private static final double BULGE = 1;

  private final RefinedMesh mesh;
  private final double blastEnergy;
  private final double tolerance;

  /** The corner at the origin, by global zone. */
  private final LongIntHashMap corners = new LongIntHashMap();

  /** Searches the subdomain's base zones, descending only where the origin is near. Collective. */
  BlastZones(Subdomain subdomain, double blastEnergy, double tolerance, Communicator comm) {
    mesh = subdomain.mesh();
    this.blastEnergy = blastEnergy;
    this.tolerance = tolerance;
    if (blastEnergy == 0) {
      return;
    }
    long searched = -1;
    for (long zone : subdomain.zones()) {
      if (mesh.baseZone(zone) != searched) {
        searched = mesh.baseZone(zone);
        search(searched, 0);
      }
    }
    if (comm.max(corners.size()) == 0) {
      throw new BadInputException(
          "the blast needs a mesh vertex at the origin, and none lies within "
              + tolerance
              + " of it. Move the mesh so that one does, or raise -dtol.");
    }
  }

  private void search(long zone, int level) {
    int dimension = mesh.dimension();
    RefinedMesh here = new RefinedMesh(mesh.base(), level);
    double[][] references = mesh.referenceCorners();
    double[] image = new double[dimension];
    double[] low = new double[dimension];
    double[] high = new double[dimension];
    double nearest = Double.POSITIVE_INFINITY;
    int nearestCorner = 0;
    for (int corner = 0; corner < references.length; corner++) {
      here.position(zone, references[corner], image);
      double squared = 0;
      for (int axis = 0; axis < dimension; axis++) {
        squared += image[axis] * image[axis];
        low[axis] = corner == 0 ? image[axis] : Math.min(low[axis], image[axis]);
        high[axis] = corner == 0 ? image[axis] : Math.max(high[axis], image[axis]);
      }
      nearestCorner = squared < nearest ? corner : nearestCorner;
      nearest = Math.min(nearest, squared);
    }
    if (level == mesh.levels()) {
      if (Math.sqrt(nearest) <= tolerance) {
        corners.put(zone, nearestCorner);
      }
    } else if (mayHoldOrigin(low, high)) {
      for (int child = 0; child < 1 << dimension; child++) {
        search((zone << dimension) | child, level + 1);
      }
    }
  }

  private boolean mayHoldOrigin(double[] low, double[] high) {
    double longest = 0;
    double distance = 0;
    for (int axis = 0; axis < low.length; axis++) {
      longest = Math.max(longest, high[axis] - low[axis]);
      distance = Math.max(distance, Math.max(low[axis], -high[axis]));
    }
    return distance <= tolerance + BULGE * longest;
  }

  /**
   * Adds one multiple of each such corner's Bernstein function to the energy, so that the gas gains
   * its orthant's share of the blast. Collective.
   *
   * @param moments the mass that goes with each energy unknown
   */
  void deposit(Spaces spaces, double[] moments, double[] energy, Communicator comm) {
    if (blastEnergy == 0) {
      return;
    }
    double[][] nodes = spaces.element().localPoints();
    int l2Dofs = spaces.shape().l2Dofs();
    Map<Integer, Double> profile = new TreeMap<>();
    double integral = 0;
    for (int zone = 0; zone < spaces.zoneCount(); zone++) {
      int corner = corners.getOrDefault(spaces.globalZone(zone), -1);
      for (int item = 0; corner >= 0 && item < l2Dofs; item++) {
        double value = spaces.element().cornerFunction(corner, nodes[item]);
        int at = spaces.batching().at(zone, l2Dofs, item);
        profile.put(at, value);
        integral += value * moments[at];
      }
    }
    double factor = blastEnergy / (1 << spaces.dimension()) / comm.sum(integral);
    profile.forEach((at, value) -> energy[at] += factor * value);
  }
}
