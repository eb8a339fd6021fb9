package rankine.io.output;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import org.apache.commons.lang3.ArrayUtils;
import rankine.comm.Communicator;
import rankine.comm.CrystalRouter;
import rankine.fem.space.Spaces;
import rankine.support.BadInputException;

/**
 * Some zones with their fields, in the order of their global numbers. A zone's record is its number
 * and then the bits of each field's coefficients, which is how it travels between ranks.
 */
final class ZoneRecords {
  /** What one message can hold. */
  private static final int MOST_LONGS = (1 << 28) - 2;

  /** One rank takes some seconds to write so many as text. */
  private static final int DOMAIN_LONGS = 1 << 25;

  final Spaces spaces;

  /** As {@link MfemField#all} lists them. */
  final List<MfemField> fields;

  private final List<long[]> records = new ArrayList<>();

  private ZoneRecords(Snapshot snapshot) {
    spaces = snapshot.spaces();
    fields = MfemField.all(snapshot);
  }

  /**
   * The zones of a host on its first rank, and none elsewhere. A host with more than {@link
   * #DOMAIN_LONGS} has several such groups of ranks. Collective.
   */
  static ZoneRecords byHost(Snapshot snapshot) {
    ZoneRecords zones = new ZoneRecords(snapshot);
    Communicator comm = snapshot.comm();
    long[] own = zones.pack();
    int size = Math.max(1, DOMAIN_LONGS / (int) comm.max(own.length));
    int[] mates = comm.placement().hostMates(comm.rank());
    int first = comm.placement().localRank(comm.rank()) / size * size;
    if (mates[first] != comm.rank()) {
      var _ = comm.exchange(new int[] {mates[first]}, new long[][] {own});
      return zones;
    }
    int[] others = Arrays.copyOfRange(mates, first + 1, Math.min(mates.length, first + size));
    return zones.unpack(ArrayUtils.add(comm.exchange(others, new long[others.length][0]), own));
  }

  /** All zones on rank 0, and none elsewhere. Collective. */
  static ZoneRecords gathered(Snapshot snapshot, String flag) {
    ZoneRecords zones = new ZoneRecords(snapshot);
    if ((double) snapshot.spaces().mesh().zoneCount() * zones.length() > MOST_LONGS) {
      throw new BadInputException(
          flag
              + " gathers all fields on one rank, and these exceed 2 GB. Use -visit or --paraview, which write from each host.");
    }
    return zones.unpack(
        CrystalRouter.send(snapshot.comm(), Map.of(0, zones.pack()))
            .values()
            .toArray(long[][]::new));
  }

  private int length() {
    return endOf(fields.size());
  }

  /** Where the first so many fields end in a record. */
  private int endOf(int count) {
    return 1 + fields.stream().limit(count).mapToInt(field -> field.stored().width()).sum();
  }

  private long[] pack() {
    long[] packed = new long[Math.multiplyExact(spaces.zoneCount(), length())];
    for (int zone = 0, at = 0; zone < spaces.zoneCount(); zone++) {
      packed[at++] = spaces.globalZone(zone);
      for (MfemField field : fields) {
        for (double value : field.coefficients().apply(zone)) {
          packed[at++] = Double.doubleToRawLongBits(value);
        }
      }
    }
    return packed;
  }

  private ZoneRecords unpack(long[]... packs) {
    int length = length();
    for (long[] pack : packs) {
      for (int at = 0; at < pack.length; at += length) {
        records.add(Arrays.copyOfRange(pack, at, at + length));
      }
    }
    records.sort(Comparator.comparingLong(record -> record[0]));
    return this;
  }

  int count() {
    return records.size();
  }

  long globalZone(int zone) {
    return records.get(zone)[0];
  }

  /** One component's coefficients, by their place in the list of each zone's in turn. */
  IntToDoubleFunction coefficients(MfemField field, int component) {
    int perZone = field.stored().perZone();
    int start = endOf(fields.indexOf(field)) + component * perZone;
    return k -> Double.longBitsToDouble(records.get(k / perZone)[start + k % perZone]);
  }
}
