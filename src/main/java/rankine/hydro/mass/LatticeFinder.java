package rankine.hydro.mass;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Divides a rank's zones into lattices. Each grows from one zone, by a layer in each direction in
 * turn, for as long as whole layers fit. It looks only at which zones meet, so a lattice may span
 * base zones, however they are turned.
 */
final class LatticeFinder {
  /**
   * A layer must have nearly the masses of the one before it times a constant, as only that is a
   * Kronecker product. This is the widest range of the logarithms of the ratios.
   */
  private static final double MOST_SPREAD = StrictMath.log(2);

  private final ZoneFaces faces;
  private final double[] logMasses;
  private final int dimension;

  /** By zone: the number of its lattice, from 1; its orientation; and its place, axis by axis. */
  private final int[] owners;

  private final int[] orientations;
  private final int[] places;

  /** Of the growing lattice: its zones; by direction, its outermost zones and their place. */
  private final IntArrayList members = new IntArrayList();

  private final IntArrayList[] fronts;
  private final int[] ends;
  private int number;

  private LatticeFinder(ZoneFaces faces, double[] logMasses) {
    this.logMasses = logMasses;
    this.faces = faces;
    dimension = faces.dimension;
    owners = new int[logMasses.length];
    orientations = new int[owners.length];
    places = new int[owners.length * dimension];
    fronts = new IntArrayList[2 * dimension];
    Arrays.setAll(fronts, _ -> new IntArrayList());
    ends = new int[fronts.length];
  }

  static List<ZoneLattice> find(ZoneFaces faces, double[] logMasses) {
    LatticeFinder finder = new LatticeFinder(faces, logMasses);
    List<ZoneLattice> lattices = new ArrayList<>();
    // The zones on a rank's ragged border come first, and would cut the rest into small pieces.
    for (int zone = logMasses.length - 1; zone >= 0; zone--) {
      if (finder.owners[zone] == 0) {
        lattices.add(finder.grow(zone));
      }
    }
    return lattices;
  }

  private ZoneLattice grow(int seed) {
    owners[seed] = ++number;
    orientations[seed] = ZoneFaces.UPRIGHT;
    Arrays.fill(places, seed * dimension, (seed + 1) * dimension, 0);
    Arrays.fill(ends, 0);
    members.elementsCount = 0;
    members.add(seed);
    for (IntArrayList front : fronts) {
      front.elementsCount = 0;
      front.add(seed);
    }
    for (int open = (1 << fronts.length) - 1; open != 0; ) {
      for (int direction = 0; direction < fronts.length; direction++) {
        if (((open >> direction) & 1) != 0 && !extend(direction)) {
          open ^= 1 << direction;
        }
      }
    }
    return arranged();
  }

  private int extent(int axis) {
    return ends[2 * axis + 1] - ends[2 * axis] + 1;
  }

  private boolean extend(int direction) {
    int first = members.size();
    if (!claimLayer(direction) || !isKnit(first, direction)) {
      while (members.size() > first) {
        owners[members.get(members.size() - 1)] = 0;
        members.elementsCount--;
      }
      return false;
    }
    ends[direction] += 2 * (direction & 1) - 1;
    fronts[direction].elementsCount = 0;
    for (int k = first; k < members.size(); k++) {
      int zone = members.get(k);
      for (int side = 0; side < fronts.length; side++) {
        if (places[zone * dimension + (side >> 1)] == ends[side]) {
          fronts[side].add(zone);
        }
      }
    }
    return true;
  }

  private boolean claimLayer(int direction) {
    double least = Double.POSITIVE_INFINITY;
    double greatest = Double.NEGATIVE_INFINITY;
    for (int k = 0; k < fronts[direction].size(); k++) {
      int zone = fronts[direction].get(k);
      int next = faces.neighbour(zone, orientations[zone], direction);
      if (next == ZoneFaces.NONE || owners[next] != 0) {
        return false;
      }
      orientations[next] = faces.orientationAcross(zone, orientations[zone], direction);
      least = Math.min(least, logMasses[next] - logMasses[zone]);
      greatest = Math.max(greatest, logMasses[next] - logMasses[zone]);
      if (orientations[next] == ZoneFaces.NONE || greatest - least > MOST_SPREAD) {
        return false;
      }
      owners[next] = number;
      members.add(next);
      for (int axis = 0; axis < dimension; axis++) {
        places[next * dimension + axis] = places[zone * dimension + axis];
      }
      places[next * dimension + (direction >> 1)] += 2 * (direction & 1) - 1;
    }
    return true;
  }

  /** Whether the new layer's zones meet one another, which they do not at an irregular edge. */
  private boolean isKnit(int first, int direction) {
    for (int k = first; k < members.size(); k++) {
      int zone = members.get(k);
      for (int axis = 0; axis < dimension; axis++) {
        if (axis != direction >> 1
            && places[zone * dimension + axis] > ends[2 * axis]
            && !follows(zone, faces.neighbour(zone, orientations[zone], 2 * axis), axis)) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean follows(int zone, int before, int along) {
    boolean follows = before != ZoneFaces.NONE && owners[before] == number;
    for (int axis = 0; follows && axis < dimension; axis++) {
      int step = places[zone * dimension + axis] - places[before * dimension + axis];
      follows = step == (axis == along ? 1 : 0);
    }
    return follows;
  }

  private ZoneLattice arranged() {
    int[] extents = IntStream.range(0, dimension).map(this::extent).toArray();
    int[] zones = new int[members.size()];
    int[] turns = new int[zones.length];
    for (int k = 0; k < zones.length; k++) {
      int zone = members.get(k);
      int at = 0;
      for (int axis = dimension - 1; axis >= 0; axis--) {
        at = at * extents[axis] + places[zone * dimension + axis] - ends[2 * axis];
      }
      zones[at] = zone;
      turns[at] = orientations[zone];
    }
    return new ZoneLattice(extents, zones, turns);
  }
}
