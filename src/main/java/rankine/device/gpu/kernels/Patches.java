package rankine.device.gpu.kernels;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import rankine.device.kernel.Restriction;
import rankine.support.Ints;
import rankine.support.threads.Team;

/**
 * A rank's zones in groups of neighbours.
 *
 * @param size the places in a patch
 * @param zones by patch and place; a patch that is not full ends in {@link #NONE}
 * @param border the leading patches, which hold the zones on the rank's border
 */
record Patches(int size, int[] zones, int border) {
  static final int NONE = -1;

  private static final int MOST_PIECES = 4;

  /** Groups the zones into patches, by their places on a Z-curve. */
  static Patches of(Restriction restriction, long[] curve, int size, Team team) {
    IntArrayList zones = new IntArrayList(curve.length + 2 * size);
    group(curve, 0, restriction.borderZones(), size, zones, team);
    int border = zones.size() / size;
    group(curve, restriction.borderZones(), restriction.zones(), size, zones, team);
    return new Patches(size, zones.toArray(), border);
  }

  /**
   * Blocks take so many patches at a time. Where the last turn would leave most of them idle, this
   * halves or quarters its patches.
   */
  Patches inTurnsOf(int blocks) {
    int last = count() % blocks;
    if (count() < blocks || last == 0 || border > 0) {
      return this;
    }
    int piece = Math.max(1, size / Math.min(MOST_PIECES, Integer.highestOneBit(blocks / last)));
    IntArrayList cut = new IntArrayList(zones.length + blocks * size);
    cut.add(zones, 0, zones.length - last * size);
    for (int at = cut.size(); at < zones.length && zones[at] != NONE; at += piece) {
      cut.add(zones, at, piece);
      pad(cut, size);
    }
    return new Patches(size, cut.toArray(), border);
  }

  /** Whole boxes have the least surface, so they come first; the rest follow along the curve. */
  private static void group(
      long[] curve, int from, int to, int size, IntArrayList zones, Team team) {
    long[] sorted = Arrays.copyOfRange(curve, from, to);
    Arrays.sort(sorted);
    int[] along = new int[sorted.length];
    team.forRanges(
        along.length,
        (_, first, end) -> {
          for (int zone = from + first; zone < from + end; zone++) {
            along[Arrays.binarySearch(sorted, curve[zone])] = zone;
          }
        });
    IntArrayList rest = new IntArrayList();
    for (int i = 0; i < along.length; ) {
      if (i + size <= along.length
          && sorted[i] % size == 0
          && sorted[i + size - 1] == sorted[i] + size - 1) {
        zones.add(along, i, size);
        i += size;
      } else {
        rest.add(along[i++]);
      }
    }
    zones.addAll(rest);
    pad(zones, size);
  }

  private static void pad(IntArrayList zones, int size) {
    for (int end = Ints.roundUp(zones.size(), size); zones.size() < end; ) {
      zones.add(NONE);
    }
  }

  int count() {
    return zones.length / size;
  }

  int zonesIn(int patch) {
    int count = size;
    while (zones[patch * size + count - 1] == NONE) {
      count--;
    }
    return count;
  }
}
