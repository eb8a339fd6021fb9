package rankine.io.output;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import rankine.support.BadInputException;

/**
 * Some zones with their fields, in the order of their global numbers. A zone's record is its number
 * and then the bits of each field's coefficients, which is how it travels between ranks.
 */
final class ZoneRecords {
  /** What one message can hold. */
  private static final int MOST_LONGS = (1 << 28) - 2;

  private final Snapshot snapshot;
  private final List<long[]> records = new ArrayList<>();

  private ZoneRecords(Snapshot snapshot, long[][] packs) {
    this.snapshot = snapshot;
    int length = length(snapshot);
    for (long[] pack : packs) {
      for (int at = 0; at < pack.length; at += length) {
        records.add(Arrays.copyOfRange(pack, at, at + length));
      }
    }
    records.sort(Comparator.comparingLong(record -> record[0]));
  }

  /** This rank's zones. */
  static ZoneRecords local(Snapshot snapshot) {
    return new ZoneRecords(snapshot, new long[][] {pack(snapshot)});
  }

  /** All zones on rank 0, and none elsewhere. Collective. */
  static ZoneRecords gathered(Snapshot snapshot, String flag) {
    if ((double) snapshot.spaces().mesh().zoneCount() * length(snapshot) > MOST_LONGS) {
      throw new BadInputException(
          flag
              + " gathers all fields on one rank, and these exceed 2 GB. Use -visit or --paraview, which write from each rank.");
    }
    long[][] outgoing = new long[snapshot.comm().size()][0];
    outgoing[0] = pack(snapshot);
    return new ZoneRecords(snapshot, snapshot.comm().allToAll(outgoing));
  }

  private static List<MfemField> fields(Snapshot snapshot) {
    return Stream.concat(Stream.of(MfemField.POSITION), MfemField.shown(snapshot).stream())
        .toList();
  }

  private static int length(Snapshot snapshot) {
    return endOf(snapshot, fields(snapshot).size());
  }

  /** Where the first so many fields end in a record. */
  private static int endOf(Snapshot snapshot, int fields) {
    return 1
        + fields(snapshot).stream()
            .limit(fields)
            .map(field -> field.in(snapshot))
            .mapToInt(values -> values.components().length * values.perZone())
            .sum();
  }

  private static long[] pack(Snapshot snapshot) {
    long[] packed = new long[Math.multiplyExact(snapshot.spaces().zoneCount(), length(snapshot))];
    List<MfemField> fields = fields(snapshot);
    for (int zone = 0, at = 0; zone < snapshot.spaces().zoneCount(); zone++) {
      packed[at++] = snapshot.spaces().globalZone(zone);
      for (MfemField field : fields) {
        ZoneField values = field.in(snapshot);
        for (int c = 0; c < values.components().length; c++) {
          for (double value : field.coefficients(snapshot, zone, c)) {
            packed[at++] = Double.doubleToRawLongBits(value);
          }
        }
      }
    }
    return packed;
  }

  Snapshot snapshot() {
    return snapshot;
  }

  int count() {
    return records.size();
  }

  long globalZone(int zone) {
    return records.get(zone)[0];
  }

  /** One component's coefficients, by their place in the list of each zone's in turn. */
  IntToDoubleFunction coefficients(MfemField field, int component) {
    int perZone = field.in(snapshot).perZone();
    int start = endOf(snapshot, fields(snapshot).indexOf(field)) + component * perZone;
    return k -> Double.longBitsToDouble(records.get(k / perZone)[start + k % perZone]);
  }
}
