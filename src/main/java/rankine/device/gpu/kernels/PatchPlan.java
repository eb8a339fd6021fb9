package rankine.device.gpu.kernels;

import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import rankine.device.kernel.Restriction;
import rankine.support.Ints;
import rankine.support.threads.Team;

/**
 * The tables of solve.cu. The solver numbers rows for itself: a patch's private rows lie together,
 * and so do the rows that the same patches share. Rows are stored in runs, each with all its
 * vectors side by side.
 */
final class PatchPlan {
  private static final int RUN = 32;

  /** The vectors of a row that lies in one patch: x, two p and a q. */
  static final int PRIVATE_VECTORS = 4;

  /** The vectors of a row that patches share: x, three p and three q. */
  static final int SHARED_VECTORS = 7;

  /** A node's bits: its place in memory, its first slot, then these flags. */
  private static final int SLOT_SHIFT = 40;

  private static final int FIXED_BIT = 56;
  private static final int SHARED_BIT = 59;
  private static final int WRITES_BIT = 60;
  private static final int COUNTED_BIT = 61;
  private static final int PROJECTED_BIT = 62;
  private static final char NO_SLOT = 0xffff;

  /** For each patch: its first node, its nodes, its zones and its pattern. */
  final int[] headers;

  final long[] nodes;

  /** The caller's row of each node. */
  final int[] origins;

  private final Restriction restriction;
  private final PatchShape shape;
  private final Patches patches;
  private final int owned;
  private final int[] items;
  private final Map<CharBuffer, Integer> patterns = new LinkedHashMap<>();

  /** By row: the first and the last patch that has it, and how many have, up to 127. */
  private final int[] firstPatch;

  private final int[] lastPatch;

  private final byte[] sharers;

  /** By row: its node's bits without a slot, as its writer has them. */
  private final long[] placed;

  private final Region privateRows;
  private final Region sharedRows;
  private long doubles;

  /** Hands out places, from runs that it takes at the end of memory. */
  private final class Region {
    private final int runDoubles;
    private long run;
    private int used = RUN;

    Region(int vectors) {
      runDoubles = RUN * (1 + vectors * shape.zone().dimension());
    }

    long next() {
      if (used == RUN) {
        run = doubles;
        doubles += runDoubles;
        used = 0;
      }
      return run + used++;
    }

    void align(int rows) {
      used = Ints.roundUp(used, rows);
    }
  }

  /**
   * The first {@code owned} rows count in this rank's sums. Only the steps that span patches are
   * serial.
   */
  PatchPlan(Restriction restriction, PatchShape shape, Patches patches, int owned, Team team) {
    this.restriction = restriction;
    this.shape = shape;
    this.patches = patches;
    this.owned = owned;
    int rows = restriction.fixed().length;
    items = IntStream.range(0, shape.zone().nodes()).map(shape::item).toArray();
    firstPatch = new int[rows];
    lastPatch = new int[rows];
    sharers = new byte[rows];
    placed = new long[rows];
    privateRows = new Region(PRIVATE_VECTORS);
    sharedRows = new Region(SHARED_VECTORS);
    headers = new int[4 * patches.count()];
    long[][] lists = new long[patches.count()][];
    team.forRanges(
        lists.length,
        (_, from, to) -> {
          Linker linker = new Linker();
          for (int patch = from; patch < to; patch++) {
            lists[patch] = linker.link(patch);
          }
        });
    int count = 0;
    for (int patch = 0; patch < lists.length; count += lists[patch++].length) {
      headers[4 * patch] = count;
      headers[4 * patch + 1] = lists[patch].length;
      headers[4 * patch + 2] = patches.zonesIn(patch);
      countSharers(patch, lists[patch]);
    }
    nodes = new long[count];
    origins = new int[count];
    team.forEach(lists.length, patch -> sortFresh(patch, lists[patch]));
    for (int patch = 0; patch < lists.length; patch++) {
      place(patch, lists[patch]);
    }
    team.forEach(lists.length, patch -> describe(patch, lists[patch]));
  }

  /** Chains the slots of each row of a patch. It serves one thread. */
  private final class Linker {
    private final char[] links = new char[shape.links()];
    private final long[] list = new long[items.length * patches.size()];

    /** A hash table of the patch's rows: each one plus 1, and its last slot so far. */
    private final int[] keys = new int[4 * Integer.highestOneBit(list.length)];

    private final char[] tails = new char[keys.length];
    private char[] lastLinks = {};
    private int pattern;

    /** Sets the patch's pattern, and returns each of its rows above the row's first slot. */
    long[] link(int patch) {
      int[] starts = new int[patches.zonesIn(patch)];
      for (int zone = 0; zone < starts.length; zone++) {
        starts[zone] =
            restriction
                .batching()
                .at(patches.zones()[patch * patches.size() + zone], items.length, 0);
      }
      Arrays.fill(links, NO_SLOT);
      Arrays.fill(keys, 0);
      int[] nodeRows = restriction.joinedRows();
      int count = 0;
      for (int node = 0; node < items.length; node++) {
        for (int zone = 0; zone < starts.length; zone++) {
          count =
              add(
                  nodeRows[starts[zone] + node * restriction.batching().lanes()],
                  (char) (items[node] * patches.size() + zone),
                  count);
        }
      }
      if (!Arrays.equals(links, lastLinks)) {
        lastLinks = links.clone();
        synchronized (patterns) {
          pattern = patterns.computeIfAbsent(CharBuffer.wrap(lastLinks), _ -> patterns.size());
        }
      }
      headers[4 * patch + 3] = pattern;
      return Arrays.copyOf(list, count);
    }

