package rankine.device.cpu.kernels.zone;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import rankine.comm.Placement;
import rankine.device.cpu.loop.CpuArray;
import rankine.device.cpu.loop.PairTable;
import rankine.device.kernel.HaloPlan;
import rankine.device.kernel.NeighbourExchange;
import rankine.support.Ints;

/**
 * The rows that several workers have, and the order in which each adds up their parts: by rank, and
 * within a rank by thread. All copies of a row then get the same bits.
 *
 * <p>A rank's threads leave their parts on a board. It has a section for each reader and writer, on
 * cache lines of its own, with their common rows in order. The last reader is the thread that folds
 * the parts of the rows that go to other ranks.
 */
final class Sharing {
  // The steps of a worker. Each has a list of pairs of a place in a buffer and one in its output.
  static final int BORDER_TO_OUTGOING = 0;
  static final int BORDER_TO_BOARD = 1;
  static final int TO_BOARD = 2;
  static final int CLEAR = 3;
  static final int FROM_LOWER_RANKS = 4;
  static final int FROM_OUTGOING = 5;
  static final int FROM_BOARD = 6;
  static final int FROM_HIGHER_RANKS = 7;

  final BitSet rows = new BitSet();

  /** The workers' batches, as {@link Chunks#cuts} gives them. */
  final int[][] cuts;

  private final int components;
  private final int threads;
  private final HaloPlan halo;

  /** By row: where its threads start in {@link #sharers}, if it has several. */
  private final int[] starts;

  private final int[] sharers;

  /** By row: 1 + its number in the halo's plan, or 0. */
  private final int[] haloNumbers;

  /** By entry of the outgoing messages: a thread that has its row. */
  private final int[] writers;

  /** By reader and writer: where the section starts. The last entry ends the board. */
  private final int[] sections;

