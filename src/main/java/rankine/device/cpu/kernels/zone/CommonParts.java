package rankine.device.cpu.kernels.zone;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import rankine.device.kernel.HaloPlan;
import rankine.device.kernel.HookedSweep;
import rankine.support.Ints;

/**
 * Where the threads leave their parts of the rows that cross ranks, in memory that all ranks see.
 * Each entry of a message has a place for each of its row's threads. Every thread with that row
 * reads them there, so nothing is sent or copied.
 */
final class CommonParts {
  /** A place and a count of parts travel in one number. */
  private static final int MOST_PARTS = 1 << 16;

  private final HaloPlan halo;
  private final int components;
  private final int doubles;

  /** By entry: its first place and its count of parts, from this rank and from the other. */
  private final int[] own;

  private final int[] counts;
  private final int[] theirs;
  private final int[] theirCounts;

  /**
   * Entries are grouped by thread, so that few cache lines have two writers.
   *
   * @param counts by entry, how many threads have its row
   * @param writers by entry, one of those
   */
  CommonParts(HaloPlan halo, int components, int[] counts, int[] writers) {
    this.halo = halo;
    this.components = components;
    this.counts = counts;
    own = new int[counts.length];
    theirs = new int[counts.length];
    theirCounts = new int[counts.length];
    int[] cursors = new int[Arrays.stream(writers).max().orElse(0) + 2];
    for (int entry = 0; entry < own.length; entry++) {
      cursors[writers[entry] + 1] += counts[entry] * components;
    }
    for (int k = 1; k < cursors.length; k++) {
      cursors[k] = cursors[k - 1] + Ints.roundUp(cursors[k], Sharing.LINE_DOUBLES);
    }
    doubles = cursors[cursors.length - 1];
    for (int entry = 0; entry < own.length; entry++) {
      own[entry] = cursors[writers[entry]];
      cursors[writers[entry]] += counts[entry] * components;
    }
  }

  /** What this rank needs. */
  int doubles() {
    return doubles;
  }

  /** Moves this rank's places to that start, and trades them with its neighbours. Collective. */
  void settle(int start, HookedSweep.Exchange exchange) {
    double[] message = new double[own.length * components];
    for (int entry = 0; entry < own.length; entry++) {
      own[entry] += start;
      message[entry * components] = (double) own[entry] * MOST_PARTS + counts[entry];
    }
    exchange.outgoing().write(0, message, message.length);
    exchange.start();
    exchange.finish();
    exchange.incoming().read(0, message, message.length);
    for (int entry = 0; entry < own.length; entry++) {
      theirs[entry] = (int) (message[entry * components] / MOST_PARTS);
      theirCounts[entry] = (int) (message[entry * components] % MOST_PARTS);
    }
  }

  /**
   * Lists a thread's moves for one of the plan's rows.
   *
   * @param order the thread's among those of this rank that have the row
   * @param place the row's in the thread's output
   */
  void list(int number, int order, int place, Sharing.Steps<IntArrayList> steps) {
    int[] terms =
        Arrays.copyOfRange(halo.terms(), halo.starts()[number], halo.starts()[number + 1]);
    int anyEntry = 0;
    for (int entry : terms) {
      if (entry != HaloPlan.OWN) {
        steps.borderToOutgoing().add(own[entry] + order * components, place);
        anyEntry = entry;
      }
    }
    if (terms.length == 2 && counts[anyEntry] + theirCounts[anyEntry] == 2) {
      steps.fromOutgoing().add(theirs[anyEntry], place);
      return;
    }
    steps.clear().add(0, place);
    for (int entry : terms) {
      int first = entry == HaloPlan.OWN ? own[anyEntry] : theirs[entry];
      int count = entry == HaloPlan.OWN ? counts[anyEntry] : theirCounts[entry];
      for (int part = 0; part < count; part++) {
        steps.fromOutgoing().add(first + part * components, place);
      }
    }
  }
}