    /** Returns the new count of rows. */
    private int add(int row, char slot, int count) {
      int at = (row * 0x9E3779B1) >>> Integer.numberOfLeadingZeros(keys.length - 1);
      while (keys[at] != 0 && keys[at] != row + 1) {
        at = (at + 1) & (keys.length - 1);
      }
      boolean isNew = keys[at] == 0;
      if (isNew) {
        keys[at] = row + 1;
        list[count] = (long) row << Character.SIZE | slot;
      } else {
        links[tails[at]] = slot;
      }
      tails[at] = slot;
      return isNew ? count + 1 : count;
    }
  }

  static Definitions define(Definitions definitions) {
    return definitions
        .integer("RUN", RUN)
        .integer("SLOT_SHIFT", SLOT_SHIFT)
        .integer("FIXED_BIT", FIXED_BIT)
        .integer("SHARED_BIT", SHARED_BIT)
        .integer("WRITES_BIT", WRITES_BIT)
        .integer("COUNTED_BIT", COUNTED_BIT)
        .integer("PROJECTED_BIT", PROJECTED_BIT)
        .integer("NO_SLOT", NO_SLOT);
  }

  private static int row(long entry) {
    return (int) (entry >> Character.SIZE);
  }

  private void countSharers(int patch, long[] list) {
    for (long entry : list) {
      int row = row(entry);
      firstPatch[row] = sharers[row] == 0 ? patch : firstPatch[row];
      lastPatch[row] = patch;
      sharers[row] = (byte) Math.min(Byte.MAX_VALUE, sharers[row] + 1);
    }
  }

  /**
   * Private rows come first; then the shared ones that this patch writes, by who shares them; then
   * the others.
   */
  private void sortFresh(int patch, long[] list) {
    long[] keys = new long[list.length];
    for (int k = 0; k < keys.length; k++) {
      int row = row(list[k]);
      keys[k] =
          firstPatch[row] != patch
              ? 1L << SLOT_SHIFT
              : sharers[row] == 1 ? 0 : (long) lastPatch[row] << Byte.SIZE | sharers[row];
    }
    sortEnd(list, keys);
  }

  /**
   * Sorts a list's last entries by their keys, which it overwrites. Equal ones keep their order.
   */
  private static void sortEnd(long[] list, long[] keys) {
    int from = list.length - keys.length;
    for (int k = 0; k < keys.length; k++) {
      keys[k] = keys[k] << Character.SIZE | (from + k);
    }
    // Shell's sort. That of Arrays calls lambdas, whose counters all threads would share.
    for (int gap = keys.length / 2; gap > 0; gap = gap == 1 ? 0 : (gap + 1) / 3) {
      for (int k = gap; k < keys.length; k++) {
        long key = keys[k];
        int place = k;
        for (; place >= gap && keys[place - gap] > key; place -= gap) {
          keys[place] = keys[place - gap];
        }
        keys[place] = key;
      }
    }
    for (int k = 0; k < keys.length; k++) {
      keys[k] = list[(char) keys[k]];
    }
    System.arraycopy(keys, 0, list, from, keys.length);
  }

  private void place(int patch, long[] list) {
    // Whole cache lines of private rows, and whole sectors of shared ones.
    privateRows.align(shape.zones() * items.length < 512 ? 4 : 16);
    sharedRows.align(4);
    for (int k = 0; k < list.length && firstPatch[row(list[k])] == patch; k++) {
      int row = row(list[k]);
      placed[row] =
          (sharers[row] == 1 ? privateRows.next() : sharedRows.next() | 1L << SHARED_BIT)
              | (long) restriction.fixed()[row] << FIXED_BIT
              | 1L << WRITES_BIT
              | (row < owned ? 1L << COUNTED_BIT : 0);
    }
  }

  /** The rows that earlier patches write follow in memory's order. */
  private void describe(int patch, long[] list) {
    int fresh = list.length;
    while (fresh > 0 && firstPatch[row(list[fresh - 1])] != patch) {
      fresh--;
    }
    long[] keys = new long[list.length - fresh];
    for (int k = 0; k < keys.length; k++) {
      keys[k] = placed[row(list[fresh + k])] & ((1L << SLOT_SHIFT) - 1);
    }
    sortEnd(list, keys);
    for (int k = 0, node = headers[4 * patch]; k < list.length; k++, node++) {
      origins[node] = row(list[k]);
      nodes[node] =
          (placed[origins[node]] & (k < fresh ? -1 : ~(1L << WRITES_BIT | 1L << COUNTED_BIT)))
              | (long) (char) list[k] << SLOT_SHIFT;
    }
  }

  /** Marks the nodes of these rising rows, and returns each node's place among them. */
  int[] project(int[] rows, Team team) {
    int[] places = new int[nodes.length];
    team.forRanges(
        places.length,
        (_, from, to) -> {
          for (int node = from; node < to; node++) {
            places[node] = Arrays.binarySearch(rows, origins[node]);
            nodes[node] |= places[node] < 0 ? 0 : 1L << PROJECTED_BIT;
          }
        });
    return places;
  }

  /** The length of the rows' memory. */
  long doubles() {
    return doubles;
  }

  /** The nodes' bits of these rows, as the patches that write them have them. */
  long[] nodesOf(int[] rows) {
    return Arrays.stream(rows).mapToLong(row -> placed[row]).toArray();
  }

  /** For each pattern and slot, the next slot of the same row. */
  char[] links() {
    CharBuffer all = CharBuffer.allocate(patterns.size() * shape.links());
    patterns.keySet().forEach(pattern -> all.put(pattern.array()));
    return all.array();
  }
}