  Sharing(Chunks chunks, int[][] cuts, int components, HaloPlan halo) {
    this.components = components;
    this.halo = halo;
    this.cuts = cuts;
    threads = chunks.threads();
    int count = chunks.restriction.fixed().length;
    starts = new int[count + 1];
    writers = new int[halo.sent().length];
    sharers = threads > 1 ? findSharers(chunks) : new int[0];
    haloNumbers = new int[halo.rows().length == 0 ? 0 : count];
    for (int i = 0; i < halo.rows().length; i++) {
      haloNumbers[halo.rows()[i]] = i + 1;
      rows.set(halo.rows()[i]);
    }
    sections = new int[(threads + 1) * threads + 1];
    for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
      countEntries(row);
    }
    for (int k = 1; k < sections.length; k++) {
      sections[k] = sections[k - 1] + Ints.roundUp(sections[k], CpuArray.LINE_DOUBLES);
    }
  }

  private int[] findSharers(Chunks chunks) {
    int[] nodeRows = chunks.restriction.joinedRows();
    int perBatch = chunks.shape.nodes() * chunks.lanes;
    int[] last = new int[starts.length];
    IntArrayList later = new IntArrayList();
    for (int thread = 0; thread < threads; thread++) {
      for (int[] part : cuts) {
        for (int at = part[thread] * perBatch, end = part[thread + 1] * perBatch; at < end; at++) {
          int row = nodeRows[at];
          if (last[row] != 0 && last[row] != thread + 1) {
            later.add(row, last[row] - 1, thread);
            starts[row + 1] += starts[row + 1] == 0 ? 2 : 1;
            rows.set(row);
          }
          last[row] = thread + 1;
        }
      }
    }
    Arrays.setAll(writers, entry -> last[halo.sent()[entry]] - 1);
    for (int row = 1; row < starts.length; row++) {
      starts[row] += starts[row - 1];
    }
    int[] found = new int[starts[starts.length - 1]];
    Arrays.fill(last, 0);
    for (int k = 0; k < later.size(); k += 3) {
      int at = starts[later.get(k)] + last[later.get(k)]++;
      found[at] = later.get(k + 1);
      found[at + 1] = later.get(k + 2);
    }
    return found;
  }

  private boolean crossesRanks(int row) {
    return haloNumbers.length > 0 && haloNumbers[row] > 0;
  }

  /** A sum of two terms does not depend on their order, so a thread's own can stay in place. */
  private boolean reads(int row, int reader, int writer) {
    return reader != writer || starts[row + 1] - starts[row] > 2;
  }

  private void countEntries(int row) {
    for (int w = starts[row]; w < starts[row + 1]; w++) {
      if (crossesRanks(row)) {
        sections[1 + threads * threads + sharers[w]] += components;
        continue;
      }
      for (int r = starts[row]; r < starts[row + 1]; r++) {
        sections[1 + sharers[r] * threads + sharers[w]] += reads(row, r, w) ? components : 0;
      }
    }
  }

  int boardDoubles() {
    return sections[sections.length - 1];
  }

  /** Whether that is the lowest of a row's threads. */
  boolean isFirst(int row, int thread) {
    return starts[row] == starts[row + 1] || sharers[starts[row]] == thread;
  }

  CommonParts commonParts(NeighbourExchange exchange, Placement placement) {
    int[] counts =
        Arrays.stream(halo.sent()).map(row -> Math.max(1, starts[row + 1] - starts[row])).toArray();
    return new CommonParts(exchange, placement, components, counts, writers);
  }

  /** A thread's lists; with the common parts, nothing is folded and no message is read. */
  IntArrayList[] steps(int thread, Blocks blocks, @Nullable CommonParts common) {
    IntArrayList[] steps = PairTable.lists(FROM_HIGHER_RANKS + 1);
    int[] writing = new int[threads + 1];
    Arrays.setAll(writing, reader -> sections[reader * threads + thread]);
    int[] reading = Arrays.copyOfRange(sections, thread * threads, (thread + 1) * threads);
    for (int row : blocks.sharedRows()) {
      int place = blocks.placeOfRow(row);
      if (crossesRanks(row) && common != null) {
        int found = Arrays.binarySearch(sharers, starts[row], starts[row + 1], thread);
        common.list(haloNumbers[row] - 1, Math.max(0, found - starts[row]), place, steps);
        continue;
      }
      if (crossesRanks(row)) {
        boolean alone = starts[row] == starts[row + 1];
        if (!alone) {
          steps[BORDER_TO_BOARD].add(take(writing, threads), place);
        }
        acrossRanks(haloNumbers[row] - 1, alone, place, steps);
        continue;
      }
      if (reads(row, thread, thread)) {
        steps[CLEAR].add(0, place);
      }
      for (int k = starts[row]; k < starts[row + 1]; k++) {
        if (reads(row, thread, sharers[k])) {
          steps[TO_BOARD].add(take(writing, sharers[k]), place);
          steps[FROM_BOARD].add(take(reading, sharers[k]), place);
        }
      }
    }
    return steps;
  }

  private int take(int[] cursors, int which) {
    cursors[which] += components;
    return cursors[which] - components;
  }

  /** A row has the same entries in the outgoing messages as in the incoming ones. */
  private void acrossRanks(int number, boolean alone, int place, IntArrayList[] steps) {
    int first = halo.starts()[number];
    int end = halo.starts()[number + 1];
    IntArrayList step = steps[FROM_LOWER_RANKS];
    int anyEntry = 0;
    for (int k = first; k < end; k++) {
      if (halo.terms()[k] == HaloPlan.OWN) {
        step = steps[FROM_HIGHER_RANKS];
      } else {
        anyEntry = halo.terms()[k] * components;
        step.add(anyEntry, place);
        if (alone) {
          steps[BORDER_TO_OUTGOING].add(anyEntry, place);
        }
      }
    }
    // A row that loops back has the one term, which replaces it.
    if (end - first == 1) {
      steps[CLEAR].add(0, place);
    } else if (!alone || end - first > 2) {
      steps[CLEAR].add(0, place);
      steps[FROM_OUTGOING].add(anyEntry, place);
    }
  }

  /** Pairs from the board to the outgoing messages: those to copy, and those to add. */
  IntArrayList[] folds() {
    IntArrayList[] lists = PairTable.lists(2);
    int[] reading = Arrays.copyOfRange(sections, threads * threads, sections.length);
    for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
      for (int w = starts[row]; w < starts[row + 1] && crossesRanks(row); w++) {
        int part = take(reading, sharers[w]);
        int number = haloNumbers[row] - 1;
        for (int k = halo.starts()[number]; k < halo.starts()[number + 1]; k++) {
          if (halo.terms()[k] != HaloPlan.OWN) {
            lists[w == starts[row] ? 0 : 1].add(part, halo.terms()[k] * components);
          }
        }
      }
    }
    return lists;
  }
}
