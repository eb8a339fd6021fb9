package rankine.device;

/**
 * How a device wants zones arranged. Data of {@code lanes} zones is interleaved in a batch.
 *
 * @param runLength if above 1, each lane should walk through its own block of up to this many
 *     sibling zones. The lanes then meet their nodes in step, and a gather is a vector load.
 */
public record Batching(int lanes, int runLength) {
  public int batches(int zones) {
    return Math.ceilDiv(zones, lanes);
  }

  /** The length of an array with {@code perZone} items for each zone, the last batch padded. */
  public long length(int zones, int perZone) {
    return (long) batches(zones) * lanes * perZone;
  }

  /** The place of a zone's item in such an array; the next item is {@code lanes} further. */
  public int at(int zone, int perZone, int item) {
    return (zone / lanes * perZone + item) * lanes + zone % lanes;
  }
}
