package rankine.device.cpu.kernels.zone;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.PairTable;
import rankine.device.kernel.HaloPlan;
import rankine.support.Ints;

/**
 * The rows that several workers have, and where each worker leaves its part of them.
 *
 * <p>A part's audience says who reads it. A worker keeps the rows of each audience in {@link
 * Blocks} of their own, and copies those whole to an area: on its rank's board, or in its host's
 * window.
 */
final class Sharing {
  /** Nobody else has the row. */
  static final int PRIVATE = 0;

  /** The part goes straight into messages, and has no area. */
  static final int SENT = 1;

  /** The first thread adds up the rank's parts from the board, and sends the sum. */
  static final int FOLDED = 2;

  /** Several threads read the board. The audiences of a single thread follow this one. */
  private static final int THREADS = 3;

  /** The workers' batches, as {@link Chunks#cuts} gives them. */
  final int[][] cuts;

  private final HaloPlan halo;
  private final int components;
  private final int blockDoubles;

  /** Several ranks read the window. The audiences of a single neighbour follow this one. */
  private final int ranks;

  /** By row: where its parts start, which are ordered by thread. A private row has none. */
  private final int[] starts;

  /** By part: its thread, its audience, and its place in an area. */
  private final int[] sharers;

  private final int[] audiences;
  private final int[] places;

  /** By row: 1 + its number in the halo's plan, or 0. */
  private final int[] haloNumbers;

  /** By thread and audience: where the area's next block goes. */
  private final int[][] areas;

  private int boardDoubles;
  private int windowDoubles;

  /**
   * Finds the parts and their areas.
   *
   * @param readers by entry: the number of its neighbour, or {@link Blocks#NONE} if that is on
   *     another host; null if the ranks have no window
   */
  Sharing(Chunks chunks, int[][] cuts, int components, HaloPlan halo, int @Nullable [] readers) {
    this.components = components;
    this.halo = halo;
    this.cuts = cuts;
    blockDoubles = components * chunks.lanes;
    ranks = THREADS + 1 + chunks.threads();
    int count = chunks.restriction.fixed().length;
    starts = new int[count + 1];
    haloNumbers = new int[halo.rows().length == 0 ? 0 : count];
    for (int i = 0; i < halo.rows().length; i++) {
      haloNumbers[halo.rows()[i]] = i + 1;
    }
    sharers = findSharers(chunks);
    audiences = new int[sharers.length];
    places = new int[sharers.length];
    int neighbours = readers == null ? 0 : 1 + Arrays.stream(readers).max().orElse(-1);
    areas = new int[chunks.threads()][ranks + 1 + neighbours];
    for (int row = 0; row < count; row++) {
      for (int part = starts[row]; part < starts[row + 1]; part++) {
        audiences[part] = haloNumber(row) < 0 ? amongThreads(row, part) : amongRanks(row, readers);
        areas[sharers[part]][audiences[part]]++;
      }
    }
    for (int[] ofThread : areas) {
      for (int audience = FOLDED; audience < ofThread.length; audience++) {
        int blocks = Math.ceilDiv(ofThread[audience], chunks.lanes);
        int doubles = Ints.roundUp(blocks * blockDoubles, CpuArray.LINE_DOUBLES);
        ofThread[audience] = isInWindow(audience) ? windowDoubles : boardDoubles;
        windowDoubles += isInWindow(audience) ? doubles : 0;
        boardDoubles += isInWindow(audience) ? 0 : doubles;
      }
    }
  }

