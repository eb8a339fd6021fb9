package rankine.device.cpu.kernels.zone;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import java.util.Arrays;

/**
 * One worker's own copy of the rows that its zones touch, in blocks of a SIMD vector. Blocks are
 * numbered as they are first touched, and a block's rows have the same audience in the {@link
 * Sharing}. A node that is new in all lanes of a batch gets a block, so that it moves as a vector;
 * other rows fill blocks one by one.
 */
final class Blocks {
  static final int NONE = -1;

  private final int lanes;
  private final int components;
  private final Sharing sharing;
  private final int thread;

  /** By the rank's row: its number here, or {@link #NONE}. Workers may use the array in turn. */
  private final int[] numbers;

  /** By number: the rank's row, or {@link #NONE} in a block that was not filled. */
  final IntArrayList rows = new IntArrayList();

  /** By number: the last group that touches it. */
  final IntArrayList lastGroups = new IntArrayList();

  /** By block. */
  private final IntArrayList audiences = new IntArrayList();

  private final IntArrayList shared = new IntArrayList();

  /** By audience: the next number in the block that is being filled. */
  private final IntIntHashMap filling = new IntIntHashMap();

  Blocks(int lanes, int components, int[] numbers, Sharing sharing, int thread) {
    this.lanes = lanes;
    this.components = components;
    this.numbers = numbers;
    this.sharing = sharing;
    this.thread = thread;
  }

  int count() {
    return audiences.size();
  }

  /** Where a block is in a work vector. */
  int start(int block) {
    return block * lanes * components;
  }

  /** Where a numbered row's first component is in a work vector. */
  int place(int number) {
    return number / lanes * lanes * (components - 1) + number;
  }

  int placeOfRow(int row) {
    return place(numbers[row]);
  }

  /** Numbers one node of a batch, and says whether its rows are one block. */
  boolean touch(int[] nodeRows, int at, int group) {
    int audience = sharing.audience(nodeRows[at], thread);
    int fresh = 0;
    while (fresh < lanes
        && numbers[nodeRows[at + fresh]] == NONE
        && sharing.audience(nodeRows[at + fresh], thread) == audience) {
      numbers[nodeRows[at + fresh]] = rows.size() + fresh++;
    }
    if (fresh == lanes) {
      addBlock(audience);
    } else {
      while (fresh > 0) {
        numbers[nodeRows[at + --fresh]] = NONE;
      }
    }
    boolean whole = true;
    for (int lane = 0; lane < lanes; lane++) {
      int row = nodeRows[at + lane];
      int number = numbers[row] == NONE ? fill(sharing.audience(row, thread)) : numbers[row];
      numbers[row] = number;
      rows.buffer[number] = row;
      lastGroups.buffer[number] = group;
      whole &= number == numbers[nodeRows[at]] + lane;
    }
    return whole && numbers[nodeRows[at]] % lanes == 0;
  }

  private int fill(int audience) {
    int next = filling.get(audience);
    int number = next % lanes == 0 ? addBlock(audience) : next;
    filling.put(audience, number + 1);
    return number;
  }

  private int addBlock(int audience) {
    if (audience != Sharing.PRIVATE) {
      shared.add(count());
    }
    audiences.add(audience);
    int first = rows.size();
    rows.resize(first + lanes);
    lastGroups.resize(first + lanes);
    Arrays.fill(rows.buffer, first, first + lanes, NONE);
    return first;
  }

  int audience(int block) {
    return audiences.get(block);
  }

  /** By lane, as far as the block is filled. */
  int[] rowsOf(int block) {
    int end = (block + 1) * lanes;
    while (rows.buffer[end - 1] == NONE) {
      end--;
    }
    return Arrays.copyOfRange(rows.buffer, block * lanes, end);
  }

  /** The blocks whose rows another worker or rank has too. */
  int[] shared() {
    return shared.toArray();
  }

  /** The group after which a block is complete, as far as this worker goes. */
  int lastGroup(int block) {
    int last = 0;
    for (int number = block * lanes; number < (block + 1) * lanes; number++) {
      last = Math.max(last, lastGroups.buffer[number]);
    }
    return last;
  }

  /** Leaves the numbers to the next worker. */
  void release() {
    for (int number = 0; number < rows.size(); number++) {
      if (rows.buffer[number] != NONE) {
        numbers[rows.buffer[number]] = NONE;
      }
    }
  }
}
