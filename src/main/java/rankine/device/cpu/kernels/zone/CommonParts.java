package rankine.device.cpu.kernels.zone;

import com.carrotsearch.hppc.IntArrayList;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rankine.comm.Communicator;
import rankine.comm.Placement;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.kernel.HaloPlan;
import rankine.device.kernel.NeighbourExchange;
import rankine.support.Ints;

/**
 * Where the threads leave their parts of the rows that cross ranks, in memory that all ranks of a
 * host see. Each entry of a message has a place for each of its row's threads. Every thread with
 * that row reads them there, so nothing is sent or copied within the host. The places for a
 * neighbour on another host lie together, and MPI sends them as they are, into places that stand
 * for that neighbour's. Every copy of a row thus adds the same parts in the same order.
 */
final class CommonParts {
  private final NeighbourExchange exchange;
  private final HaloPlan halo;
  private final int components;
  private final int doubles;
  private final BitSet farEntries = new BitSet();

  /** By entry: its first place and its count of parts, from this rank and from the other. */
  private final int[] own;

  private final int[] counts;
  private final int[] theirs;
  private final int[] theirCounts;

  /** The neighbours on other hosts, by their place among all. */
  private final int[] far;

  /** For each of those, where the places to send begin, and then those to receive; and the end. */
  private final int[] messageStarts;

  /**
   * Entries for this host are grouped by thread, so that few cache lines have two writers. The
   * neighbours must do the same.
   *
   * @param counts by entry, how many threads have its row
   * @param writers by entry, one of those
   */
  CommonParts(
      NeighbourExchange exchange,
      Placement placement,
      int components,
      int[] counts,
      int[] writers) {
    this.exchange = exchange;
    this.components = components;
    this.counts = counts;
    halo = exchange.plan;
    own = new int[counts.length];
    theirs = new int[counts.length];
    theirCounts = trade(counts);
    int host = placement.hostOf(exchange.comm.rank());
    int[] neighbours = exchange.neighbours;
    far =
        IntStream.range(0, neighbours.length)
            .filter(i -> placement.hostOf(neighbours[i]) != host)
            .toArray();
    messageStarts = new int[2 * far.length + 1];
    for (int k = 0; k < far.length; k++) {
      int from = exchange.starts[far[k]];
      int to = exchange.starts[far[k] + 1];
      farEntries.set(from, to);
      messageStarts[2 * k + 1] = layOut(own, counts, from, to, messageStarts[2 * k]);
      messageStarts[2 * k + 2] = layOut(theirs, theirCounts, from, to, messageStarts[2 * k + 1]);
    }
    int[] cursors = new int[Arrays.stream(writers).max().orElse(0) + 2];
    cursors[0] = messageStarts[2 * far.length];
    for (int entry = 0; entry < own.length; entry++) {
      cursors[writers[entry] + 1] += farEntries.get(entry) ? 0 : counts[entry] * components;
    }
    for (int k = 1; k < cursors.length; k++) {
      cursors[k] = cursors[k - 1] + Ints.roundUp(cursors[k], CpuArray.LINE_DOUBLES);
    }
    doubles = cursors[cursors.length - 1];
    for (int entry = farEntries.nextClearBit(0);
        entry < own.length;
        entry = farEntries.nextClearBit(entry + 1)) {
      own[entry] = cursors[writers[entry]];
      cursors[writers[entry]] += counts[entry] * components;
    }
  }

  /** Gives some entries their places in a row from that start, and returns the end of its line. */
  private int layOut(int[] places, int[] parts, int from, int to, int start) {
    int next = start;
    for (int entry = from; entry < to; entry++) {
      places[entry] = next;
      next += parts[entry] * components;
    }
    return Ints.roundUp(next, CpuArray.LINE_DOUBLES);
  }

  /** The neighbours' number for each entry. */
  private int[] trade(int[] values) {
    int[] starts = exchange.starts;
    long[][] outgoing = new long[starts.length - 1][];
    Arrays.setAll(
        outgoing, i -> Arrays.stream(values, starts[i], starts[i + 1]).asLongStream().toArray());
    return Arrays.stream(exchange.comm.exchange(exchange.neighbours, outgoing))
        .flatMapToLong(Arrays::stream)
        .mapToInt(Math::toIntExact)
        .toArray();
  }

  /** What this rank needs. */
  int doubles() {
    return doubles;
  }

  /**
   * Moves this rank's places into its stretch of the window, and learns those of its neighbours.
   *
   * @return the messages to and from other hosts; null if this rank has no neighbour there
   */
  Communicator.@Nullable Messages settle(Communicator.SharedWindow window) {
    Arrays.setAll(own, entry -> own[entry] + window.start());
    int[] told = trade(own);
    Arrays.setAll(
        theirs, entry -> farEntries.get(entry) ? theirs[entry] + window.start() : told[entry]);
    if (far.length == 0) {
      return null;
    }
    MemorySegment[][] ways = new MemorySegment[2][far.length];
    for (int k = 0; k < 2 * far.length; k++) {
      ways[k % 2][k / 2] =
          window
              .memory()
              .asSlice(
                  (long) Double.BYTES * (window.start() + messageStarts[k]),
                  (long) Double.BYTES * (messageStarts[k + 1] - messageStarts[k]));
    }
    return exchange.open(
        Arrays.stream(far).map(i -> exchange.neighbours[i]).toArray(), ways[0], ways[1]);
  }

  /**
   * Lists a thread's moves for one of the plan's rows.
   *
   * @param order the thread's among those of this rank that have the row
   * @param place the row's in the thread's output
   */
  void list(int number, int order, int place, IntArrayList[] steps) {
    int[] terms =
        Arrays.copyOfRange(halo.terms(), halo.starts()[number], halo.starts()[number + 1]);
    int anyEntry = 0;
    for (int entry : terms) {
      if (entry != HaloPlan.OWN) {
        steps[Sharing.BORDER_TO_OUTGOING].add(own[entry] + order * components, place);
        anyEntry = entry;
      }
    }
    if (terms.length == 2 && counts[anyEntry] + theirCounts[anyEntry] == 2) {
      steps[Sharing.FROM_OUTGOING].add(theirs[anyEntry], place);
      return;
    }
    steps[Sharing.CLEAR].add(0, place);
    for (int entry : terms) {
      int first = entry == HaloPlan.OWN ? own[anyEntry] : theirs[entry];
      int count = entry == HaloPlan.OWN ? counts[anyEntry] : theirCounts[entry];
      for (int part = 0; part < count; part++) {
        steps[Sharing.FROM_OUTGOING].add(first + part * components, place);
      }
    }
  }
}