  private int[] findSharers(Chunks chunks) {
    int[] nodeRows = chunks.restriction.joinedRows();
    int perBatch = chunks.shape.nodes() * chunks.lanes;
    // By row: 1 + the last thread that has touched it.
    int[] last = new int[starts.length];
    IntArrayList earlier = new IntArrayList();
    for (int thread = 0; thread < chunks.threads() && chunks.threads() > 1; thread++) {
      for (int[] part : cuts) {
        for (int at = part[thread] * perBatch, end = part[thread + 1] * perBatch; at < end; at++) {
          int row = nodeRows[at];
          if (last[row] != 0 && last[row] != thread + 1) {
            earlier.add(row, last[row] - 1);
            starts[row + 1] += starts[row + 1] == 0 ? 2 : 1;
          }
          last[row] = thread + 1;
        }
      }
    }
    for (int row : halo.rows()) {
      starts[row + 1] = Math.max(1, starts[row + 1]);
    }
    for (int row = 1; row < starts.length; row++) {
      starts[row] += starts[row - 1];
    }
    int[] found = new int[starts[starts.length - 1]];
    for (int row = 0; row + 1 < starts.length; row++) {
      if (starts[row] < starts[row + 1]) {
        found[starts[row + 1] - 1] = Math.max(0, last[row] - 1);
        last[row] = starts[row];
      }
    }
    for (int k = 0; k < earlier.size(); k += 2) {
      found[last[earlier.get(k)]++] = earlier.get(k + 1);
    }
    return found;
  }

  private int amongThreads(int row, int part) {
    int other = starts[row] + starts[row + 1] - 1 - part;
    return parts(row) == 2 ? THREADS + 1 + sharers[other] : THREADS;
  }

  private int amongRanks(int row, int @Nullable [] readers) {
    if (readers == null) {
      return parts(row) == 1 ? SENT : FOLDED;
    }
    int[] terms = terms(row);
    int reader = 0;
    for (int entry : terms) {
      if (entry != HaloPlan.OWN && readers[entry] == Blocks.NONE) {
        return SENT;
      }
      reader = entry == HaloPlan.OWN ? reader : readers[entry];
    }
    return terms.length + parts(row) == 3 ? ranks + 1 + reader : ranks;
  }

  int boardDoubles() {
    return boardDoubles;
  }

  int windowDoubles() {
    return windowDoubles;
  }

  boolean isInWindow(int audience) {
    return audience >= ranks;
  }

  /** A row's number in the halo's plan; negative if no other rank has it. */
  private int haloNumber(int row) {
    return haloNumbers.length == 0 ? -1 : haloNumbers[row] - 1;
  }

  /** Those of a row that other ranks have, as the halo's plan lists them. */
  int[] terms(int row) {
    int number = haloNumber(row);
    return Arrays.copyOfRange(halo.terms(), halo.starts()[number], halo.starts()[number + 1]);
  }

  boolean isSent(int row) {
    return audiences[starts[row]] == SENT;
  }

  /** How many threads have a shared row. */
  int parts(int row) {
    return starts[row + 1] - starts[row];
  }

  /** A thread's place among those that have a row. */
  int order(int row, int thread) {
    int part = starts[row];
    while (part < starts[row + 1] && sharers[part] != thread) {
      part++;
    }
    return part - starts[row];
  }

  int audience(int row, int thread) {
    return parts(row) == 0 ? PRIVATE : audiences[starts[row] + order(row, thread)];
  }

  /**
   * Gives one of a thread's blocks the next place in its area, and returns that place.
   *
   * @param start where this rank's stretch of the window starts
   */
  int place(int thread, int audience, int[] rows, int start) {
    int place = areas[thread][audience] + (isInWindow(audience) ? start : 0);
    areas[thread][audience] += blockDoubles;
    for (int lane = 0; lane < rows.length; lane++) {
      places[starts[rows[lane]] + order(rows[lane], thread)] = place + lane;
    }
    return place;
  }

  /** Those of a row's parts, once all blocks have theirs. */
  int[] places(int row) {
    return Arrays.copyOfRange(places, starts[row], starts[row + 1]);
  }

  /** Pairs from the board to the outgoing messages: those to copy, and those to add. */
  IntArrayList[] folds() {
    IntArrayList[] lists = PairTable.lists(2);
    for (int row : halo.rows()) {
      for (int part = starts[row]; part < starts[row + 1] && audiences[part] == FOLDED; part++) {
        for (int entry : terms(row)) {
          if (entry != HaloPlan.OWN) {
            lists[part == starts[row] ? 0 : 1].add(places[part], entry * components);
          }
        }
      }
    }
    return lists;
  }
}
