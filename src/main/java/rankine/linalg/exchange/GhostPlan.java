package rankine.linalg.exchange;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import rankine.comm.Communicator;
import rankine.comm.CrystalRouter;
import rankine.linalg.RowPartition;
import rankine.linalg.SmallMatrices;

/**
 * Who sends which rows to whom, so that each rank gets copies (ghosts) of other ranks' rows.
 *
 * @param sent this rank's rows, neighbour after neighbour
 * @param sendStarts where each neighbour's entries begin in {@code sent}, and where the last's end
 * @param receiveStarts the same for the ghosts
 */
public record GhostPlan(int[] neighbours, int[] sent, int[] sendStarts, int[] receiveStarts) {
  /** Tells the owners which global rows, in ascending order, this rank needs. Collective. */
  public static GhostPlan of(Communicator comm, RowPartition rows, long[] ghosts) {
    Map<Integer, long[]> wanted = new HashMap<>();
    for (int from = 0, to = 0; from < ghosts.length; from = to) {
      int owner = rows.owner(ghosts[from]);
      while (to < ghosts.length && rows.owner(ghosts[to]) == owner) {
        to++;
      }
      wanted.put(owner, Arrays.copyOfRange(ghosts, from, to));
    }
    NavigableMap<Integer, long[]> asked = CrystalRouter.send(comm, wanted);
    int[] neighbours = asked.keySet().stream().mapToInt(rank -> rank).toArray();
    int[] sent =
        asked.values().stream()
            .flatMapToLong(Arrays::stream)
            .mapToInt(row -> (int) (row - rows.first()))
            .toArray();
    return new GhostPlan(neighbours, sent, starts(neighbours, asked), starts(neighbours, wanted));
  }

  /** The ghosts of one value for each row. Collective, on the host, and meant for set-up. */
  public double[] fetch(Communicator comm, double[] values) {
    double[] own = Arrays.stream(sent).mapToDouble(row -> values[row]).toArray();
    return SmallMatrices.flat(
        comm.exchange(neighbours, i -> Arrays.copyOfRange(own, sendStarts[i], sendStarts[i + 1])));
  }

  private static int[] starts(int[] neighbours, Map<Integer, long[]> byRank) {
    int[] starts = new int[neighbours.length + 1];
    for (int i = 0; i < neighbours.length; i++) {
      starts[i + 1] = starts[i] + byRank.getOrDefault(neighbours[i], new long[0]).length;
    }
    return starts;
  }
}
