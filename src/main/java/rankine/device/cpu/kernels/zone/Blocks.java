package rankine.device.cpu.kernels.zone;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;

/**
 * One worker's own copy of the rows that its zones touch, in blocks of a SIMD vector. Blocks are
 * numbered as they are first touched. A node that is new in all lanes of a batch gets a block, so
 * that it moves as a vector; other rows fill blocks one by one.
 */
final class Blocks {
  static final int NONE = -1;

  private final int lanes;
  private final int components;
  private final BitSet sharedRows;

  /** By the rank's row: its number here, or {@link #NONE}. Workers may use the array in turn. */
  private final int[] numbers;

  /** By number: the rank's row, or {@link #NONE} in a block that was not filled. */
  final IntArrayList rows = new IntArrayList();

  /** By number: the last group that touches it. */
  final IntArrayList lastGroups = new IntArrayList();

  /** The blocks with a row that another worker or rank has too. */
  final BitSet shared = new BitSet();

  /** The next number in the block that is being filled with private rows, and with shared ones. */
  private final int[] filling = new int[2];

  Blocks(int lanes, int components, int[] numbers, BitSet sharedRows) {
    this.lanes = lanes;
    this.components = components;
    this.numbers = numbers;
    this.sharedRows = sharedRows;
  }

  int count() {
    return rows.size() / lanes;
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
    int fresh = 0;
    for (int first = rows.size(); fresh < lanes && numbers[nodeRows[at + fresh]] == NONE; fresh++) {
      numbers[nodeRows[at + fresh]] = first + fresh;
    }
    if (fresh == lanes) {
      addBlock();
    } else {
      while (fresh > 0) {
        numbers[nodeRows[at + --fresh]] = NONE;
      }
    }
    boolean whole = true;
    for (int lane = 0; lane < lanes; lane++) {
      int row = nodeRows[at + lane];
      boolean isShared = sharedRows.get(row);
      int number = numbers[row] == NONE ? fill(isShared ? 1 : 0) : numbers[row];
      numbers[row] = number;
      rows.buffer[number] = row;
      lastGroups.buffer[number] = group;
      if (isShared) {
        shared.set(number / lanes);
      }
      whole &= number == numbers[nodeRows[at]] + lane;
    }
    return whole && numbers[nodeRows[at]] % lanes == 0;
  }

  private int fill(int kind) {
    if (filling[kind] % lanes == 0) {
      filling[kind] = addBlock();
    }
    return filling[kind]++;
  }

  private int addBlock() {
    int first = rows.size();
    rows.resize(first + lanes);
    lastGroups.resize(first + lanes);
    Arrays.fill(rows.buffer, first, first + lanes, NONE);
    return first;
  }

  /** The group after which a block is complete, as far as this worker goes. */
  int lastGroup(int block) {
    int last = 0;
    for (int number = block * lanes; number < (block + 1) * lanes; number++) {
      last = Math.max(last, lastGroups.buffer[number]);
    }
    return last;
  }

  /** The rank's rows here that others have too, in order. */
  int[] sharedRows() {
    IntArrayList found = new IntArrayList();
    for (int number = 0; number < rows.size(); number++) {
      if (rows.buffer[number] != NONE && sharedRows.get(rows.buffer[number])) {
        found.add(rows.buffer[number]);
      }
    }
    return found.sort().toArray();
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
