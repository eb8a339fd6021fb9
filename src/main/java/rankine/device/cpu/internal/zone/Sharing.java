package rankine.device.cpu.internal.zone;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;
import rankine.device.HaloPlan;

/**
 * The rows that several workers have, and the order in which each adds up their parts: by rank, and
 * within a rank by thread. All copies of a row then get the same bits.
 *
 * <p>A rank's threads leave their parts on a board, with an entry for each thread of each row.
 */
final class Sharing {
  /** The lists of pairs of a place in a buffer and a place in a worker's output. */
  enum Step {
    /** After the rank's border zones. */
    BORDER_TO_OUTGOING,
    BORDER_TO_BOARD,
    /** After all zones. */
    TO_BOARD,
    /** Where the worker's own part cannot stay as the first term. */
    CLEAR,
    FROM_LOWER_RANKS,
    FROM_OUTGOING,
    FROM_BOARD,
    FROM_HIGHER_RANKS
  }

  final BitSet rows = new BitSet();

  private final int components;
  private final HaloPlan halo;

  /** By row: its first entry on the board, and the end of the last. */
  private final int[] entries;

  /** By row: how many of its threads have been told their steps. */
  private final int[] served;

  /** By row: 1 + its number in the halo's plan, or 0. */
  private final int[] haloNumbers;

  Sharing(Chunks chunks, int components, HaloPlan halo) {
    this.components = components;
    this.halo = halo;
    int count = chunks.restriction.fixed().length;
    entries = new int[count + 1];
    served = new int[count];
    if (chunks.threads() > 1) {
      countThreads(chunks);
    }
    haloNumbers = new int[halo.rows().length == 0 ? 0 : count];
    for (int i = 0; i < halo.rows().length; i++) {
      haloNumbers[halo.rows()[i]] = i + 1;
      rows.set(halo.rows()[i]);
    }
  }

  private void countThreads(Chunks chunks) {
    int[] nodeRows = chunks.restriction.nodeRows();
    int perBatch = chunks.shape.nodes() * chunks.lanes;
    for (int thread = 0; thread < chunks.threads(); thread++) {
      for (CpuRestriction part : chunks.parts) {
        int end = thread < part.chunks() ? part.start(thread + 1) * perBatch : 0;
        for (int at = end == 0 ? 0 : part.start(thread) * perBatch; at < end; at++) {
          entries[nodeRows[at] + 1] += served[nodeRows[at]] == thread + 1 ? 0 : 1;
          served[nodeRows[at]] = thread + 1;
        }
      }
    }
    Arrays.fill(served, 0);
    for (int row = 0; row < served.length; row++) {
      if (entries[row + 1] > 1) {
        rows.set(row);
      }
      entries[row + 1] = entries[row] + (entries[row + 1] > 1 ? entries[row + 1] : 0);
    }
  }

  int boardDoubles() {
    return entries[served.length] * components;
  }

  /**
   * Lists a shared row's steps for the next of its threads, and says whether that is the first.
   *
   * @param place of the row in that thread's output
   */
  boolean serve(int row, int place, IntArrayList[] steps) {
    int threads = entries[row + 1] - entries[row];
    int own = entries[row] + served[row];
    if (haloNumbers.length > 0 && haloNumbers[row] > 0) {
      if (threads > 0) {
        steps[Step.BORDER_TO_BOARD.ordinal()].add(own * components, place);
      }
      serveAcrossRanks(haloNumbers[row] - 1, threads == 0, place, steps);
    } else {
      steps[Step.TO_BOARD.ordinal()].add(own * components, place);
      // A sum of two terms does not depend on their order.
      if (threads > 2) {
        steps[Step.CLEAR.ordinal()].add(0, place);
      }
      for (int entry = entries[row]; entry < entries[row + 1]; entry++) {
        if (threads > 2 || entry != own) {
          steps[Step.FROM_BOARD.ordinal()].add(entry * components, place);
        }
      }
    }
    return served[row]++ == 0;
  }

  /** A row has the same entries in the outgoing messages as in the incoming ones. */
  private void serveAcrossRanks(int number, boolean alone, int place, IntArrayList[] steps) {
    int first = halo.starts()[number];
    int end = halo.starts()[number + 1];
    Step step = Step.FROM_LOWER_RANKS;
    int anyEntry = 0;
    for (int k = first; k < end; k++) {
      if (halo.terms()[k] == HaloPlan.OWN) {
        step = Step.FROM_HIGHER_RANKS;
      } else {
        anyEntry = halo.terms()[k] * components;
        steps[step.ordinal()].add(anyEntry, place);
        if (alone) {
          steps[Step.BORDER_TO_OUTGOING.ordinal()].add(anyEntry, place);
        }
      }
    }
    if (!alone || end - first > 2) {
      steps[Step.CLEAR.ordinal()].add(0, place);
      steps[Step.FROM_OUTGOING.ordinal()].add(anyEntry, place);
    }
  }

  /**
   * For the rows with several threads: pairs from the board to the messages, to copy and to add.
   */
  void listFolds(IntArrayList copies, IntArrayList additions) {
    for (int entry = 0; entry < halo.sent().length; entry++) {
      int row = halo.sent()[entry];
      for (int part = entries[row]; part < entries[row + 1]; part++) {
        (part == entries[row] ? copies : additions).add(part * components, entry * components);
      }
    }
  }
}
