package rankine.mesh.partition;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import rankine.comm.Communicator;
import rankine.comm.Placement;
import rankine.mesh.BaseMesh;
import rankine.mesh.topology.RefinedMesh;
import rankine.support.Ints;

/**
 * Divides a mesh among the hosts, by their counts of ranks. METIS groups the zones of a level that
 * is coarse enough for one rank to hold. The groups are laid end to end, and that row is cut into
 * the shares. If even the coarsest useful level is too large, the row is the space-filling curve.
 */
final class HostShares {
  /** METIS gets no refined level with more zones, which bounds its cost to about a second. */
  private static final int MOST_ZONES = 1 << 17;

  private static final int FEWEST_IN_A_GROUP = 8;

  /** A cut moves to the end of a group if that is within this share of one rank's zones. */
  private static final double SLACK = 0.0025;

  private final BaseMesh base;
  private final long[] curve;
  private final Communicator comm;
  private final Placement placement;
  private final Optional<Metis> metis;

  /** The level of {@link #groups}; -1 at first. */
  private int coarse = -1;

  /** The group of each zone of that level, along the curve. */
  private int[] groups = {};

  /**
   * Prepares the shares of the hosts of those ranks.
   *
   * @param curve the base zones along the curve
   * @param metis the library, which the first rank of each host must have, and no other
   */
  HostShares(BaseMesh base, long[] curve, Communicator comm, Optional<Metis> metis) {
    this.base = base;
    this.curve = curve;
    this.comm = comm;
    this.metis = metis;
    placement = comm.placement();
  }

  /** Those places in the row of some zones' descendants, of which each has 2^bits. */
  static long[] stretch(long[] zones, int bits, long from, long to) {
    return LongStream.range(from, to)
        .map(at -> (zones[(int) (at >> bits)] << bits) | (at & ((1L << bits) - 1)))
        .toArray();
  }

  /** The host's zones at that level, along the curve, on its first rank; else none. Collective. */
  long[] zones(int level) {
    int held = level;
    while (held > 0 && new RefinedMesh(base, held).zoneCount() > MOST_ZONES) {
      held--;
    }
    if (placement.hostCount() > 1 && held != coarse) {
      group(held);
    }
    if (metis.isEmpty()) {
      return new long[0];
    }
    int bits = base.dimension() * level;
    if (placement.hostCount() == 1) {
      return stretch(curve, bits, 0, (long) curve.length << bits);
    }
    // A zone's place on the curve stands for it until the end, so that sorting restores that order.
    long[] row = new long[groups.length];
    Arrays.setAll(row, i -> ((long) groups[i] << Integer.SIZE) | i);
    Arrays.sort(row);
    Arrays.setAll(row, i -> (int) row[i]);
    int finer = base.dimension() * (level - coarse);
    int host = placement.hostOf(comm.rank());
    long[] places = stretch(row, finer, cut(row, finer, host), cut(row, finer, host + 1));
    Arrays.sort(places);
    Arrays.setAll(
        places, i -> (curve[(int) (places[i] >> bits)] << bits) | (places[i] & ((1L << bits) - 1)));
    return places;
  }

  /** Groups of one size that no host has to split, if they are large enough. Collective. */
  private void group(int level) {
    coarse = level;
    RefinedMesh mesh = new RefinedMesh(base, level);
    groups = new int[Math.toIntExact(mesh.zoneCount())];
    int unit =
        IntStream.rangeClosed(1, placement.hostCount())
            .mapToObj(host -> BigInteger.valueOf(placement.ranksBefore(host)))
            .reduce(BigInteger.ZERO, BigInteger::gcd)
            .intValue();
    int count = Math.min(comm.size() / unit, groups.length / FEWEST_IN_A_GROUP);
    if (count >= placement.hostCount()) {
      if (comm.rank() == 0) {
        groups = metis.orElseThrow().partition(mesh, mesh.descendants(curve, 0), count);
      }
      comm.broadcast(groups);
    }
  }

  /** Where a host's share begins, among the descendants of the row, of which a zone has 2^bits. */
  private long cut(long[] row, int bits, int host) {
    long total = (long) row.length << bits;
    long even = Ints.shareStart(total, comm.size(), placement.ranksBefore(host));
    long slack = (long) (SLACK * (double) total / comm.size());
    long best = even;
    long nearest = slack + 1;
    for (long i = Math.max(1, (even - slack) >> bits);
        i < row.length && i << bits <= even + slack;
        i++) {
      long distance = Math.abs((i << bits) - even);
      if (groups[(int) row[(int) i]] != groups[(int) row[(int) i - 1]] && distance < nearest) {
        best = i << bits;
        nearest = distance;
      }
    }
    return best;
  }
}
