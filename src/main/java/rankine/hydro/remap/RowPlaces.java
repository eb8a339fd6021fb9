package rankine.hydro.remap;

import rankine.device.Batching;
import rankine.fem.space.Spaces;

/**
 * The way from a rank's rows back to its zones' nodes.
 *
 * @param starts where each row's places begin, and where the last one's end
 * @param places in a batched array whose first items are a zone's nodes
 */
record RowPlaces(int[] starts, int[] places) {
  static RowPlaces of(Spaces spaces, int perZone) {
    Batching batching = spaces.batching();
    int nodes = spaces.shape().nodes();
    int[] nodeRows = spaces.restriction().nodeRows();
    int[] starts = new int[spaces.rows() + 1];
    int[] places = new int[spaces.zoneCount() * nodes];
    for (int k = 0; k < places.length; k++) {
      starts[nodeRows[batching.at(k / nodes, nodes, k % nodes)]]++;
    }
    for (int row = 0; row < spaces.rows(); row++) {
      starts[row + 1] += starts[row];
    }
    for (int k = 0; k < places.length; k++) {
      int row = nodeRows[batching.at(k / nodes, nodes, k % nodes)];
      places[--starts[row]] = batching.at(k / nodes, perZone, k % nodes);
    }
    return new RowPlaces(starts, places);
  }
}
