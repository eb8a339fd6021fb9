package rankine.hydro.setup;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongIntHashMap;
import java.util.Map;
import java.util.TreeMap;
import rankine.comm.Communicator;
import rankine.fem.space.Spaces;
import rankine.mesh.Bounds;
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

  /** By global zone, a bit for each corner at the origin or at one of its periodic images. */
  private final LongIntHashMap corners = new LongIntHashMap();

  /** How many of those images are vertices. Each has an orthant of the blast. */
  private int orthants;

  /** Searches the rank's base zones, descending only where the origin is near. Collective. */
  BlastZones(Spaces spaces, double blastEnergy, double tolerance, Communicator comm) {
    mesh = spaces.mesh();
    this.blastEnergy = blastEnergy;
    this.tolerance = tolerance;
    if (blastEnergy == 0) {
      return;
    }
    for (double[] origin : mesh.base().images(new double[mesh.dimension()])) {
      boolean found = false;
      LongHashSet searched = new LongHashSet();
      for (int zone = 0; zone < spaces.zoneCount(); zone++) {
        long base = mesh.baseZone(spaces.globalZone(zone));
        found |= searched.add(base) && search(base, 0, origin);
      }
      orthants += (int) comm.max(found ? 1 : 0);
    }
    if (orthants == 0) {
      throw new BadInputException(
          "the blast needs a mesh vertex at the origin, and none lies within "
              + tolerance
              + " of it. Move the mesh so that one does, or raise -dtol.");
    }
  }

  private boolean search(long zone, int level, double[] origin) {
    int dimension = mesh.dimension();
    RefinedMesh here = new RefinedMesh(mesh.base(), level);
    double[][] references = mesh.referenceCorners();
    double[] image = new double[dimension];
    Bounds box = Bounds.empty(dimension);
    double nearest = Double.POSITIVE_INFINITY;
    int nearestCorner = 0;
    for (int corner = 0; corner < references.length; corner++) {
      here.position(zone, references[corner], image);
      box.include(image, 0);
      double squared = 0;
      for (int axis = 0; axis < dimension; axis++) {
        squared += (image[axis] - origin[axis]) * (image[axis] - origin[axis]);
      }
      nearestCorner = squared < nearest ? corner : nearestCorner;
      nearest = Math.min(nearest, squared);
    }
    boolean found = level == mesh.levels() && Math.sqrt(nearest) <= tolerance;
    if (found) {
      corners.put(zone, corners.get(zone) | (1 << nearestCorner));
    } else if (level < mesh.levels()
        && box.distance(origin) <= tolerance + BULGE * box.longestSide()) {
      for (int child = 0; child < 1 << dimension; child++) {
        found |= search((zone << dimension) | child, level + 1, origin);
      }
    }
    return found;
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
      int bits = corners.get(spaces.globalZone(zone));
      for (int item = 0; bits != 0 && item < l2Dofs; item++) {
        double value = 0;
        for (int rest = bits; rest != 0; rest &= rest - 1) {
          value +=
              spaces.element().cornerFunction(Integer.numberOfTrailingZeros(rest), nodes[item]);
        }
        int at = spaces.batching().at(zone, l2Dofs, item);
        profile.put(at, value);
        integral += value * moments[at];
      }
    }
    double factor = orthants * blastEnergy / (1 << spaces.dimension()) / comm.sum(integral);
    profile.forEach((at, value) -> energy[at] += factor * value);
  }
}
