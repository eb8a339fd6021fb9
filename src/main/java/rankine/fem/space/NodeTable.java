package rankine.fem.space;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Gives all places of one node the same name, which is one of those places. Threads may fill it at
 * once.
 */
final class NodeTable {
  /** A search gives up after so many slots, as the table is then too full. */
  private static final int LONGEST_SEARCH = 4096;

  /** So many consecutive numbers lie side by side, and share a cache line. */
  private static final int GROUP = 8;

  /** Each number plus 1, or 0 in a free slot. */
  private final AtomicLongArray keys;

  private final int[] names;
  private volatile boolean full;

  NodeTable(long slots) {
    names = new int[GROUP * Math.toIntExact(slots / GROUP + 1)];
    keys = new AtomicLongArray(names.length);
  }

  /** The slot of a node's number. It is named by this place, unless another came first. */
  int enter(long number, int place) {
    long mixed = (number / GROUP * 0x9E3779B97F4A7C15L) >>> Integer.SIZE;
    int slot = (int) (((mixed * (names.length / GROUP)) >>> Integer.SIZE) * GROUP + number % GROUP);
    for (int tried = 0; tried < LONGEST_SEARCH && !full; tried++) {
      if (keys.get(slot) == 0 && keys.compareAndSet(slot, 0, number + 1)) {
        names[slot] = place;
      }
      if (keys.get(slot) == number + 1) {
        return slot;
      }
      slot += GROUP + 1 - (slot + GROUP + 1 < names.length ? 0 : names.length);
    }
    full = true;
    return 0;
  }

  /** Whether some node has found no slot. */
  boolean isFull() {
    return full;
  }

  /** The name in a slot, once all threads have ended. */
  int name(int slot) {
    return names[slot];
  }

  /** The name of a node that has been entered. */
  int nameOf(long number) {
    return names[enter(number, 0)];
  }
}
