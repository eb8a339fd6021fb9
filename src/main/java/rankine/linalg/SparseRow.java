package rankine.linalg;

import java.util.Arrays;

/** The entries of one row by global column, in a buffer that is filled again and again. */
public final class SparseRow {
  private long[] columns = new long[32];
  private double[] values = new double[32];
  private long[] keys = new long[0];
  private double[] unsorted = new double[0];
  private int size;
  private boolean ascending = true;

  /** Entries may come in any order, and those of one column add up. */
  public void add(long column, double value) {
    if (size == columns.length) {
      columns = Arrays.copyOf(columns, 2 * size);
      values = Arrays.copyOf(values, 2 * size);
    }
    ascending &= size == 0 || columns[size - 1] < column;
    columns[size] = column;
    values[size++] = value;
  }

  public void clear() {
    size = 0;
    ascending = true;
  }

  public int size() {
    return size;
  }

  public long column(int entry) {
    return columns[entry];
  }

  public double value(int entry) {
    return values[entry];
  }

  /** Sorts by column, and sums duplicates in the order in which they came. */
  void merge() {
    if (ascending) {
      return;
    }
    if (keys.length < size) {
      keys = new long[columns.length];
      unsorted = new double[columns.length];
    }
    // A key is a column followed by the entry's place, so that a sort of plain longs does.
    int placeBits = Integer.SIZE - Integer.numberOfLeadingZeros(size);
    int count = size;
    for (int k = 0; k < count; k++) {
      keys[k] = Math.multiplyExact(columns[k], 1L << placeBits) + k;
      unsorted[k] = values[k];
    }
    Arrays.sort(keys, 0, count);
    clear();
    for (int k = 0; k < count; k++) {
      long column = keys[k] >> placeBits;
      double value = unsorted[(int) (keys[k] - (column << placeBits))];
      if (size > 0 && columns[size - 1] == column) {
        values[size - 1] += value;
      } else {
        add(column, value);
      }
    }
  }
}
